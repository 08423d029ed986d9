// Where positions come from: the list of recent saves, a file, and the example. With no server, the reader also chooses
// Wesnoth's folders here.

import { accepted } from "../api.js";
import { button, byId, chooseFile, complain, dismissNotice, fill, make } from "../dom.js";
import { mount } from "../host.js";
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

  /** @param {(source: Source) => void} open @param {() => boolean} retry opens what was last refused, if anything was */
  constructor(open, retry) {
    this.#open = open;
    this.#menu.addEventListener("toggle", ({ newState }) => newState === "open" && this.#list().catch(complain));
    byId("example").onclick = () => this.#pick({ name: "", query: { example: "true" } });
    byId("choose-save").onclick = () => chooseFile((file) => this.#pick(fromFile(file)));
    if (mount) this.#offerFolders(mount, retry);
  }

  /** @param {(chosen: File[]) => Promise<Response>} take @param {() => boolean} retry */
  #offerFolders(take, retry) {
    const [choose, input] = [byId("choose-folder"), byId("folder", HTMLInputElement)];
    choose.hidden = false;
    // A browser shows a page its folders only as they were when they were chosen.
    byId("follow").closest("label")?.toggleAttribute("hidden", true);
    choose.onclick = () => {
      input.value = "";
      input.click();
    };
    input.onchange = async () => {
      choose.ariaBusy = "true";
      try {
        await accepted(await take([...(input.files ?? [])]));
        dismissNotice();
        if (!retry()) this.#menu.showPopover();
      } catch (error) {
        complain(error);
      }
      choose.ariaBusy = "false";
    };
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
