// Where positions come from: the list of recent saves, a file, and the example.

import { button, byId, chooseFile, complain, fill, make } from "../dom.js";
import { ago, tr } from "../words.js";
import { listing, noFolder } from "./follow.js";

/** @import { Save } from "./follow.js" */
/** @import { Source } from "./types.js" */

/** @param {Save} save @returns {Source} */
const fromSave = (save) => ({ name: save.name, query: { save: save.id } });

/** @param {File} file @returns {Source} */
export const fromFile = (file) => ({ name: file.name, query: { file: file.name }, file });

export class Saves {
  #open;
  #menu = byId("saves");

  /** @param {(source: Source) => void} open */
  constructor(open) {
    this.#open = open;
    this.#menu.addEventListener("toggle", ({ newState }) => newState === "open" && this.#list().catch(complain));
    byId("example").onclick = () => this.#pick({ name: "", query: { example: "true" } });
    byId("choose-save").onclick = () => chooseFile((file) => this.#pick(fromFile(file)));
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
}
