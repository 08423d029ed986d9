// A position that is open on the server, with its moment, the side that looks at it and the moves that it is trying.

import { post, Refusal } from "../api.js";
import { same } from "./map.js";

/** @import { Hex, Moment, Source, Trying } from "./types.js" */
/** @typedef {{ source: Source, board: string, past?: "replay" | "save" | null }} Handle */

const MOST_REMEMBERED = 40;

/** @param {Source} source @param {AbortSignal} signal @returns {Promise<Handle>} */
export async function openBoard(source, signal) {
  return { source, ...(await post("/api/boards", { query: source.query, body: source.file, signal })) };
}

/** It never changes: a move, a moment or another side gives a new one, which shares the answers that have been given. */
export class Position {
  #answers;

  /**
   * @param {Handle} handle @param {number | null} side null for the side to move @param {Trying[]} moves
   * @param {Moment | null} when null for the present of a save
   */
  constructor(handle, side, moves, when = null, answers = /** @type {Map<string, any>} */ (new Map())) {
    this.handle = handle;
    this.side = side;
    this.moves = moves;
    this.when = when;
    this.#answers = answers;
  }

  /** @param {Trying[]} moves */
  after(moves) {
    return new Position(this.handle, this.side, moves, this.when, this.#answers);
  }

  /** @param {number | null} side */
  seenBy(side) {
    return this.at(this.when, side);
  }

  /** @param {Moment | null} when @param {number | null} side */
  at(when, side) {
    return new Position(this.handle, side, [], when, this.#answers);
  }

  /**
   * Where the unit on a hex stood before the moves.
   * @param {Hex} hex
   */
  origin(hex) {
    return this.moves.reduceRight((at, move) => ("to" in move && same(move.to, at) ? move.from : at), hex);
  }

  /** Edits come before moves, so a move that an edit follows is sent as an edit too. */
  #suppositions() {
    const count = this.moves.findLastIndex((move) => "edits" in move) + 1;
    const assume = this.moves.slice(0, count).flatMap((move) => ("edits" in move ? move.edits : [{ move }]));
    return { assume, moves: this.moves.slice(count) };
  }

  /**
   * Asks a request of docs/query.md.
   * @param {object} request @param {AbortSignal} signal
   */
  async ask(request, signal, layer = "threat") {
    const body = { ...request, side: this.side, when: this.when, play: "best", ...this.#suppositions() };
    const key = JSON.stringify([body, layer]);
    const send = () => post(`/api/boards/${this.handle.board}/ask`, { query: { layer }, body, signal });
    const answer = await (this.#answers.get(key) ?? send().catch((error) => this.#reopen(error, signal).then(send)));
    this.#answers.delete(key);
    this.#answers.set(key, answer);
    for (const old of [...this.#answers.keys()].slice(0, -MOST_REMEMBERED)) this.#answers.delete(old);
    signal.throwIfAborted();
    return answer;
  }

  /**
   * The server forgets a board when it restarts or many others are opened. Only a file that the page holds is sure to
   * be the same position again.
   * @param {unknown} error @param {AbortSignal} signal
   */
  async #reopen(error, signal) {
    const { source } = this.handle;
    if (!(error instanceof Refusal && error.status === 404 && (source.file || source.query.example))) throw error;
    this.handle.board = (await openBoard(source, signal)).board;
  }
}
