// The review of a game: each side's luck, and the fights and mistakes to jump to.

import { Latest, wasCalledOff } from "../api.js";
import { button, byId, complain, fill, make, markup } from "../dom.js";
import { tr } from "../words.js";

/** @import { Position } from "./position.js" */
/** @import { Highlight, Review, Scene } from "./types.js" */

export class ReviewPanel {
  #jump;
  #asking = new Latest();
  #panel = byId("review");
  #switch = byId("open-review");
  /** @type {Position | null} */
  #game = null;

  /** @param {(highlight: Highlight) => void} jump */
  constructor(jump) {
    this.#jump = jump;
    this.#switch.onclick = () => this.#setOpen(this.#switch.ariaExpanded !== "true");
  }

  /**
   * A replay is reviewed for all sides. A game that is going on is reviewed only for the side that looks.
   * @param {Position} position @param {Scene} scene
   */
  follow(position, scene) {
    const game = position.at(null, position.handle.past === "replay" ? null : scene.side);
    const isSame = game.handle === this.#game?.handle && game.side === this.#game.side;
    this.#game = game;
    if (!isSame) this.#setOpen(false);
  }

  /** @param {boolean} open */
  async #setOpen(open) {
    const signal = this.#asking.next();
    this.#panel.hidden = !open;
    this.#switch.ariaExpanded = String(open);
    if (!open || !this.#game) return;
    const waiting = Object.assign(make("progress"), { ariaLabel: tr("Reviewing the game", "正在复盘") });
    fill(this.#panel, make("p", "aside", waiting.ariaLabel), waiting);
    try {
      this.#show(await this.#game.ask({ ask: "review" }, signal));
    } catch (error) {
      if (!wasCalledOff(error)) this.#setOpen(false);
      complain(error);
    }
  }

  /** @param {Review} review */
  #show(review) {
    const luck = review.luck.map(({ side, lines }) =>
      make("div", "luck", make("b", "", side), ...lines.map((line) => make("p", "aside", line))),
    );
    fill(
      this.#panel,
      make("h2", "", review.title),
      ...review.warnings.map((warning) => make("p", "warning", warning)),
      this.#list(
        "mistakes",
        tr("Mistakes, by what the player could see", "失误（只按玩家当时所见判断）"),
        review.mistakes,
      ),
      review.standing_title && make("h2", "", review.standing_title),
      review.svg.standing && markup(make("figure"), review.svg.standing),
      make("h2", "", review.chart_title),
      markup(make("figure"), review.svg.chart),
      ...luck,
      this.#list("swings", tr("The fights that swung the game most", "最能左右战局的几次战斗"), review.swings),
    );
  }

  /** @param {string} name @param {string} title @param {Highlight[]} highlights */
  #list(name, title, highlights) {
    const row = (/** @type {Highlight} */ highlight) => {
      const [first, ...rest] = highlight.lines;
      const head = tr(`Turn ${highlight.when.turn}: ${first}`, `第 ${highlight.when.turn} 回合：${first}`);
      const text = make("span", "", head, ...rest.map((line) => make("small", "", line)));
      return button("row", () => this.#jump(highlight), text);
    };
    const none = highlights.length === 0 && make("p", "aside", tr("None was found.", "未发现。"));
    return make("div", name, make("h2", "", title), ...highlights.map(row), none);
  }
}
