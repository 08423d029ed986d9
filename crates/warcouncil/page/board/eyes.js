// Whose eyes a game is seen through. The wrong ones would show what fog and ambushes hide, so they are never guessed.

import { button, byId, fill } from "../dom.js";
import { Memory } from "../storage.js";
import { tr } from "../words.js";

/** @import { Handle } from "./position.js" */

export class Eyes {
  #question = byId("whose");
  /** The reader's choice, and the game that it was made for. A side of null is whoever is to move. */
  #choice = new Memory("eyes", "sessionStorage", { game: "", side: /** @type {number | null} */ (null) });

  /** @param {Handle} handle @param {number | null} side */
  choose({ game }, side) {
    this.#choice.keep({ game, side });
  }

  /**
   * Calls `use` with the side for a game: at once, or when the reader has said which of several people they are.
   * @param {Handle} handle @param {(side: number | null) => Promise<unknown>} use
   * @param {(error: unknown) => void} fail hears what goes wrong after a question
   */
  async find(handle, use, fail) {
    const { game, humans } = handle;
    this.dismiss();
    if (game === this.#choice.now.game) return use(this.#choice.now.side);
    if (humans.length < 2) return use(humans[0] ?? null);
    const option = (/** @type {number | null} */ side) => {
      const answer = () => {
        this.dismiss();
        this.choose(handle, side);
        use(side).catch(fail);
      };
      const text = side ? tr(`Side ${side}`, `第 ${side} 方`) : tr("Whoever is to move", "当前行动的一方");
      return button("", answer, text);
    };
    fill(byId("whose-sides"), ...[...humans, null].map(option));
    this.#question.showPopover();
    this.#question.focus();
  }

  dismiss() {
    this.#question.togglePopover(false);
  }
}
