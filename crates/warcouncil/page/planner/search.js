// Runs one search at a time, and shows its progress and its result.

import { Latest, lines, post, Refusal } from "../api.js";
import { byId, complain, fill, make, wording } from "../dom.js";
import { tr } from "../words.js";
import { showPictures, showResult } from "./result.js";

/** @import { Mistake } from "../api.js" */
/** @import { SearchResult } from "../answers.js" */
/** @import { Job } from "./result.js" */
/** @typedef {{ job: Job, result: SearchResult, search: number, width: number }} Answer */

/** A press this soon after the last is the second half of a double click, and the button may have changed under it. */
const DOUBLE_CLICK_MILLISECONDS = 700;
const RESIZING_PAUSE_MILLISECONDS = 150;

export class Search {
  #latest = new Latest();
  #result = byId("result");
  #button = byId("run", HTMLButtonElement);
  /** Stops the running search, if one is. @type {(() => void) | null} */
  #stop = null;
  /** The last answer to each task, so that a look at another costs no search. @type {Map<string, Answer>} */
  #answers = new Map();
  /** @type {Answer | undefined} */
  #shown;

  /** @param {() => void} again */
  constructor(again) {
    let [stopped, timer] = [-Infinity, 0];
    this.#button.onclick = ({ detail, timeStamp }) => {
      if (detail > 1 || timeStamp - stopped < DOUBLE_CLICK_MILLISECONDS) return;
      if (this.#stop) stopped = timeStamp;
      (this.#stop ?? again)();
    };
    new ResizeObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(() => this.#redraw(), RESIZING_PAUSE_MILLISECONDS);
    }).observe(this.#result);
  }

  /** The room for pictures. */
  get #width() {
    const { paddingLeft, paddingRight } = getComputedStyle(this.#result);
    // `clientWidth` may be rounded up, and two charts that are half a pixel too wide no longer fit abreast.
    return Math.max(0, Math.floor(this.#result.clientWidth - 1 - parseFloat(paddingLeft) - parseFloat(paddingRight)));
  }

  clear() {
    this.#shown = undefined;
    fill(this.#result);
  }

  /** Ends any search, and shows that the result is no longer that of the rules. */
  outdate() {
    this.#running(null);
    this.#result.inert = true;
    return this.#latest.next();
  }

  /** @param {Job} job @param {boolean} afresh even if it is the job that was last answered */
  async run(job, afresh) {
    const [signal, known, width] = [this.outdate(), this.#answers.get(job.task), this.#width];
    if (known && !afresh && JSON.stringify(known.job) === JSON.stringify(job)) return this.#show(known);
    this.#running(() => this.outdate());
    this.#progress(tr("Searching…", "正在搜索…"), null);
    // The clock runs until the search has something of its own to tell.
    const started = Date.now();
    const clock = setInterval(() => {
      const seconds = Math.round((Date.now() - started) / 1000);
      this.#progress(tr(`Searching… ${seconds} s`, `正在搜索… ${seconds} 秒`), null);
    }, 1000);
    try {
      let search = 0;
      for await (const line of lines(`/api/${job.task}`, {
        body: { ...job.body, width: width || undefined },
        signal,
      })) {
        search = line.search ?? search;
        if (line.errors) return this.#refuse(line.errors);
        if (line.search) this.#running(() => post(`/api/searches/${line.search}/stop`).catch(complain));
        if (line.result) return this.#show({ job, result: line.result, search, width });
        if (!line.progress) continue;
        clearInterval(clock);
        this.#progress(line.progress, line.done);
      }
    } catch (error) {
      if (error instanceof Refusal && error.status === 422 && !signal.aborted) this.#refuse(error.errors);
      else complain(error);
    } finally {
      clearInterval(clock);
      if (!signal.aborted) this.#running(null);
    }
  }

  /** @param {Mistake[]} mistakes */
  #refuse(mistakes) {
    const place = (/** @type {Mistake} */ { line }) =>
      line ? make("b", "line", tr(`line ${line} `, `第 ${line} 行 `)) : null;
    this.#shown = undefined;
    fill(this.#result, ...mistakes.map((one) => make("p", "warning", place(one), wording(one)))).inert = false;
    byId("announcement").textContent = this.#result.textContent;
  }

  /** @param {Answer} answer */
  #show(answer) {
    this.#answers.set(answer.job.task, answer);
    this.#shown = answer;
    showResult(this.#result, answer.result, answer.job);
    this.#result.inert = false;
    byId("announcement").textContent = answer.result.headline;
    this.#redraw();
  }

  /** Has the pictures drawn for the room that there is now. If the server has forgotten them, the old ones stay. */
  async #redraw() {
    const [answer, width] = [this.#shown, this.#width];
    if (!answer || !width || width === answer.width) return;
    const drawn = await post(`/api/searches/${answer.search}/pictures`, { body: { width } }).catch(() => null);
    if (!drawn || drawn.headline !== answer.result.headline || width !== this.#width) return;
    answer.width = width;
    answer.result.pictures = drawn.pictures;
    if (answer === this.#shown) showPictures(this.#result, drawn.pictures);
  }

  /** @param {(() => void) | null} stop */
  #running(stop) {
    this.#stop = stop;
    this.#button.textContent = stop ? tr("Stop", "停止") : tr("Solve again", "重新求解");
    byId("progress").hidden = !stop;
  }

  /** @param {string} text @param {number | null} done */
  #progress(text, done) {
    byId("progress-text").textContent = text;
    if (done === null) byId("progress-bar").removeAttribute("value");
    else byId("progress-bar", HTMLProgressElement).value = done;
  }
}
