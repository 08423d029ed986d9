// A worker with its queue of requests. Its answers look like those of a server.

import { tr } from "./words.js";

/** @import { FromWorker, Job } from "./messages.js" */
/**
 * @typedef {{ job: Job, settle: (response: Response) => void, fail: (error: unknown) => void,
 *   body?: ReadableStreamDefaultController<Uint8Array> }} Pending
 */

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;
let lastNumber = 0;

/** Not `compileStreaming`, which fails on a host that does not know the media type. */
async function compile() {
  // The engine chooses the page's language, so nothing else shows until it has come.
  const waiting = document.getElementById("loading");
  waiting?.replaceChildren("Loading… 正在加载…");
  try {
    const response = await fetch(new URL("engine_bg.wasm", import.meta.url));
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return await WebAssembly.compile(await response.arrayBuffer());
  } finally {
    waiting?.remove();
  }
}

export class Lane {
  /** The first is running. @type {Pending[]} */
  #queue = [];
  /** @type {Promise<Worker> | undefined} */
  #worker;
  /** What a new worker must be told first: the folders that have been chosen. @type {Omit<Job, "lease">[]} */
  #history = [];

  /**
   * @param {Omit<Job, "number" | "lease">} request @param {AbortSignal | null} [signal]
   * @returns {Promise<Response>}
   */
  send(request, signal) {
    return new Promise((settle, fail) => {
      signal?.throwIfAborted();
      const job = { ...request, number: ++lastNumber, lease: URL.createObjectURL(new Blob()) };
      const pending = { job, settle, fail };
      signal?.addEventListener("abort", () => this.#abort(pending, signal.reason));
      if (this.#queue.push(pending) === 1) this.#runFirst();
    });
  }

  /** Has a search end with the best that it has. @param {number} number */
  stop(number) {
    const running = this.#queue.find(({ job }) => job.number === number);
    if (running) URL.revokeObjectURL(running.job.lease);
  }

  /** @param {Pending} pending @param {unknown} reason */
  #abort(pending, reason) {
    const place = this.#queue.indexOf(pending);
    if (place < 0) return;
    URL.revokeObjectURL(pending.job.lease);
    pending.fail(reason);
    pending.body?.error(reason);
    pending.body = undefined;
    if (place > 0) this.#queue.splice(place, 1);
  }

  async #runFirst() {
    const job = this.#queue[0]?.job;
    if (!job) return;
    this.#worker ??= this.#start();
    try {
      (await this.#worker).postMessage(job);
    } catch (error) {
      compiled = undefined;
      this.#fail(
        tr(
          `Cannot load engine_bg.wasm (${error}). Reload the page.`,
          `无法加载 engine_bg.wasm（${error}）。请刷新页面。`,
        ),
      );
    }
  }

  async #start() {
    compiled ??= compile();
    const module = await compiled;
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => this.#hear(data);
    worker.onerror = ({ message }) => this.#crash(message ?? "worker.js");
    worker.postMessage({ module });
    for (const job of this.#history) worker.postMessage({ ...job, lease: "" });
    return worker;
  }

  /** @param {FromWorker} message */
  #hear(message) {
    const [running] = this.#queue;
    if (running?.job.number !== message.number) return;
    if ("status" in message) {
      const { status, mediaType } = message;
      const body = new ReadableStream({
        start(controller) {
          running.body = controller;
        },
        cancel() {
          running.body = undefined;
        },
      });
      if (running.job.files && status === 200) this.#history.push(running.job);
      running.settle(new Response(body, { status, headers: { "content-type": mediaType } }));
    } else if ("bytes" in message) running.body?.enqueue(message.bytes);
    else if ("crash" in message) this.#crash(message.crash);
    else this.#finish();
  }

  /** An engine that has trapped cannot be trusted, so the next job gets a new one. @param {string} cause */
  #crash(cause) {
    // Rust traps with no panic when it gets no more memory. Browsers word a full stack in two ways.
    const isFull = /^RuntimeError: unreachable|call stack size|too much recursion/i.test(cause);
    const advice = tr(
      "The browser ran out of memory for this. Try something smaller, or the warcouncil program.",
      "浏览器内存不足。请缩小规模，或改用 warcouncil 程序。",
    );
    this.#fail(isFull ? advice : tr(`The engine failed: ${cause}`, `引擎出错：${cause}`));
  }

  /** Drops the worker, and refuses the job that is running. @param {string} message */
  #fail(message) {
    this.#worker?.then((worker) => worker.terminate(), Boolean);
    this.#worker = undefined;
    const [refusal, [running]] = [{ errors: [{ message }] }, this.#queue];
    running?.settle(Response.json(refusal, { status: 500 }));
    running?.body?.enqueue(new TextEncoder().encode(`${JSON.stringify(refusal)}\n`));
    this.#finish();
  }

  #finish() {
    const ended = this.#queue.shift();
    ended?.body?.close();
    if (ended) URL.revokeObjectURL(ended.job.lease);
    this.#runFirst();
  }
}
