// The planner view: the games and the reader's edits of them, solved again after each change.

import { post, Refusal } from "../api.js";
import { byId, chooseFile, complain, dismissNotice, download, fill, segments } from "../dom.js";
import { Memory } from "../storage.js";
import { tr } from "../words.js";
import { Editor } from "./editor.js";
import { Search } from "./search.js";
import { SweepForm } from "./sweep.js";

/** @import { Game } from "../api.js" */

const TYPING_PAUSE_MILLISECONDS = 300;
/** Sets the names of opened files apart from those of the built-in games. */
const FILE = "file:";

export class PlannerView {
  #games;
  #choice = new Memory("planner", "localStorage", { game: "", task: "plan", seconds: "60" });
  /** The rules that differ from a built-in game's, by the name of the game or the file. */
  #drafts = new Memory("rules", "localStorage", /** @type {Record<string, string | undefined>} */ ({}));
  #editor = new Editor(() => this.#edited());
  #search = new Search(() => this.#solve());
  #sweep = new SweepForm(() => this.#solveSoon());
  #menu = byId("game", HTMLSelectElement);
  #limit = byId("time-limit", HTMLSelectElement);
  #game = "";
  #task = this.#choice.now.task;
  #timer = 0;

  /** @param {Game[]} games */
  constructor(games) {
    this.#games = games;
    const checkTask = segments("task", (task) => {
      this.#task = task;
      this.#choice.keep({ task });
      this.#solve();
    });
    checkTask(this.#task);
    this.#limit.value = this.#choice.now.seconds;
    this.#limit.onchange = () => {
      this.#choice.keep({ seconds: this.#limit.value });
      this.#solve();
    };
    this.#menu.onchange = () => this.#load(this.#menu.value);
    byId("choose-rules").onclick = () => chooseFile((file) => this.openFile(file));
    byId("save-rules").onclick = () => download(`${this.#name}.toml`, this.#editor.text);
    byId("reset-rules").onclick = () => this.#reset();
    this.#load(this.#choice.now.game);
  }

  /** @param {File} file */
  async openFile(file) {
    try {
      const { text } = await post("/api/text", { query: { file: file.name }, body: file });
      const earlier = this.#drafts.now[FILE + file.name] ?? text;
      const question = tr(`Replace the ${file.name} that is open here?`, `替换此处已打开的 ${file.name}？`);
      if (earlier !== text && !confirm(question)) return;
      dismissNotice();
      this.#keep(FILE + file.name, text);
      this.#load(FILE + file.name);
    } catch (error) {
      complain(error);
    }
  }

  get #builtin() {
    return this.#games.find((game) => game.name === this.#game);
  }

  /** The stem of the names of downloads. */
  get #name() {
    return this.#game.replace(FILE, "").replace(/\.toml$/i, "");
  }

  /** @param {string} wanted */
  #load(wanted) {
    const files = Object.keys(this.#drafts.now).filter((name) => name.startsWith(FILE) && this.#has(name));
    const options = [
      ...this.#games.map((game) => new Option(`${game.name}: ${game.title}`, game.name)),
      ...files.map((name) => new Option(name.replace(FILE, ""), name)),
    ];
    fill(this.#menu, ...options).selectedIndex = Math.max(0, options.map(({ value }) => value).indexOf(wanted));
    this.#game = this.#menu.value;
    this.#choice.keep({ game: this.#game });
    this.#editor.text = this.#drafts.now[this.#game] ?? this.#builtin?.rules ?? "";
    this.#showReset();
    this.#search.clear();
    this.#solve();
  }

  /** @param {string} game */
  #has(game) {
    return this.#drafts.now[game] !== undefined;
  }

  /** @param {string} game @param {string | undefined} rules */
  #keep(game, rules) {
    if (this.#drafts.keep({ [game]: rules })) return;
    const message = tr(
      "This browser will not keep your edits. Download the rules before you leave.",
      "浏览器无法保存你的修改。离开前请下载规则。",
    );
    complain(new Refusal([{ message }]));
  }

  #showReset() {
    const reset = byId("reset-rules", HTMLButtonElement);
    reset.textContent = this.#builtin ? tr("Reset", "还原") : tr("Close", "关闭");
    reset.disabled = !this.#has(this.#game);
  }

  #reset() {
    if (!confirm(tr("Discard your edits of these rules?", "放弃对这些规则的修改？"))) return;
    this.#keep(this.#game, undefined);
    this.#load(this.#game);
  }

  #edited() {
    const { text } = this.#editor;
    this.#keep(this.#game, text === this.#builtin?.rules ? undefined : text);
    this.#showReset();
    this.#solveSoon();
  }

  #solveSoon() {
    this.#search.outdate();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#solve(), TYPING_PAUSE_MILLISECONDS);
  }

  /** Checks the rules first, so that their mistakes show at once however long the search would be. */
  async #solve() {
    clearTimeout(this.#timer);
    const [task, rules, signal] = [this.#task, this.#editor.text, this.#search.outdate()];
    byId("sweep-form").hidden = task !== "sweep";
    try {
      this.#sweep.offer(this.#game, (await post("/api/rules", { body: { rules }, signal })).numbers);
      this.#editor.mark([]);
    } catch (error) {
      return error instanceof Refusal && error.status === 422 ? this.#editor.mark(error.errors) : complain(error);
    }
    const vary = task === "sweep" ? this.#sweep.vary : [];
    const body = { rules, vary, time_limit: Number(this.#limit.value), width: this.#search.width || undefined };
    this.#search.run({ task, name: this.#name, body });
  }
}
