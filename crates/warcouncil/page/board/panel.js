// The answers beside the map. The server has worded every figure, so they read as on the command line.

import { button, make, markup } from "../dom.js";
import { tr } from "../words.js";

/** @import { Attack, Finding, Hex, Kill, Kills, Power, Price, Projection, Unit, Way } from "./types.js" */
/** @import { Child } from "../dom.js" */

/** @param {Kill} kill */
function chip(kill) {
  const element = make("b", "chip", kill.chance);
  element.style.background = kill.colour;
  element.style.color = kill.ink;
  return element;
}

/** @param {string} title @param {string} column */
export const heading = (title, column = "") => make("h2", "split", title, make("small", "", column));

/** @param {string} text */
export const aside = (text) => make("p", "aside", text);

export const waiting = () => make("p", "waiting", tr("Searching…", "正在搜索…"));

/** @param {[string, string | undefined][]} pairs */
function facts(pairs) {
  const fact = (/** @type {typeof pairs[0]} */ [name, value]) => make("span", "", `${name} `, make("b", "", value));
  return make("p", "facts", ...pairs.filter(([, value]) => value).map(fact));
}

/** @param {Child[]} title @param {() => void} back */
export function titleBar(title, back) {
  const close = button("quiet", back, "✕");
  close.title = close.ariaLabel = tr("Back to all units (Esc)", "返回全部单位（Esc）");
  return make("div", "title", make("h2", "", ...title), close);
}

/** @param {Unit} unit @param {() => void} back */
export function unitCard(unit, back) {
  return make(
    "section",
    "card",
    titleBar([make("i", `token ${unit.camp}`), unit.name, make("small", "", String(unit.at))], back),
    facts([
      [tr("HP", "生命"), unit.health],
      [tr("Moves", "移动"), unit.moves],
      [tr("XP", "经验"), unit.experience],
    ]),
    aside([unit.weapons, unit.notes].filter(Boolean).join(" · ")),
  );
}

/**
 * A row of a list of units or hexes, with the chance that it had before the planned moves if that was another.
 * @param {Kill} kill @param {string} name @param {string} detail @param {() => void} choose @param {string} [before]
 */
export function row(kill, name, detail, choose, before = kill.chance) {
  const change = before !== kill.chance && make("small", "before", `${before} →`);
  const element = button(
    "row",
    choose,
    make("span", "", name, make("small", "", [detail, kill.screen].filter(Boolean).join(" · "))),
    change,
    chip(kill),
  );
  element.dataset.at = String(kill.at);
  return element;
}

/** @param {Kill} kill @param {string} meaning @param {Child[]} rest */
const verdict = (kill, meaning, ...rest) => make("div", "verdict", chip(kill), make("span", "", meaning), ...rest);

/** @param {Way} way */
function wayList({ summary, steps, step_count: count }) {
  const step = (/** @type {Way["steps"][0]} */ { action, cases }) => {
    const lines = cases.map(([result, chance, then]) => make("small", "", `${result} (${chance}) → ${then}`));
    return make("li", "", action, ...lines);
  };
  const more = tr(
    `These are the first of ${count} steps. Suppose a result to see how it goes on.`,
    `共 ${count} 步，这里是前几步。假设某个结果即可查看后续。`,
  );
  return make("div", "", aside(summary), make("ol", "way", ...steps.map(step)), count > steps.length && aside(more));
}

/** @param {Price} price */
function priceTable({ units }) {
  const line = (/** @type {Price["units"][0]} */ [name, at, killed, not]) =>
    make(
      "tr",
      "",
      make("td", "", name, make("small", "", at)),
      make("td", "number", killed),
      make("td", "number", not),
    );
  const titles = make(
    "tr",
    "",
    make("th", "", tr("Death in the enemies’ turn", "敌方回合的阵亡概率")),
    make("th", "number", tr("After a kill", "击杀成功")),
    make("th", "number", tr("Without", "击杀失败")),
  );
  return make("table", "price", make("thead", "", titles), make("tbody", "", ...units.map(line)));
}

/** @param {Kill} kill */
function attackTable(kill) {
  if (kill.attacks.length === 0) {
    return kill.proved && aside(tr("Nobody who is seen can hurt it there.", "没有可见单位能在此处伤到它。"));
  }
  const line = (/** @type {Attack} */ attack, /** @type {number} */ index) => {
    const stays = String(attack.unit) === String(attack.from);
    const how = [stays ? attack.from : `${attack.unit} → ${attack.from}`, attack.weapon];
    const first = Object.assign(make("td", "", attack.first), { colSpan: 3 });
    const row = make(
      "tr",
      "",
      make("td", "", make("b", "order", String(index + 1))),
      make("td", "", attack.name, make("small", "", how.filter(Boolean).join(" · "))),
      make("td", "number running", attack.chance),
      make("td", "number", attack.risk),
    );
    return attack.first ? [make("tr", "step-aside", make("td", "", "↪"), first), row] : [row];
  };
  const titles = make(
    "tr",
    "",
    Object.assign(make("th", "", tr("Attacks, in order", "攻击顺序")), { colSpan: 2 }),
    make("th", "number", tr("Dead by\u00a0now", "累计击杀")),
    make("th", "number", tr("Own risk", "自身阵亡")),
  );
  return make("table", "attacks", make("thead", "", titles), make("tbody", "", ...kill.attacks.flatMap(line)));
}

