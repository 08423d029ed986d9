// Runs one search at a time, and shows its progress and its result.

import { Latest, lines, post, Refusal } from "../api.js";
import { button, byId, complain, download, fill, make, markup, wording } from "../dom.js";
import { tr } from "../words.js";

/** @import { Mistake } from "../api.js" */
/** @import { SearchResult } from "../answers.js" */
/** @typedef {{ task: string, name: string, body: object }} Job */

/** @param {SearchResult} result @param {Job} job */
function report(result, { task, name }) {
  const badge = { optimal: "✓", infeasible: "✕", stopped: "?" }[result.status];
  const time = result.seconds < 1 ? `${Math.ceil(result.seconds * 1000)} ms` : `${result.seconds.toFixed(1)} s`;
  const save = (/** @type {[string, string | null]} */ [kind, text]) =>
    text && button("", () => download(`${name}-${task}.${kind}`, text), kind.toUpperCase());
  const [first, ...charts] = result.pictures.map(({ title, svg }) =>
    make("figure", "", make("h3", "", title), markup(make("div"), svg)),
  );
  const title = task === "plan" ? tr("Orders", "指令") : tr("Variants", "各个变体");
  const table = result.html && Object.assign(markup(make("div", "scroller"), result.html), { tabIndex: 0 });
  return [
    make("h2", "", make("span", `badge ${result.status}`, badge), make("span", "headline", result.headline)),
    ...result.summary.map((line) => make("p", "", line)),
    make(
      "div",
      "actions",
      make("span", "aside", tr(`${time} · Download`, `用时 ${time} · 下载`)),
      ...Object.entries(result.files).map(save),
    ),
    first,
    table && make("h3", "", title),
    table,
    make("div", "charts", ...charts),
  ];
}

/**
 * Where a plan's table is too wide, brings the orders forward, since they matter most.
 * @param {Element | null} scroller
 */
function leadWithOrders(scroller) {
  if (!scroller || scroller.scrollWidth <= scroller.clientWidth) return;
  for (const row of scroller.querySelectorAll("tr")) row.cells[0]?.after(row.querySelector(":not(.number)") ?? "");
}

export class Search {
  #latest = new Latest();
  #result = byId("result");
  #button = byId("run", HTMLButtonElement);
  /** Stops the running search, if one is. @type {(() => void) | null} */
  #stop = null;

  /** @param {() => void} again */
  constructor(again) {
    this.#button.onclick = () => (this.#stop ?? again)();
  }

  /** The room for pictures. */
  get width() {
    const { paddingLeft, paddingRight } = getComputedStyle(this.#result);
    return Math.max(0, Math.floor(this.#result.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight)));
  }

  clear() {
    fill(this.#result);
  }

  /** Ends any search, and shows that the result is no longer that of the rules. */
  outdate() {
    this.#running(null);
    this.#result.inert = true;
    return this.#latest.next();
  }

  /** @param {Job} job */
  async run(job) {
    const signal = this.outdate();
    this.#running(() => this.outdate());
    this.#progress(tr("Searching…", "正在搜索…"), null);
    // The clock runs until the search has something of its own to tell.
    const started = Date.now();
    const clock = setInterval(() => {
      const seconds = Math.round((Date.now() - started) / 1000);
      this.#progress(tr(`Searching… ${seconds} s`, `正在搜索… ${seconds} 秒`), null);
    }, 1000);
    try {
      for await (const line of lines(`/api/${job.task}`, { body: job.body, signal })) {
        if (line.errors) return this.#refuse(line.errors);
        if (line.search) this.#running(() => post(`/api/searches/${line.search}/stop`).catch(complain));
        if (line.result) return this.#show(line.result, job);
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
    fill(this.#result, ...mistakes.map((mistake) => make("p", "warning", wording(mistake)))).inert = false;
    byId("announcement").textContent = this.#result.textContent;
  }

  /** @param {SearchResult} result @param {Job} job */
  #show(result, job) {
    fill(this.#result, ...report(result, job)).inert = false;
    if (job.task === "plan") leadWithOrders(this.#result.querySelector(".scroller"));
    byId("announcement").textContent = result.headline;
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
