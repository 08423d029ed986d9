// The reader's games: edits of the built-in ones, games of their own, and what they discarded last.

import { Refusal } from "../api.js";
import { complain } from "../dom.js";
import { Memory } from "../storage.js";
import { tr } from "../words.js";

/** @import { Game } from "../api.js" */
/** @typedef {Record<string, string | undefined>} Texts */
/** @typedef {{ game: string, rules: string }} Discarded */

/** Sets the names of the reader's own games apart from those of the built-in ones. */
const OWN = "file:";
const MOST_DISCARDED = 10;

const template = () => `name = "${tr("My game", "我的游戏")}"
tick = "1s" # ${tr("the game time of one step", "每一刻的游戏时间")}

[goal]
reach = { soldier = 3 } # ${tr("or", "或")}: maximize = { gold = 1 }
by = "5:00"

[item.gold]
start = 50

[item.hall]
start = 1

[item.worker]
start = 2
time = "10s" # ${tr("with a time, it can be ordered", "有 time 的物品才能下令建造")}
cost = { gold = 50 }
uses = { hall = 1 } # ${tr("one at a time in each hall", "每座 hall 同时只能训练一个")}
yields = { gold = 1 }

[item.soldier]
time = "15s"
cost = { gold = 100 }
uses = { hall = 1 }
`;

/**
 * Keeps a text under the name of its game, and says so if the browser will not.
 * @param {Memory<Texts>} memory @param {string} game @param {string | undefined} text
 */
export function keepText(memory, game, text) {
  if (memory.keep({ [game]: text })) return;
  const message = tr(
    "This browser will not keep your edits. Download them before you leave.",
    "浏览器无法保存你的修改。离开前请先下载。",
  );
  complain(new Refusal([{ message }]));
}

export class Shelf {
  #builtins;
  /** The rules that differ from a built-in game's, by the name of the game or the file. */
  #drafts = new Memory("rules", "localStorage", /** @type {Texts} */ ({}));
  #bin = new Memory("discarded", "localStorage", { games: /** @type {Discarded[]} */ ([]) });

  /** @param {Game[]} builtins */
  constructor(builtins) {
    this.#builtins = builtins;
  }

  /** The name of a game as it is shown. @param {string} game */
  static title = (game) => game.replace(OWN, "");

  /** The game that a file of this name is kept as. @param {string} name */
  static ofFile = (name) => OWN + name;

  /** @param {string} game */
  builtin(game) {
    return this.#builtins.find(({ name }) => name === game);
  }

  /** What is kept of a game now, by whichever tab. @param {string} game */
  draft(game) {
    return this.#drafts.refresh()[game];
  }

  /** `undefined` if there is no such game. @param {string} game */
  rules(game) {
    return this.draft(game) ?? this.builtin(game)?.rules;
  }

  /** A game that has just these rules. @param {string} rules */
  find(rules) {
    const games = [...this.#builtins.map(({ name }) => name), ...Object.keys(this.#drafts.refresh())];
    return games.find((game) => this.rules(game) === rules);
  }

  /** Newest first. */
  get discarded() {
    return this.#bin.refresh().games;
  }

  /** The entries of the menu. Those of discarded games have their place in that list as their value. */
  options() {
    const drafts = this.#drafts.refresh();
    const builtins = this.#builtins.map(({ name, title }) => {
      const edited = drafts[name] === undefined ? "" : tr(" (edited)", "（已修改）");
      return new Option(`${name}${edited}: ${title}`, name);
    });
    // Edits of a game that is no longer built in are the reader's own too.
    const own = Object.keys(drafts).filter((game) => drafts[game] !== undefined && !this.builtin(game));
    return {
      own: own.map((game) => new Option(Shelf.title(game), game)),
      builtins,
      discarded: this.discarded.map(({ game }, index) => new Option(Shelf.title(game), `#${index}`)),
    };
  }

  /** @param {string} game @param {string} rules */
  keep(game, rules) {
    keepText(this.#drafts, game, rules === this.builtin(game)?.rules ? undefined : rules);
  }

  /**
   * Keeps rules as a game of the reader's own, under a name that is free, and returns that game.
   * @param {string} name @param {string} [rules]
   */
  add(name, rules = template()) {
    const stem = name.replace(/\.toml$/i, "");
    let game = `${OWN}${stem}.toml`;
    for (let number = 2; this.draft(game) !== undefined; number++) game = `${OWN}${stem}-${number}.toml`;
    this.keep(game, rules);
    return game;
  }

  /** @param {string} game */
  forget(game) {
    keepText(this.#drafts, game, undefined);
  }

  /** Forgets what is kept of a game, in a way that can be undone. @param {string} game */
  discard(game) {
    const rules = this.draft(game);
    if (rules === undefined) return;
    // It goes first, so that a browser with no room for two copies has room for the one.
    this.forget(game);
    this.#bin.keep({ games: [{ game, rules }, ...this.discarded].slice(0, MOST_DISCARDED) });
  }

  /** Brings back a discarded game, beside whatever has taken its place, and returns it. @param {number} index */
  restore(index) {
    const found = this.discarded[index];
    if (!found) return "";
    this.#bin.keep({ games: this.discarded.toSpliced(index, 1) });
    if (this.draft(found.game) !== undefined) return this.add(Shelf.title(found.game), found.rules);
    this.keep(found.game, found.rules);
    return found.game;
  }
}
