// The controls for suppositions: another health, a unit in the fog, and an attack with a result of one's choice.

import { Refusal } from "../api.js";
import { button, complain, fill, make, wording } from "../dom.js";
import { tr } from "../words.js";
import { same } from "./map.js";
import { aside } from "./panel.js";

/** @import { Child } from "../dom.js" */
/** @import { Position } from "./position.js" */
/** @import { Hex, Scene, Trials, Unit } from "./types.js" */
/** @typedef {(edits: object[]) => void} Assume */

/** @param {string} text @param {HTMLElement} control */
const labelled = (text, control) => make("label", "", make("span", "", text), control);

/** @param {string} title @param {Child[]} children */
const folded = (title, ...children) => make("details", "whatif", make("summary", "", title), ...children);

/** @param {string} action @param {() => void} submit @param {Child[]} fields */
function form(action, submit, ...fields) {
  const element = make("form", "", ...fields, make("button", "", action));
  element.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return element;
}

/** @param {string} name @param {[string, string][]} options each text with its value */
function select(name, options) {
  return Object.assign(make("select", "", ...options.map(([text, value]) => new Option(text, value))), { name });
}

/** @param {Unit} unit @param {Assume} assume */
export function aboutUnit(unit, assume) {
  const value = String(Number.parseInt(unit.health, 10));
  const hp = Object.assign(make("input"), { type: "number", name: "hp", min: "1", required: true, value });
  return folded(
    tr("What if…", "假如…"),
    form(tr("Assume", "假设"), () => assume([{ unit: unit.at, hp: hp.valueAsNumber }]), labelled(tr("HP", "生命"), hp)),
    button("dead", () => assume([{ remove: unit.at }]), tr("It is dead", "它已阵亡")),
  );
}

/** @param {Hex} at @param {Scene} scene @param {Assume} assume */
export function aboutHex(at, scene, assume) {
  const enemies = scene.units.filter((unit) => unit.camp === "enemy");
  const type = Object.assign(make("input"), { name: "type", required: true, value: enemies[0]?.type_id ?? "" });
  const known = make(
    "datalist",
    "",
    ...[...new Set(scene.units.map((unit) => unit.type_id))].map((id) => new Option(id)),
  );
  known.id = "unit-types";
  type.setAttribute("list", known.id);
  const side = select(
    "side",
    scene.listed.map((side) => [scene.sides[side - 1] ?? "", `${side}`]),
  );
  side.value = String(enemies[0]?.side ?? (scene.side % scene.sides.length) + 1);
  const add = () => assume([{ add: type.value, side: Number(side.value), at }]);
  return folded(
    tr("What if a unit stands here?", "假如这里有个单位？"),
    form(tr("Assume", "假设"), add, labelled(tr("Type", "兵种"), type), known, labelled(tr("Side", "所属方"), side)),
  );
}

/**
 * Lets the reader pick an attacker and how its fight went.
 * @param {Unit} target @param {Hex | undefined} first the attacker to offer first
 * @param {{ position: Position, scene: Scene, signal: AbortSignal }} context @param {Assume} assume
 */
export function attackOn(target, first, { position, scene, signal }, assume) {
  const apart = (/** @type {Unit} */ { at }) =>
    same(at, first ?? null) ? -1 : Math.hypot(at[0] - target.at[0], at[1] - target.at[1]);
  const units = scene.units.filter((unit) => unit.side === scene.to_move).sort((a, b) => apart(a) - apart(b));
  const attacker = select(
    "attacker",
    units.map((unit, index) => [`${unit.name} ${unit.at}`, `${index}`]),
  );
  const results = make("div");
  const show = async () => {
    const unit = units[attacker.selectedIndex];
    if (!unit) return;
    try {
      /** @type {Trials} */
      const found = await position.ask({ ask: "fight", attacker: unit.at, defender: target.at, compare: true }, signal);
      if (unit === units[attacker.selectedIndex]) fill(results, ...resultForms(unit.at, found.trials, assume));
    } catch (error) {
      if (error instanceof Refusal) fill(results, ...error.errors.map((one) => make("p", "warning", wording(one))));
      else complain(error);
    }
  };
  const element = folded(tr("Try an attack", "试打一次"), labelled(tr("Attacker", "进攻单位"), attacker), results);
  attacker.onchange = show;
  element.ontoggle = () => element.open && show();
  element.classList.add("attack");
  return element;
}

/** @param {Hex} at the attacker @param {Trials["trials"]} trials @param {Assume} assume */
export function resultForms(at, trials, assume) {
  if (trials.length === 0) return [aside(tr("It cannot make that attack now.", "它现在无法发动这次攻击。"))];
  return trials.map(({ weapon, from, results }) => {
    const result = select(
      "result",
      results.map(({ text }, index) => [text, `${index}`]),
    );
    const walk = same(from, at) ? [] : [{ move: { from: at, to: from } }];
    const play = () => assume([...walk, results[result.selectedIndex]?.edit ?? {}]);
    return form(
      tr("It went so", "就是这样"),
      play,
      labelled(tr(`${weapon}, from ${from}`, `${weapon}，从 ${from}`), result),
    );
  });
}