/**
 * The way, if there is one, and the fixed sequence.
 * @param {Kill} kill
 */
function attacks(kill) {
  if (!kill.way) return [attackTable(kill)];
  const fixed =
    kill.attacks.length > 0 ? [heading(tr("The best fixed sequence", "最佳的固定顺序")), attackTable(kill)] : [];
  return [wayList(kill.way), ...fixed];
}

/**
 * What the enemies can do to the chosen unit on one hex.
 * @param {Kill} kill @param {(() => void) | null} move null on the hex where it stands
 */
export function hexDanger(kill, move) {
  const meaning = move
    ? tr(`to die on ${kill.at}`, `停在 ${kill.at} 的阵亡概率`)
    : tr("to die if it stays", "留在原地的阵亡概率");
  const hint = make("small", "hint", tr("click to try", "点击试走"));
  return [
    verdict(kill, meaning, ...(move ? [button("primary", move, tr("Move here", "移到此处")), hint] : [])),
    facts([
      [tr(`${kill.terrain}: defence`, `${kill.terrain}：防御`), kill.defence],
      [tr("Damage", "平均伤害"), kill.damage],
      [tr("Poison", "中毒"), kill.poison],
      [tr("Slow", "减速"), kill.slow],
      [tr("Threat", "威胁"), kill.threat],
      [tr("Support", "支援"), kill.support],
    ]),
    ...attacks(kill),
  ];
}

/** @param {Kill[]} kills @param {(hex: Hex) => void} point */
export function hexList(kills, point) {
  const detail = (/** @type {Kill} */ { defence, damage }) =>
    tr(`defence ${defence} · damage ${damage}`, `防御 ${defence} · 平均伤害 ${damage}`);
  const rows = kills.map((kill) => row(kill, `${kill.at} ${kill.terrain}`, detail(kill), () => point(kill.at)));
  return make(
    "section",
    "hexes",
    heading(tr("From safest to worst", "从最安全到最危险"), tr("death", "阵亡")),
    ...rows,
  );
}

/** @param {Kill} kill */
export function killCard(kill) {
  const meaning = kill.this_turn
    ? tr("to kill it this turn", "本回合的击杀概率")
    : tr("to be killed in its enemies’ coming turn", "在其敌方下一回合被击杀的概率");
  const attacked = kill.attacks.length > 0 || kill.way !== undefined;
  const loss = tr(`loses ${kill.damage} on average`, `平均损失 ${kill.damage}`);
  return make(
    "section",
    "kill",
    verdict(kill, meaning, attacked && kill.proved && make("span", "badge optimal", tr("optimal", "最优"))),
    ...(kill.price?.alarms ?? []).map((alarm) => make("p", "warning", alarm)),
    ...attacks(kill),
    kill.price && priceTable(kill.price),
    attacked && heading(tr("Hit points afterwards", "最终生命值"), loss),
    attacked && markup(make("figure"), kill.svg.chart),
  );
}

/** @param {Power} power @param {Hex} hex @param {() => void} back */
export function powerCard(power, hex, back) {
  const camp = (/** @type {string} */ name, /** @type {Projection} */ { total, units }) => [
    make("h2", "split", name, make("b", "", total)),
    ...units.map(({ name, from, rating }) =>
      make("div", "row", make("span", "", name, make("small", "", tr(`from ${from}`, `从 ${from}`))), rating),
    ),
    units.length === 0 && aside(tr("Nobody is counted.", "没有计入任何单位。")),
  ];
  return [
    make("section", "card", titleBar([tr(`Hex ${hex}`, `格子 ${hex}`)], back)),
    make("section", "power", ...camp(tr("Threat", "威胁"), power.threat)),
    make("section", "power", ...camp(tr("Support", "支援"), power.support)),
  ];
}

/**
 * The reservations about some answers: searches that ran out of time, and rules that are not modelled.
 * @param {(Finding | Kills)[]} findings @param {(() => void) | null} searchLonger
 */
export function reservations(findings, searchLonger) {
  const open = findings.some((finding) => "kills" in finding && finding.kills.some((kill) => !kill.proved));
  const text = tr(
    "Not all is settled. A range runs from the best attack found to a true bound.",
    "尚未全部证明。区间的下限是已找到的最佳攻击，上限是真实上界。",
  );
  const longer = searchLonger && button("", searchLonger, tr("Search longer", "延长搜索"));
  const warnings = [...new Set(findings.flatMap((finding) => finding.warnings))];
  const count = tr(`Rules not fully modelled: ${warnings.length}`, `${warnings.length} 条规则未被完整模拟`);
  return [
    open && make("p", "warning", make("span", "", text), longer),
    ...[...new Set(findings.map((finding) => "fog" in finding && finding.fog))].map((fog) => fog && aside(fog)),
    warnings.length > 0 && make("details", "warning", make("summary", "", count), ...warnings.map(aside)),
  ];
}
