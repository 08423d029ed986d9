// The board view: which position is shown, what is chosen on it, and the moves that are being tried.

import { connection, Latest, Refusal } from "../api.js";
import { byId, complain, dismissNotice, fill, make, segments } from "../dom.js";
import { Memory } from "../storage.js";
import { tr } from "../words.js";
import { Eyes } from "./eyes.js";
import { Follower } from "./follow.js";
import { Inspector } from "./inspector.js";
import { listenToKeys } from "./keys.js";
import { HexMap, same } from "./map.js";
import { openBoard, Position } from "./position.js";
import { ReviewPanel } from "./review.js";
import { fromFile, Saves } from "./saves.js";
import { Timeline } from "./timeline.js";
import { keyOf, Tried } from "./tried.js";

/** @import { Handle } from "./position.js" */
/** @import { Hex, Highlight, Moment, Scene, Source, Trying } from "./types.js" */
/** @typedef {{ side: number | null, when: Moment | null, moves: Trying[], selected: Hex | null }} Choices */
/** @typedef {{ handle: Handle | null } & Choices} Kept */

export class BoardView {
  map = new HexMap({
    point: (hex) => this.#point(hex),
    choose: (hex, by) => this.choose(hex, by),
    back: () => this.select(null),
  });
  timeline = new Timeline((step) => this.#jump(step, this.#shown?.scene.side ?? null));
  #review = new ReviewPanel((highlight) => this.#jump(highlight, highlight.when.side));
  #inspector = new Inspector(this);
  #eyes = new Eyes();
  #tried = new Tried();
  #follower = new Follower((handle) => busy("source", this.#opening, (signal) => this.#enter(handle, signal)));
  #opening = new Latest();
  #drawing = new Latest();
  /** @type {{ position: Position, scene: Scene } | null} */
  #shown = null;
  /** @type {Hex | null} */
  #selected = null;
  /** @type {Source | null} */
  #refused = null;
  #taste = new Memory("board", "localStorage", { layer: "risk" });
  #kept = new Memory(
    "position",
    "sessionStorage",
    /** @type {Kept} */ ({ handle: null, side: null, when: null, moves: [], selected: null }),
  );
  #checkLayer = segments("layers", (layer) => {
    this.#taste.keep({ layer });
    this.advise(false);
  });

  /** @param {string | null} given the file that the command line named */
  constructor(given) {
    new Saves(
      (source) => this.#pick(source),
      () => this.#retry(),
    );
    connection.addEventListener("back", () => this.inspect());
    listenToKeys(this);
    byId("advise").onclick = () => this.advise(!this.isAdvising || this.#selected !== null);
    byId("undo").onclick = () => this.undo(false);
    byId("undo-all").onclick = () => this.undo(true);
    byId("redo").onclick = () => this.redo();
    const side = byId("side", HTMLSelectElement);
    side.onchange = () => this.#viewAs(Number(side.value));
    this.#resume(given ? { name: given, query: {} } : { name: "", query: { example: "true" } });
  }

  /** @param {File} file */
  openFile(file) {
    this.#pick(fromFile(file));
  }

  /**
   * What a click, a tap or Enter on a hex means.
   * @param {Hex} hex @param {string} by
   */
  choose(hex, by) {
    // A finger cannot point without choosing, so its first tap only points.
    const looked = by !== "touch" || same(hex, this.#inspector.pointed);
    this.#point(hex);
    if (same(hex, this.#selected)) this.select(null);
    else if (this.#selected && this.#inspector.reaches(hex)) looked && this.tryMove(this.#selected, hex);
    else if (this.#unitAt(hex) || !this.#unitAt(this.#selected)) this.select(hex);
    else this.select(null);
  }

  /** @param {Hex | null} hex */
  select(hex) {
    if (same(hex, this.#selected)) return;
    this.#selected = hex;
    this.inspect();
  }

  /**
   * Selects a hex that may be out of sight.
   * @param {Hex} hex
   */
  visit(hex) {
    this.#point(hex);
    this.map.reveal(hex, true);
    this.select(hex);
    this.map.focus();
  }

  /** @param {"own" | "enemy"} camp @param {1 | -1} direction */
  chooseNext(camp, direction) {
    const units = this.#shown?.scene.units.filter((unit) => unit.camp === camp && !unit.petrified) ?? [];
    const index = units.findIndex((unit) => same(unit.at, this.#selected));
    const next = units.at((index < 0 ? Math.min(direction, 0) : index + direction) % units.length);
    if (next) this.visit(next.at);
  }

  /** @param {Hex} hex */
  moveCursor(hex) {
    this.#point(hex);
    this.map.reveal(hex);
  }

  /** @param {[number, number]} step in columns and rows */
  stepCursor([columns, rows]) {
    const from = this.map.cursor ?? this.#selected;
    const first = this.#shown?.scene.units.find((unit) => unit.camp === "own")?.at ?? [1, 1];
    /** @type {Hex} */
    const to = from ? [from[0] + columns, from[1] + rows] : first;
    if (this.map.has(to)) this.moveCursor(to);
    this.map.focus();
  }

  /** @param {Hex} from @param {Hex} to */
  tryMove(from, to) {
    const position = this.#shown?.position;
    if (position) this.#show(position.after([...position.moves, { from, to }])).catch(complain);
  }

  /** Whether the advice for the turn is shown while nothing is selected. */
  get isAdvising() {
    return byId("advise").ariaPressed === "true";
  }

  /** @param {boolean} on */
  advise(on) {
    byId("advise").ariaPressed = String(on);
    this.#selected = null;
    this.inspect();
  }

  /** @param {object[]} edits @param {boolean} advised whether they are the next step of the advice */
  assume(edits, advised) {
    const position = this.#shown?.position;
    if (position) this.#show(position.after([...position.moves, { edits, advised }])).catch(complain);
  }

  /** @param {boolean} all */
  undo(all) {
    const position = this.#shown?.position;
    if (!position?.moves.length) return;
    this.#show(position.after(all ? [] : position.moves.slice(0, -1))).catch(complain);
    if (all || position.moves.length === 1) this.map.focus();
  }

  redo() {
    const [position, move] = [this.#shown?.position, this.#tried.undone];
    if (position && move) this.#show(position.after([...position.moves, move])).catch(complain);
  }

  /**
   * Answers about what is selected, or else about the whole board.
   * @param {number} [limit] seconds to search for
   */
  async inspect(limit) {
    if (!this.#shown) return;
    const { position, scene } = this.#shown;
    const handle = { ...position.handle, source: { ...position.handle.source, file: undefined } };
    this.#kept.keep({
      handle,
      side: position.side,
      when: position.when,
      moves: position.moves,
      selected: this.#selected,
    });
    // A unit's answer, or the advice, takes the place of the layer.
    const isReplaced = this.#selected ? this.#unitAt(this.#selected) : this.isAdvising;
    this.#checkLayer(isReplaced ? null : this.#taste.now.layer);
    await this.#inspector.show(position, scene, this.#selected, this.#taste.now.layer, limit);
    this.#describeCursor();
  }

  /** @param {Hex | null} hex */
  #unitAt(hex) {
    return this.#shown?.scene.units.find((unit) => same(unit.at, hex));
  }

  /** @param {Hex | null} hex */
  #point(hex) {
    this.map.showCursor(hex);
    this.#inspector.point(hex);
    this.#describeCursor();
  }

  #describeCursor() {
    const layer = byId("layers").querySelector(":checked:not([value=risk]) + span")?.textContent;
    const { cursor } = this.map;
    byId("pointed").textContent =
      cursor && this.map.describe(cursor, layer ?? tr("death", "阵亡概率"), layer ? "" : "%");
  }

  /**
   * Goes on from where this tab was before it was reloaded.
   * @param {Source} otherwise
   */
  async #resume(otherwise) {
    const { handle, side, when, moves, selected } = this.#kept.now;
    const signal = this.#opening.next();
    const resumed = handle && this.#show(new Position(handle, side, moves, when), selected).then(Boolean, () => false);
    if ((await resumed) || signal.aborted) return;
    // A save that has been overwritten since is opened as it is now.
    const first = handle?.source.query.save ? handle.source : otherwise;
    await this.#open(first)
      .catch((error) =>
        error instanceof Refusal && first !== otherwise ? this.#open(otherwise) : Promise.reject(error),
      )
      .catch(complain);
    if (handle) this.#follower.startOver();
  }

  /** @param {Source} source */
  #pick(source) {
    this.#follower.giveWay();
    this.#refused = null;
    this.#open(source).catch((error) => {
      if (error instanceof Refusal) this.#refused = source;
      complain(error);
    });
  }

  /** Opens again what was last refused, and says whether anything was. */
  #retry() {
    const source = this.#refused;
    if (source) this.#pick(source);
    return source !== null;
  }

  /** @param {Source} source */
  #open(source) {
    return busy("source", this.#opening, async (signal) => this.#enter(await openBoard(source, signal), signal));
  }

  /** @param {Handle} handle @param {AbortSignal} signal */
  async #enter(handle, signal) {
    const opened = new Position(handle, null, []);
    if (handle.past !== "replay") return this.#eyes.find(handle, (side) => this.#return(opened.seenBy(side)), complain);
    this.#eyes.dismiss();
    const [first] = (await opened.ask({ ask: "history" }, signal)).steps;
    return this.#show(opened.at(first.when, first.when.side));
  }

  /** @param {number} side */
  #viewAs(side) {
    const position = this.#shown?.position;
    if (!position) return;
    this.#eyes.choose(position.handle, side);
    this.#return(position.seenBy(side)).catch(complain);
  }

  /**
   * Changes to a position with the moves that were being tried on it, if they can still be made.
   * @param {Position} position
   */
  async #return(position) {
    const moves = await busy("frame", this.#drawing, async (signal) => {
      const key = keyOf(position, await position.ask({ ask: "board" }, signal));
      signal.throwIfAborted();
      return this.#tried.movesOn(key);
    });
    return this.#show(position.after(moves)).catch((error) =>
      error instanceof Refusal && !error.isLoss ? this.#show(position) : Promise.reject(error),
    );
  }

  /**
   * Goes to a moment of the game, or to the present of a save.
   * @param {Highlight | null} highlight @param {number | null} side whose eyes are used
   */
  #jump(highlight, side) {
    const position = this.#shown?.position;
    if (!position) return;
    // In a game that is going on, the reader keeps their own side's eyes.
    const eyes = position.handle.past === "replay" ? side : (this.#shown?.scene.side ?? null);
    const next = position.at(highlight?.when ?? null, eyes);
    (highlight ? this.#show(next, null, highlight) : this.#return(next)).catch(complain);
  }

  /**
   * Changes to a position, unless the server refuses it.
   * @param {Position} position @param {Hex | null} selected @param {Highlight | null} highlight what to draw on it
   */
  async #show(position, selected = null, highlight = null) {
    const { scene, key } = await busy("frame", this.#drawing, async (signal) => {
      const key = keyOf(position, await position.after([]).ask({ ask: "board" }, signal));
      return { key, scene: /** @type {Scene} */ (await position.ask({ ask: "board" }, signal)) };
    });
    // A look at a moment of the past does not undo what is being tried there.
    this.#tried.record(highlight ? "" : key, position.moves);
    byId("undone").hidden = !this.#tried.undone;
    this.#shown = { position, scene };
    this.#selected = selected;
    dismissNotice();
    showSetting(position, scene);
    showMoves(position, scene);
    this.map.showScene(highlight ? { ...scene, svg: { ...scene.svg, moves: highlight.svg.arrows } } : scene);
    if (highlight?.at) this.map.reveal(highlight.at);
    this.timeline.show(position, scene);
    this.#review.follow(position, scene);
    this.inspect();
    return scene;
  }
}

