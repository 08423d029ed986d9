// The bar that steps through a game, by turn or by action.

import { Latest, Refusal, wasCalledOff } from "../api.js";
import { byId, complain } from "../dom.js";
import { tr } from "../words.js";

/** @import { Position } from "./position.js" */
/** @import { Highlight, History, Moment, Scene } from "./types.js" */

/** @param {Moment} a @param {Moment} b */
const order = (a, b) => a.turn - b.turn || a.side - b.side || a.action - b.action;

export class Timeline {
  #go;
  #asking = new Latest();
  #slider = byId("moment", HTMLInputElement);
  /** What the side that looks has seen. @type {Highlight[]} */
  #steps = [];
  /** The step that is shown; one past the last for the present of a save. */
  #index = 0;
  #end = 0;

  /** @param {(step: Highlight | null) => void} go shows a step, or the present of a save */
  constructor(go) {
    this.#go = go;
    byId("turn-back").onclick = () => this.stepTurn(-1);
    byId("action-back").onclick = () => this.stepAction(-1);
    byId("action-on").onclick = () => this.stepAction(1);
    byId("turn-on").onclick = () => this.stepTurn(1);
    this.#slider.oninput = () => this.#goTo(this.#slider.valueAsNumber);
  }

  /** @param {1 | -1} direction */
  stepAction(direction) {
    this.#goTo(this.#index + direction);
  }

  /** @param {1 | -1} direction */
  stepTurn(direction) {
    const starts = this.#steps.flatMap((step, index) => (step.when.action === 0 ? [index] : []));
    const next = direction > 0 ? starts.find((it) => it > this.#index) : starts.findLast((it) => it < this.#index);
    this.#goTo(next ?? (direction > 0 ? this.#end : 0));
  }

  /** @param {number} index */
  #goTo(index) {
    if (this.#steps.length === 0 || index < 0 || index > this.#end || index === this.#index) return;
    this.#index = index;
    this.#go(this.#steps[index] ?? null);
  }

  /**
   * Shows where a position lies in its game. One with no past that can be followed has no bar.
   * @param {Position} position @param {Scene} scene
   */
  async show(position, scene) {
    const { when, handle } = position;
    const none = (/** @type {unknown} */ error) => (error instanceof Refusal ? null : Promise.reject(error));
    try {
      const asking = handle.past && position.at(null, scene.side).ask({ ask: "history" }, this.#asking.next());
      /** @type {History | null} */
      const history = asking ? await asking.catch(none) : null;
      this.#steps = history?.steps ?? [];
      this.#end = this.#steps.length - (handle.past === "replay" ? 1 : 0);
      this.#index = when ? this.#steps.findLastIndex((step) => order(step.when, when) <= 0) : this.#end;
      this.#describe(history?.stopped ?? "");
    } catch (error) {
      if (!wasCalledOff(error)) complain(error);
    }
  }

  /** @param {string} stopped why the steps end before the game does */
  #describe(stopped) {
    byId("timeline").hidden = this.#steps.length === 0;
    const step = this.#steps[this.#index];
    const text = step?.lines.join(" ") ?? tr("The position in the save", "存档中的局面");
    Object.assign(this.#slider, { max: this.#end, value: this.#index, ariaValueText: text });
    Object.assign(byId("deed"), { textContent: text, title: text });
    Object.assign(byId("stopped"), { textContent: stopped, hidden: !stopped || this.#index < this.#steps.length - 1 });
  }
}
