// The menu of games and the editor of the chosen one. Every tab shows what was last typed in any of them.

import { post } from "../api.js";
import { byId, chooseFile, complain, dismissNotice, download, fill, make } from "../dom.js";
import { Memory } from "../storage.js";
import { tr } from "../words.js";
import { Editor } from "./editor.js";
import { gameIn, linkTo } from "./link.js";
import { Shelf } from "./shelf.js";

/** @import { Game } from "../api.js" */
/** @typedef {{ chosen: () => void, edited: () => void, renamed: (from: string) => void }} Listener */

export class Games {
  editor = new Editor(() => this.#edited());
  /** The key under which the chosen game is kept. */
  chosen = "";
  #shelf;
  #listener;
  #choice = new Memory("planner", "localStorage", { game: "" });
  #menu = byId("game", HTMLSelectElement);
  /** The kept rules from which the editor's text comes. @type {string | undefined} */
  #base;

  /** @param {Game[]} builtins @param {Listener} listener */
  constructor(builtins, listener) {
    this.#shelf = new Shelf(builtins);
    this.#listener = listener;
    this.#menu.onchange = () => {
      const { value } = this.#menu;
      this.choose(value.startsWith("#") ? this.#shelf.restore(Number(value.slice(1))) : value);
    };
    byId("new-game").onclick = () => this.choose(this.#shelf.add(tr("my-game", "我的游戏")));
    byId("choose-rules").onclick = () => chooseFile((file) => this.open(file));
    byId("save-rules").onclick = () => download(`${this.name}.toml`, this.editor.text);
    byId("link-rules").onclick = () => this.#showLink().catch(complain);
    byId("rename-game").onclick = () => this.#rename();
    byId("reset-rules").onclick = () => this.#discard();
    byId("undo-reset").onclick = () => this.choose(this.#shelf.restore(0));
    addEventListener("storage", () => this.#follow());
  }

  /** The stem of the names of downloads. */
  get name() {
    return Shelf.title(this.chosen).replace(/\.toml$/i, "");
  }

  /** @param {string} wanted Without it, or if it is gone, the last or the first game. */
  choose(wanted = this.#choice.now.game) {
    this.chosen = this.#shelf.rules(wanted) === undefined ? (this.#shelf.options().builtins[0]?.value ?? "") : wanted;
    this.#choice.keep({ game: this.chosen });
    this.#base = this.#shelf.rules(this.chosen);
    this.editor.text = this.#base ?? "";
    byId("undo-reset").hidden = true;
    this.#showMenu();
    this.#listener.chosen();
  }

  /** @param {File} file */
  async open(file) {
    try {
      const { text } = await post("/api/text", { query: { file: file.name }, body: file });
      const game = Shelf.ofFile(file.name);
      if ((this.#shelf.draft(game) ?? text) !== text) {
        if (!confirm(tr(`Replace the ${file.name} that is open here?`, `替换此处已打开的 ${file.name}？`))) return;
        this.#shelf.discard(game);
      }
      dismissNotice();
      this.#shelf.keep(game, text);
      this.choose(game);
    } catch (error) {
      complain(error);
    }
  }

  /** Adds the game of a link, unless it is here already. It never replaces one. @param {string} hash */
  async openLink(hash) {
    const { name, rules } = await gameIn(hash);
    this.choose(this.#shelf.find(rules) ?? this.#shelf.add(name, rules));
  }

  async #showLink() {
    const [field, copy] = [byId("link-text", HTMLInputElement), byId("copy-link")];
    field.value = "";
    copy.textContent = tr("Copy", "复制");
    // Browsers offer no clipboard to a page that is served without HTTPS.
    copy.hidden = !navigator.clipboard;
    copy.onclick = async () => {
      await navigator.clipboard.writeText(field.value).catch(complain);
      copy.textContent = tr("Copied", "已复制");
    };
    field.value = await linkTo(this.name, this.editor.text);
    field.select();
  }

  #showMenu() {
    const { own, builtins, discarded } = this.#shelf.options();
    const group = (/** @type {string} */ label, /** @type {Node[]} */ options) =>
      options.length > 0 && Object.assign(make("optgroup", "", ...options), { label });
    fill(
      this.#menu,
      group(tr("Your games", "你的游戏"), own),
      group(tr("Built in", "内置游戏"), builtins),
      group(tr("Discarded: choose one to bring it back", "已丢弃：选中即可恢复"), discarded),
    ).value = this.chosen;
    const isBuiltin = Boolean(this.#shelf.builtin(this.chosen));
    byId("rename-game").textContent = isBuiltin ? tr("Save as…", "另存为…") : tr("Rename…", "改名…");
    const reset = byId("reset-rules", HTMLButtonElement);
    reset.textContent = isBuiltin ? tr("Reset", "还原") : tr("Delete", "删除");
    reset.disabled = this.#shelf.draft(this.chosen) === undefined;
  }

  #edited() {
    // A tab that slept through another's edit must not wipe that out.
    const kept = this.#shelf.draft(this.chosen);
    if (kept !== undefined && kept !== this.#base) this.#shelf.add(this.name + tr("-other-tab", "-另一标签页"), kept);
    this.#base = this.editor.text;
    this.#shelf.keep(this.chosen, this.#base);
    this.#showMenu();
    this.#listener.edited();
  }

  /** Takes over what another tab has done. */
  #follow() {
    const rules = this.#shelf.rules(this.chosen);
    if (rules === undefined) return this.choose("");
    this.#showMenu();
    if (rules === this.#base) return;
    this.#base = rules;
    this.editor.update(rules);
    this.#listener.edited();
  }

  #rename() {
    const [from, isBuiltin] = [this.chosen, this.#shelf.builtin(this.chosen)];
    const name = prompt(tr("The name of this game:", "这个游戏的名称："), this.name)?.trim();
    if (!name || (name === this.name && !isBuiltin)) return;
    this.chosen = this.#shelf.add(name, this.editor.text);
    this.#shelf.forget(from);
    this.#listener.renamed(from);
    this.choose(this.chosen);
  }

  #discard() {
    this.#shelf.discard(this.chosen);
    this.choose(this.chosen);
    byId("undo-reset").hidden = false;
  }
}
