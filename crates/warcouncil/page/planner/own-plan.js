// The reader's own plan for each game, to be checked.

import { byId } from "../dom.js";
import { Memory } from "../storage.js";
import { tr } from "../words.js";
import { keepText } from "./shelf.js";

/** @import { Texts } from "./shelf.js" */

export class OwnPlan {
  #texts = new Memory("plans", "localStorage", /** @type {Texts} */ ({}));
  /** By game, whether the number before an order is the supply. */
  #bySupply = new Memory("plans-by-supply", "localStorage", /** @type {Record<string, boolean>} */ ({}));
  #input = byId("own-plan", HTMLTextAreaElement);
  #supply = byId("by-supply", HTMLInputElement);
  #game = "";

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#input.placeholder = tr(
      "Type, paste or drop a plan, with lines such as:\n8h 3 tent\n14  0:18  Pylon\n2 barracks, 10 archer",
      "输入、粘贴或拖入方案，每行形如：\n8h 3 tent\n14  0:18  Pylon\n2 barracks, 10 archer",
    );
    this.#input.oninput = this.#supply.onchange = () => {
      this.#keep();
      onChange();
    };
    addEventListener("storage", () => {
      const before = JSON.stringify(this.request);
      this.show(this.#game);
      if (JSON.stringify(this.request) !== before) onChange();
    });
  }

  get request() {
    return { plan: this.#input.value, supply: this.#supply.checked };
  }

  /** @param {string} game */
  show(game) {
    this.#game = game;
    const text = this.#texts.refresh()[game] ?? "";
    if (text !== this.#input.value) this.#input.value = text;
    this.#supply.checked = this.#bySupply.refresh()[game] ?? false;
  }

  /** Puts in another plan, unless the reader would rather keep theirs. @param {string} text */
  replace(text) {
    const isLoss = this.#input.value.trim() && this.#input.value !== text.replaceAll("\r\n", "\n");
    if (isLoss && !confirm(tr("Replace your plan for this game?", "替换你为这个游戏写的方案？"))) return false;
    this.#input.value = text;
    this.#keep();
    return true;
  }

  /** @param {string} from @param {string} to */
  copy(from, to) {
    this.show(from);
    this.#game = to;
    this.#keep();
  }

  #keep() {
    keepText(this.#texts, this.#game, this.#input.value || undefined);
    this.#bySupply.keep({ [this.#game]: this.#supply.checked });
  }
}
