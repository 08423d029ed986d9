// The form that says which numbers a sweep varies, and over what.

import { byId, fill, make } from "../dom.js";
import { Memory } from "../storage.js";
import { tr } from "../words.js";

/** @typedef {{ path: string, from: string, to: string, step: string }} Range */

/** @type {Range} */
const NONE = { path: "", from: "", to: "", step: "" };

/**
 * About ten round values, from half of a number to one and a half times it.
 * @param {string} path @param {string} value
 * @returns {Range}
 */
function around(path, value) {
  const middle = Number(value);
  const least = Number.isInteger(middle) ? 1 : 0;
  const power = 10 ** Math.floor(Math.log10(Math.abs(middle) / 12 || 1));
  const round = [1, 2, 5].map((factor) => factor * power).find((step) => step >= Math.abs(middle) / 12);
  const step = Math.max(round ?? 10 * power, least);
  const reach = Math.floor(Math.abs(middle) / 2 / step) * step;
  const text = (/** @type {number} */ number) => String(Number(number.toPrecision(12)));
  // A later horizon can take far longer to solve, and a rate of growth below 1 makes no sense.
  const to = path === "goal.by" ? middle : middle + Math.max(reach, 3 * step);
  const from = path.endsWith(".growth") ? Math.max(middle - reach, 1) : middle - reach;
  return { path, from: text(from), to: text(to), step: text(step) };
}

export class SweepForm {
  #onChange;
  #kept = new Memory("sweep", "localStorage", { game: "", ranges: [NONE, NONE] });
  /** @type {Record<string, string>} */
  #numbers = {};

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** As after `--vary`. */
  get vary() {
    const ranges = this.#kept.now.ranges.filter((range) => range.path);
    return ranges.map(({ path, from, to, step }) => `${path}=${from}..${to}${step.trim() && `:${step}`}`);
  }

  /**
   * Offers the numbers of a game, and starts with a price unless something else was chosen.
   * @param {string} game @param {Record<string, string>} numbers by their paths
   */
  offer(game, numbers) {
    const paths = Object.keys(numbers);
    const kept = this.#kept.now;
    const [first = NONE, second = NONE] = kept.ranges.filter((range) => kept.game === game && range.path in numbers);
    const unchanged = kept.game === game && String(paths) === String(Object.keys(this.#numbers));
    this.#numbers = numbers;
    if (unchanged) return;
    const price = paths.find((path) => path.includes(".cost.")) ?? "goal.by";
    this.#kept.keep({ game, ranges: [first.path ? first : around(price, numbers[price] ?? ""), second] });
    fill(byId("sweep-form"), ...this.#kept.now.ranges.map((range, index) => this.#row(range, index)));
  }

  /** @param {Range} range @param {number} index */
  #row(range, index) {
    const paths = Object.keys(this.#numbers).map((path) => new Option(path));
    const select = make("select", "", index > 0 && new Option(tr("nothing else", "无"), ""), ...paths);
    const inputs = { from: make("input"), to: make("input"), step: make("input") };
    const show = (/** @type {Range} */ shown) => {
      select.value = shown.path;
      for (const key of /** @type {const} */ (["from", "to", "step"])) {
        Object.assign(inputs[key], { name: key, value: shown[key], disabled: !shown.path });
      }
    };
    const changed = () => {
      const now = { path: select.value, from: inputs.from.value, to: inputs.to.value, step: inputs.step.value };
      this.#kept.keep({ ranges: this.#kept.now.ranges.with(index, now) });
      this.#onChange();
    };
    select.onchange = () => {
      show(select.value ? around(select.value, this.#numbers[select.value] ?? "") : NONE);
      changed();
    };
    for (const input of Object.values(inputs)) input.oninput = changed;
    show(range);
    const field = (/** @type {string} */ name, /** @type {Element} */ input) =>
      make("label", "", make("span", "", name), input);
    return make(
      "div",
      "range",
      field(index === 0 ? tr("Vary", "改变") : tr("and", "以及"), select),
      field(tr("from", "从"), inputs.from),
      field(tr("to", "到"), inputs.to),
      field(tr("step", "步长"), inputs.step),
    );
  }
}
