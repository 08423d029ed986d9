// The advice for a turn: its steps, of which the next can be tried. After a fight the turn is planned again.

import { button, make } from "../dom.js";
import { tr } from "../words.js";
import { aside, titleBar } from "./panel.js";
import { resultForms } from "./whatif.js";

/** @import { Position } from "./position.js" */
/** @import { Advice, AdvisedStep, Trials } from "./types.js" */
/** @typedef {(edits: object[], advised?: boolean) => void} Assume */

/**
 * The plan that a position is following, and how many of its steps have been tried. Moves and recruits keep a plan,
 * and anything else begins a new one.
 * @param {Position} position @param {AbortSignal} signal @param {number} [limit] in seconds
 */
export async function followedPlan(position, signal, limit) {
  const start = position.moves.findLastIndex((move) => !("advised" in move && move.advised)) + 1;
  /** @type {Advice} */
  const advice = await position.after(position.moves.slice(0, start)).ask({ ask: "advise", time_limit: limit }, signal);
  return { advice, done: position.moves.length - start };
}

/**
 * The controls that try a step.
 * @param {AdvisedStep} step @param {Position} position @param {AbortSignal} signal @param {Assume} assume
 */
export async function controls({ from, to, edit, attack }, position, signal, assume) {
  if (!attack) return [button("primary", () => assume([edit ?? {}], true), tr("Try this step", "试走这一步"))];
  const request = { ask: "fight", attacker: from, defender: attack.target, from: to, compare: true };
  /** @type {Trials} */
  const { trials } = await position.ask(request, signal);
  return resultForms(
    from,
    trials.filter((trial) => trial.weapon === attack.weapon),
    assume,
  );
}

/** @param {Advice} advice @param {number} done @param {HTMLElement[]} next the controls @param {() => void} close */
export function adviceCard(advice, done, next, close) {
  const item = (/** @type {AdvisedStep} */ { deed, why }, /** @type {number} */ index) => {
    const trying = index === done && make("div", "whatif", ...next);
    return make("li", index < done ? "done" : "", deed, make("small", "", why), trying);
  };
  return make(
    "section",
    "advice",
    titleBar([advice.title], close),
    make("ol", "way", ...advice.steps.map(item)),
    done >= advice.steps.length && make("p", "over", tr("Now end the turn.", "现在可以结束回合。")),
    ...advice.summary.map((line) => make("p", "summary", line)),
    aside(advice.caveats),
  );
}
