// Asks the question that a selection stands for, and shows its answer on the map and beside it.

import { Latest, Refusal } from "../api.js";
import { byId, complain, fill, make, wording } from "../dom.js";
import { tr } from "../words.js";
import { adviceCard, controls, followedPlan } from "./advice.js";
import { same } from "./map.js";
import * as panel from "./panel.js";
import * as whatIf from "./whatif.js";

/** @import { BoardView } from "./board.js" */
/** @import { Child } from "../dom.js" */
/** @import { Position } from "./position.js" */
/** @import { Finding, Hex, Kill, Kills, Power, Scene, Unit } from "./types.js" */
/** @typedef {{ position: Position, scene: Scene, layer: string, signal: AbortSignal, limit?: number }} Context */

const LONGER_SECONDS = 30;

/** @param {string} layer */
function aboutLayer(layer) {
  /** @type {Record<string, string>} */
  const about = {
    threat: tr("Threat is the power that the enemies can bring on a hex.", "威胁是敌方能投向某一格的战力。"),
    support: tr("Support is the power that your side can bring on a hex.", "支援是己方能投向某一格的战力。"),
    balance: tr(
      "Balance is support minus threat, where there is any threat.",
      "差值是支援减去威胁，只在有威胁处显示。",
    ),
    ai: tr(
      "The threat as the game’s AI would reckon it in your place: it overlooks enemies with no moves left, and wastes hexes.",
      "游戏 AI 处在你的位置时估计的威胁：它会忽略没有剩余移动力的敌人，也会浪费格子。",
    ),
  };
  const usage = tr(
    "Click a unit of yours for its safe hexes, or an enemy for the best kill.",
    "点击己方单位查看安全的格子，点击敌人查看最佳击杀方案。",
  );
  return layer in about
    ? `${about[layer]} ${tr("Click a hex to see who counts.", "点击格子可查看计入的单位。")}`
    : usage;
}

/**
 * The AI's own sight passes through fog, so the page takes its method and the player's eyes.
 * @param {string} layer
 */
const threatRequest = (layer) => ({ ask: "threat", ...(layer === "ai" && { assign: "greedy", as_saved: true }) });

export class Inspector {
  #view;
  #answer = byId("answer");
  #latest = new Latest();
  #detail = make("section", "detail");
  /** The chosen unit of ours, and the danger on each hex that it can reach. @type {{ unit: Unit, found: Kills } | null} */
  #danger = null;
  /** The hex whose danger is shown. @type {Hex | null} */
  pointed = null;

  #assume = (/** @type {object[]} */ edits, advised = false) => this.#view.assume(edits, advised);

