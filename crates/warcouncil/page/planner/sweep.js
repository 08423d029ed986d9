// The form that says which numbers a sweep varies, and over what.

import { byId, fill, make } from "../dom.js";
import { Memory } from "../storage.js";
import { tr } from "../words.js";

/** @typedef {{ path: string, from: string, to: string, step: string }} Range */
/** @typedef {{ numbers: Record<string, string>, times: Record<string, Omit<Range, "path">> }} Offer */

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
  /** `game` and `ranges` are the one choice that earlier releases kept. */
  #kept = new Memory("sweep", "localStorage", {
    game: "",
    ranges: [NONE, NONE],
    byGame: /** @type {Record<string, Range[]>} */ ({}),
  });
  #game = "";
  #ranges = [NONE, NONE];
  /** @type {Offer} */
  #offer = { numbers: {}, times: {} };

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** As after `--vary`. */
  get vary() {
    const ranges = this.#ranges.filter((range) => range.path);
    return ranges.map(({ path, from, to, step }) => `${path}=${from}..${to}${step.trim() && `:${step}`}`);
  }

  /**
   * Offers the numbers of a game, and starts with a price unless something else was chosen for that game.
   * @param {string} game @param {Offer} offer
   */
  offer(game, offer) {
    const paths = Object.keys(offer.numbers);
    const unchanged = game === this.#game && String(paths) === String(Object.keys(this.#offer.numbers));
    [this.#game, this.#offer] = [game, offer];
    if (unchanged) return;
    const [first, second = NONE] = this.#chosenFor(game).filter((range) => range.path in offer.numbers);
    this.#ranges = [first ?? this.#suggest(paths.find((path) => path.includes(".cost.")) ?? "goal.by"), second];
    fill(byId("sweep-form"), ...this.#ranges.map((range, index) => this.#row(range, index)));
  }

  /** @param {string} from @param {string} to */
  copy(from, to) {
    this.#keep(to, this.#chosenFor(from));
  }

  /** @param {string} game */
  #chosenFor(game) {
    const kept = this.#kept.refresh();
    return kept.byGame[game] ?? (kept.game === game ? kept.ranges : []);
  }

  /** @param {string} game @param {Range[]} ranges */
  #keep(game, ranges) {
    this.#kept.keep({ byGame: { ...this.#kept.refresh().byGame, [game]: ranges } });
  }

  /** @param {string} path @returns {Range} */
  #suggest(path) {
    const times = this.#offer.times[path];
    return times ? { path, ...times } : around(path, this.#offer.numbers[path] ?? "");
  }

  /** @param {Range} range @param {number} index */
  #row(range, index) {
    const paths = Object.keys(this.#offer.numbers).map((path) => new Option(path));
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
      this.#ranges = this.#ranges.with(index, now);
      this.#keep(this.#game, this.#ranges);
      this.#onChange();
    };
    select.onchange = () => {
      show(select.value ? this.#suggest(select.value) : NONE);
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
