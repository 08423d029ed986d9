// The planner view: a game and a question about it, answered again after each change.

import { post, Refusal } from "../api.js";
import { byId, complain, segments } from "../dom.js";
import { Memory } from "../storage.js";
import { Games } from "./games.js";
import { OwnPlan } from "./own-plan.js";
import { Search } from "./search.js";
import { SweepForm } from "./sweep.js";

/** @import { Game } from "../api.js" */

const TYPING_PAUSE_MILLISECONDS = 300;

export class PlannerView {
  #games;
  #choice = new Memory("planner", "localStorage", { task: "plan", seconds: "60" });
  #search = new Search(() => this.#solve(true));
  #sweep = new SweepForm(() => this.#solveSoon());
  #plan = new OwnPlan(() => this.#solveSoon());
  #limit = byId("time-limit", HTMLSelectElement);
  #task = this.#choice.now.task;
  #checkTask = segments("task", (task) => this.#ask(task));
  #timer = 0;

  /** @param {Game[]} builtins */
  constructor(builtins) {
    this.#checkTask(this.#task);
    this.#limit.value = this.#choice.now.seconds;
    this.#limit.onchange = () => {
      this.#choice.keep({ seconds: this.#limit.value });
      this.#solve();
    };
    this.#games = new Games(builtins, {
      chosen: () => {
        this.#plan.show(this.#games.chosen);
        this.#search.clear();
        this.#solve();
      },
      edited: () => this.#solveSoon(),
      renamed: (from) => {
        this.#plan.copy(from, this.#games.chosen);
        this.#sweep.copy(from, this.#games.chosen);
      },
    });
    this.#games.choose();
    // A tab that only follows another's typing leaves the processor to that one.
    document.addEventListener("visibilitychange", () => this.#isBehind && this.#solve());
  }

  /** Whether there were changes while the tab was hidden. */
  #isBehind = false;

  /** @param {File} file */
  openFile(file) {
    return this.#games.open(file);
  }

  /** @param {string} hash the fragment of a link that carries rules */
  async openLink(hash) {
    await this.#games.openLink(hash);
    if (this.#task !== "plan") this.#ask("plan");
  }

  /** Checks a plan against the chosen game. @param {string} text */
  openPlan(text) {
    if (this.#plan.replace(text)) this.#ask("check");
  }

  /** @param {string} task */
  #ask(task) {
    this.#task = task;
    this.#checkTask(task);
    this.#choice.keep({ task });
    this.#solve();
  }

  #solveSoon() {
    this.#search.outdate();
    clearTimeout(this.#timer);
    this.#isBehind = document.hidden;
    if (!this.#isBehind) this.#timer = setTimeout(() => this.#solve(), TYPING_PAUSE_MILLISECONDS);
  }

  /**
   * Checks the rules first, so that their mistakes show at once however long the search would be.
   * @param {boolean} afresh even if the same has been asked before
   */
  async #solve(afresh = false) {
    clearTimeout(this.#timer);
    this.#isBehind = false;
    const { editor, chosen, name } = this.#games;
    const [task, rules, signal] = [this.#task, editor.text, this.#search.outdate()];
    byId("sweep-form").hidden = task !== "sweep";
    byId("plan-form").hidden = task !== "check";
    try {
      this.#sweep.offer(chosen, await post("/api/rules", { body: { rules }, signal }));
      editor.mark([]);
    } catch (error) {
      return error instanceof Refusal && error.status === 422 ? editor.mark(error.errors) : complain(error);
    }
    if (task === "check" && !this.#plan.request.plan.trim()) return this.#search.clear();
    const question = { sweep: { vary: this.#sweep.vary }, check: this.#plan.request }[task];
    this.#search.run({ task, name, body: { rules, ...question, time_limit: Number(this.#limit.value) } }, afresh);
  }
}