/**
 * Calls off earlier work of the same kind, and marks an element as busy until this is done.
 * @template T
 * @param {string} id @param {Latest} latest @param {(signal: AbortSignal) => Promise<T>} work
 */
async function busy(id, latest, work) {
  const signal = latest.next();
  byId(id).ariaBusy = "true";
  try {
    return await work(signal);
  } finally {
    if (!signal.aborted) byId(id).ariaBusy = "false";
  }
}

/** @param {Position} position @param {Scene} scene */
function showSetting(position, scene) {
  const { turn, time_of_day: now, next_time_of_day: next } = scene;
  const mover = scene.sides[scene.to_move - 1];
  const parts = [
    tr(`turn ${turn}`, `第 ${turn} 回合`),
    now && (next === now ? now : `${now} → ${next}`),
    scene.side !== scene.to_move && tr(`${mover} to move`, `${mover}行动`),
    position.handle.source.name,
  ];
  fill(byId("setting"), make("b", "", scene.name), make("span", "", parts.filter(Boolean).join(" · ")));
  const options = scene.listed.map((side) => new Option(scene.sides[side - 1], `${side}`, false, side === scene.side));
  fill(byId("side"), ...options);
}

/** @param {Position} position @param {Scene} scene */
function showMoves({ moves }, scene) {
  const worded = [...scene.edits];
  const entry = (/** @type {Trying} */ trying, /** @type {number} */ index) => {
    const words = worded.splice(0, "edits" in trying ? trying.edits.length : 1);
    if ("edits" in trying) return make("li", "", words.join("; "));
    const { from, to } = trying;
    const end = moves.slice(index + 1).reduce((at, move) => ("to" in move && same(move.from, at) ? move.to : at), to);
    const name = scene.units.find((unit) => same(unit.at, end))?.name;
    return make("li", "", name, " ", make("small", "", `${from} → ${to}`));
  };
  byId("moves").hidden = moves.length === 0;
  fill(byId("move-list"), ...moves.map(entry));
}
