// Following the save folders: each save of a game in progress is opened as it appears.

import { get, Latest, post, Refusal, wasCalledOff } from "../api.js";
import { byId, complain } from "../dom.js";
import { mount } from "../host.js";
import { Memory } from "../storage.js";
import { tr } from "../words.js";

/** @import { Handle } from "./position.js" */
/** @typedef {{ id: string, name: string, modified: number, bytes: number }} Save */

const POLL_MILLISECONDS = 1000;
const MOST_LISTED = 50;
/** A file that is dated later than this from now has a wrong date. */
const SKEW_SECONDS = 60;

/** @returns {Promise<{ folders: string[], saves: Save[] }>} */
export const listing = () => get("/api/saves");

export const noFolder = () =>
  mount
    ? tr(
        "To list your saves, choose the game's user data folder with “Wesnoth folder…”.",
        "如需列出存档，请用“韦诺文件夹…”选择游戏的用户数据文件夹。",
      )
    : tr(
        "No save folder was found. Name one with `warcouncil serve --saves DIR`.",
        "未找到存档文件夹。可用 `warcouncil serve --saves 目录` 指定。",
      );

/**
 * The files that are new or changed, the likeliest to be the latest first. Dates alone cannot tell, as they may be wrong.
 * @param {Save[]} saves newest first @param {Save[]} known the list as it was
 */
function changed(saves, known) {
  const stamps = new Set(known.map((save) => JSON.stringify(save)));
  // When a file is deleted, an old one moves up into a full list.
  const floor = known[MOST_LISTED - 1]?.modified ?? -1;
  const fresh = saves.filter((save) => !stamps.has(JSON.stringify(save)) && save.modified > floor);
  const isAhead = (/** @type {Save} */ save) => Number(save.modified > Date.now() / 1000 + SKEW_SECONDS);
  return fresh.sort((a, b) => isAhead(a) - isAhead(b));
}

export class Follower {
  #show;
  #box = byId("follow", HTMLInputElement);
  #wish = new Memory("follow", "localStorage", { on: false });
  /** The files that have been dealt with, and the digest of the last that was shown. */
  #seen = new Memory("followed", "sessionStorage", { saves: /** @type {Save[]} */ ([]), digest: "" });
  #looking = new Latest();
  #isLooking = false;
  #hasComplained = false;

  /** @param {(handle: Handle) => Promise<unknown>} show */
  constructor(show) {
    this.#show = show;
    this.#box.checked = this.#wish.now.on;
    this.#box.onchange = () => {
      this.#wish.keep({ on: this.#box.checked });
      this.startOver();
    };
    setInterval(() => this.#look(), POLL_MILLISECONDS);
    // Timers run slowly in a hidden tab.
    document.addEventListener("visibilitychange", () => this.#look());
  }

  /** Opens the latest save, even if it has been opened before. */
  startOver() {
    this.giveWay();
    this.#seen.keep({ saves: [], digest: "" });
    this.#hasComplained = false;
    this.#look();
  }

  /** Drops the save that is being opened, which must not replace one that the reader has chosen since. */
  giveWay() {
    this.#looking.next();
  }

  async #look() {
    if (!this.#box.checked || this.#isLooking) return;
    this.#isLooking = true;
    const [signal, known] = [this.#looking.next(), this.#seen.now.saves];
    try {
      const { folders, saves } = await listing();
      signal.throwIfAborted();
      if (folders.length === 0) throw new Refusal([{ message: noFolder() }]);
      this.#seen.keep({ saves });
      await this.#openFirst(changed(saves, known), signal);
      this.#hasComplained = false;
    } catch (error) {
      if (wasCalledOff(error)) return;
      // The files are tried again when the server is back.
      if (!signal.aborted) this.#seen.keep({ saves: known });
      if (!this.#hasComplained) complain(error);
      this.#hasComplained = true;
    } finally {
      this.#isLooking = false;
    }
  }

  /**
   * Opens the first that holds a game in progress. One before it that cannot be read is told of, since the board may
   * then be behind the game.
   * @param {Save[]} saves @param {AbortSignal} signal
   */
  async #openFirst(saves, signal) {
    let failure;
    for (const { id, name } of saves) {
      try {
        const opened = await post("/api/boards", { query: { save: id, ongoing: "true" }, signal });
        if (!opened) continue;
        // A save that was found half written is seen to change once more.
        if (opened.digest !== this.#seen.now.digest)
          await this.#show({ source: { name, query: { save: id } }, ...opened });
        this.#seen.keep({ digest: opened.digest });
        break;
      } catch (error) {
        if (!(error instanceof Refusal) || error.isLoss) throw error;
        // The game deletes its old autosaves.
        if (error.status !== 404) failure ??= error;
      }
    }
    if (failure) complain(failure);
  }
}