  /** @param {BoardView} view */
  constructor(view) {
    this.#view = view;
    // The detail sticks to the top and changes its height, so the row that has the focus could end up under it.
    new ResizeObserver(() => this.#uncoverFocus()).observe(this.#detail);
    this.#answer.addEventListener("focusin", () => this.#uncoverFocus());
  }

  #uncoverFocus() {
    this.#answer.style.scrollPaddingTop = `${this.#detail.offsetHeight}px`;
    this.#answer.querySelector(".hexes .row:focus-visible")?.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {Position} position @param {Scene} scene @param {Hex | null} selected @param {string} layer
   * @param {number} [limit] in seconds, in place of the usual one
   */
  async show(position, scene, selected, layer, limit) {
    const context = { position, scene, layer, limit, signal: this.#latest.next() };
    const unit = scene.units.find((unit) => same(unit.at, selected));
    this.#danger = this.pointed = null;
    this.#view.map.showFinding(null);
    this.#answer.ariaBusy = "true";
    this.#answer.scrollTop = 0;
    try {
      if (unit) await this.#showUnit(context, unit);
      else if (selected) await this.#showPower(context, selected);
      else if (this.#view.isAdvising) await this.#showAdvice(context);
      else await this.#showAll(context);
    } catch (error) {
      if (context.signal.aborted) return;
      const card = unit && panel.unitCard(unit, () => this.#view.select(null));
      if (error instanceof Refusal) this.#put(card, ...error.errors.map((one) => make("p", "warning", wording(one))));
      else complain(error);
    }
    this.#answer.ariaBusy = "false";
  }

  /**
   * Whether the chosen unit can end its move on a hex.
   * @param {Hex} hex
   */
  reaches(hex) {
    return this.#danger?.found.kills.some((kill) => same(kill.at, hex)) ?? false;
  }

  /**
   * Shows the enemies' best attack on a hex, or if the chosen unit cannot go there, on the hex where it stands.
   * @param {Hex | null} hex
   */
  point(hex) {
    if (!this.#danger) return;
    const { unit, found } = this.#danger;
    const kill = found.kills.find((kill) => same(kill.at, hex && this.reaches(hex) ? hex : unit.at));
    if (!kill || same(kill.at, this.pointed)) return;
    this.pointed = kill.at;
    this.#view.map.showArrows(kill.svg.arrows);
    const move = same(kill.at, unit.at) ? null : () => this.#view.tryMove(unit.at, kill.at);
    fill(this.#detail, ...panel.hexDanger(kill, move));
    for (const row of this.#answer.querySelectorAll(".row")) {
      row.ariaCurrent = row.getAttribute("data-at") === String(kill.at) ? "true" : null;
    }
  }

  /** @param {Child[]} children */
  #put(...children) {
    const hadFocus = this.#answer.contains(document.activeElement);
    fill(this.#answer, ...children);
    if (hadFocus) this.#answer.focus({ preventScroll: true });
  }

  /** @param {Context} context @param {Finding[]} findings */
  #reservations({ limit }, findings) {
    return panel.reservations(findings, limit ? null : () => this.#view.inspect(LONGER_SECONDS));
  }

  /** @param {Context} context @param {Unit} unit */
  async #showUnit(context, unit) {
    const card = panel.unitCard(unit, () => this.#view.select(null));
    card.append(whatIf.aboutUnit(unit, this.#assume));
    this.#put(card, panel.waiting());
    const request = unit.camp === "own" ? { ask: "danger", unit: unit.at } : { ask: "kill", target: unit.at };
    /** @type {Kills} */
    const found = await context.position.ask({ ...request, time_limit: context.limit }, context.signal);
    this.#view.map.showFinding(found, unit.camp === "own");
    const doubts = this.#reservations(context, [found]);
    const [kill] = found.kills;
    if (kill?.this_turn) card.append(whatIf.attackOn(unit, kill.attacks[0]?.unit, context, this.#assume));
    if (unit.camp !== "own") return this.#put(card, ...doubts, ...found.kills.map(panel.killCard));
    const list = panel.hexList(found.kills, (hex) => this.#view.moveCursor(hex));
    this.#put(card, ...doubts, this.#detail, list);
    this.#danger = { unit, found };
    this.point(this.#view.map.cursor);
  }

  /** @param {Context} context */
  async #showAdvice(context) {
    const { position, signal, limit } = context;
    this.#put(panel.waiting());
    const { advice, done } = await followedPlan(position, signal, limit);
    const left = advice.steps.slice(done);
    const next = left[0] ? await controls(left[0], position, signal, this.#assume) : [];
    this.#view.map.showArrows(left.map((step) => step.svg.arrows).join(""));
    const card = adviceCard(advice, done, next, () => this.#view.advise(false));
    this.#put(card, ...this.#reservations(context, [advice]));
    card.querySelector(".whatif")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Context} context @param {Hex} hex */
  async #showPower(context, hex) {
    /** @type {Power} */
    const power = await context.position.ask({ ...threatRequest(context.layer), hex }, context.signal);
    const [card, ...camps] = panel.powerCard(power, hex, () => this.#view.select(null));
    card?.append(whatIf.aboutHex(hex, context.scene, this.#assume));
    this.#put(card, ...camps, ...this.#reservations(context, [power]));
    this.#view.map.showFinding(await this.#layer(context));
    this.#view.map.showArrows(power.svg.arrows);
  }

  /** @param {Context} context @returns {Promise<Finding>} */
  #layer({ position, layer, signal, limit }) {
    if (layer === "risk") return position.ask({ ask: "danger", time_limit: limit }, signal);
    return position.ask(threatRequest(layer), signal, layer === "ai" ? "threat" : layer);
  }

  /**
   * The layer, our units where they stand, and the enemies that can be attacked. Each is shown when it comes.
   * @param {Context} context
   */
  async #showAll(context) {
    const { position, layer, signal, limit } = context;
    const lists = [
      {
        ask: "danger",
        title: panel.heading(tr("Your units", "己方单位"), tr("death where it stands", "原地阵亡概率")),
      },
      { ask: "kill", title: panel.heading(tr("Enemies in reach", "可攻击的敌人"), tr("chance to kill", "击杀概率")) },
    ].map((list) => ({ ...list, section: make("section", list.ask, list.title, panel.waiting()) }));
    const doubts = make("div");
    this.#put(make("section", "", panel.aside(aboutLayer(layer))), doubts, ...lists.map((list) => list.section));
    const findings = [await this.#layer(context)];
    this.#view.map.showFinding(findings[0] ?? null);
    for (const { ask, title, section } of lists) {
      /** @type {Kills} */
      const found = await position.ask({ ask, time_limit: limit }, signal);
      const none = found.kills.length === 0 && panel.aside(tr("None.", "没有。"));
      fill(section, title, ...this.#rows(context, found.kills, []), none);
      fill(doubts, ...this.#reservations(context, [...findings, found]));
      findings.push(found);
      if (layer === "risk" && ask === "kill") this.#view.map.addFigures(found);
      if (position.moves.length === 0) continue;
      /** @type {Kills} */
      const before = await position.after([]).ask({ ask }, signal);
      fill(section, title, ...this.#rows(context, found.kills, before.kills), none);
    }
  }

  /** @param {Context} context @param {Kill[]} kills @param {Kill[]} before the same units without the moves */
  #rows({ position, scene }, kills, before) {
    return kills.map((kill) => {
      const unit = scene.units.find((unit) => same(unit.at, kill.at));
      const detail = `${kill.at} · ${unit?.health} · ${tr("damage", "平均伤害")} ${kill.damage}`;
      const earlier = before.find((one) => same(one.at, position.origin(kill.at)) && one.proved && kill.proved);
      return panel.row(kill, unit?.name ?? "", detail, () => this.#view.visit(kill.at), earlier?.chance);
    });
  }
}
