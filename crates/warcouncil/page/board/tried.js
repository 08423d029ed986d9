// The moves that were tried on each position, for redoing them and for coming back to them.

import { Memory } from "../storage.js";

/** @import { Position } from "./position.js" */
/** @import { Scene, Trying } from "./types.js" */
/** @typedef {{ key: string, line: Trying[], made: number }} Trial the first `made` of its line are not undone */

const MOST_KEPT = 30;

/**
 * The same for two saves of one game that show a side the same.
 * @param {Position} position @param {Scene} scene before any move is tried
 */
export function keyOf({ handle }, { side, turn, to_move, units, svg }) {
  const text = JSON.stringify([handle.game, side, turn, to_move, units, svg.map]);
  // FNV-1a, since a browser has no digest for a page that is served without HTTPS.
  const hash = new TextEncoder().encode(text).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5);
  return `${text.length} ${hash}`;
}

export class Tried {
  #kept = new Memory("tried", "sessionStorage", { trials: /** @type {Trial[]} */ ([]) });
  /** @type {Trial} */
  #now = { key: "", line: [], made: 0 };

  /** @param {string} key */
  #find(key) {
    return this.#kept.now.trials.find((trial) => trial.key === key) ?? { key, line: [], made: 0 };
  }

  /**
   * The moves that were being tried when a position was left.
   * @param {string} key
   */
  movesOn(key) {
    const { line, made } = this.#find(key);
    return line.slice(0, made);
  }

  /** The move that was last undone, unless another has been tried since. */
  get undone() {
    return this.#now.line[this.#now.made];
  }

  /** @param {string} key @param {Trying[]} moves */
  record(key, moves) {
    const { line } = this.#find(key);
    const isOnLine = JSON.stringify(line.slice(0, moves.length)) === JSON.stringify(moves);
    this.#now = { key, line: isOnLine ? line : moves, made: moves.length };
    if (this.#now.line.length === 0) return;
    const others = this.#kept.now.trials.filter((trial) => trial.key !== key);
    this.#kept.keep({ trials: [...others, this.#now].slice(-MOST_KEPT) });
  }
}
