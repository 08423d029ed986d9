// A position that is open on the server, with its moment, the side that looks at it and the moves that it is trying.

import { post, Refusal } from "../api.js";
import { Memory } from "../storage.js";
import { same } from "./map.js";

/** @import { Hex, Moment, Source, Trying } from "./types.js" */
/**
 * @typedef {{ source: Source, board: string, past?: "replay" | "save" | null, digest: string, game: string,
 *   humans: number[] }} Handle
 */
/** @typedef {Map<string, { answer: any, seconds: number }>} Answers `seconds` is 0 for the usual time limit */

const MOST_REMEMBERED = 40;
const MOST_KEPT = 4;

/** The last answers that were searched for longer, which a reload must not lose. */
const kept = new Memory("long-searches", "sessionStorage", {
  answers: /** @type {{ key: string, answer: any, seconds: number }[]} */ ([]),
});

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
  constructor(handle, side, moves, when = null, answers = /** @type {Answers} */ (new Map())) {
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
   * An answer that was searched for longer stands in for the usual one from then on.
   * @param {{ time_limit?: number, [key: string]: unknown }} request @param {AbortSignal} signal
   */
  async ask(request, signal, layer = "threat") {
    const body = { ...request, side: this.side, when: this.when, play: "best", ...this.#suppositions() };
    const key = JSON.stringify([{ ...body, time_limit: undefined }, layer]);
    const send = () => post(`/api/boards/${this.handle.board}/ask`, { query: { layer }, body, signal });
    const lasting = `${this.handle.digest} ${document.documentElement.lang} ${key}`;
    const known = this.#answers.get(key) ?? kept.now.answers.findLast((it) => it.key === lasting);
    const seconds = request.time_limit ?? 0;
    const fetched = () => send().catch((error) => this.#reopen(error, signal).then(send));
    const entry = known && known.seconds >= seconds ? known : { answer: await fetched(), seconds };
    if (seconds > 0 && entry !== known) {
      kept.keep({ answers: [...kept.now.answers, { key: lasting, ...entry }].slice(-MOST_KEPT) });
    }
    this.#answers.delete(key);
    this.#answers.set(key, entry);
    const quick = [...this.#answers].filter(([, { seconds }]) => seconds === 0);
    for (const [old] of quick.slice(0, -MOST_REMEMBERED)) this.#answers.delete(old);
    signal.throwIfAborted();
    return entry.answer;
  }

  /**
   * The server forgets a board when it restarts or many others are opened. Its file may have changed since.
   * @param {unknown} error @param {AbortSignal} signal
   */
  async #reopen(error, signal) {
    const { source, digest } = this.handle;
    const isLost = "file" in source.query && !source.file;
    if (!(error instanceof Refusal && error.status === 404) || isLost) throw error;
    const opened = await openBoard(source, signal);
    if (opened.digest !== digest) throw error;
    this.handle.board = opened.board;
    // Their pictures are those of the old board.
    for (const [key, { answer }] of this.#answers) if (answer.svg?.units) this.#answers.delete(key);
  }
}
