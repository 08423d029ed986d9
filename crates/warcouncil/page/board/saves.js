// Where positions come from: the list of recent saves, a file, and following the save folders.

import { get, Refusal } from "../api.js";
import { button, byId, chooseFile, complain, fill, make } from "../dom.js";
import { Memory } from "../storage.js";
import { ago, tr } from "../words.js";

/** @import { Source } from "./types.js" */
/** @typedef {{ id: string, name: string, modified: number, bytes: number }} Save */

const POLL_MILLISECONDS = 1000;

/** @param {Save} save @returns {Source} */
const fromSave = (save) => ({ name: save.name, query: { save: save.id } });

/** @param {File} file @returns {Source} */
export const fromFile = (file) => ({ name: file.name, query: { file: file.name }, file });

/** @returns {Promise<{ folders: string[], saves: Save[] }>} */
const listing = () => get("/api/saves");

const noFolder = () =>
  tr(
    "No save folder was found. Name one with `warcouncil serve --saves DIR`.",
    "未找到存档文件夹。可用 `warcouncil serve --saves 目录` 指定。",
  );

export class Saves {
  #open;
  #menu = byId("saves");
  #follow = byId("follow", HTMLInputElement);
  #wish = new Memory("follow", "localStorage", { on: false });
  /** The newest save as it was when it was last opened. */
  #seen = new Memory("newest", "sessionStorage", { stamp: "" });
  #lost = false;

  /** @param {(source: Source) => void} open */
  constructor(open) {
    this.#open = open;
    this.#menu.addEventListener("toggle", ({ newState }) => newState === "open" && this.#list().catch(complain));
    byId("example").onclick = () => this.#pick({ name: "", query: { example: "true" } });
    byId("choose-save").onclick = () => chooseFile((file) => this.#pick(fromFile(file)));
    this.#follow.checked = this.#wish.now.on;
    this.#follow.onchange = () => {
      this.#wish.keep({ on: this.#follow.checked });
      this.#seen.keep({ stamp: "" });
      this.#lost = false;
      this.#look();
    };
    setInterval(() => this.#look(), POLL_MILLISECONDS);
    // Timers run slowly in a hidden tab.
    document.addEventListener("visibilitychange", () => this.#look());
  }

  /** @param {Source} source */
  #pick(source) {
    this.#menu.hidePopover();
    this.#open(source);
  }

  async #list() {
    const { folders, saves } = await listing();
    const row = (/** @type {Save} */ save) =>
      button(
        "row",
        () => this.#pick(fromSave(save)),
        make("span", "", save.name),
        make("small", "", ago(save.modified)),
      );
    const none = saves.length === 0 && folders.length > 0 && make("p", "", tr("None yet.", "还没有存档。"));
    fill(byId("save-list"), ...saves.map(row), none);
    byId("folders").textContent = folders.join("\n") || noFolder();
    this.#menu.querySelector("button")?.focus();
  }

  async #look() {
    if (!this.#follow.checked) return;
    try {
      const { folders, saves } = await listing();
      if (folders.length === 0) throw new Refusal([{ message: noFolder() }]);
      this.#lost = false;
      const stamp = JSON.stringify(saves[0]);
      if (!saves[0] || stamp === this.#seen.now.stamp || !this.#follow.checked) return;
      this.#seen.keep({ stamp });
      this.#open(fromSave(saves[0]));
    } catch (error) {
      if (!this.#lost) complain(error);
      this.#lost = true;
    }
  }
}
