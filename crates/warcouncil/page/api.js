// Talks to the server. docs/page.md describes the routes.

import { request } from "./host.js";
import { tr } from "./words.js";

/** @typedef {{ message: string, line?: number | null, column?: number | null, hints?: string[] }} Mistake */
/** @typedef {{ name: string, title: string, rules: string }} Game */
/** @typedef {{ version: string, lang: string, most_bytes: number, position: string | null, games: Game[] }} Start */
/** @typedef {{ query?: Record<string, string>, body?: Blob | object, signal?: AbortSignal }} Parts */

/** Why the server gave no answer. */
export class Refusal extends Error {
  /** Whether the connection failed. */
  isLoss = false;

  /** @param {Mistake[]} errors @param {number} status 0 if the server never said */
  constructor(errors, status = 0) {
    super(errors.map((error) => error.message).join("\n"));
    this.errors = errors;
    this.status = status;
  }
}

/** Lets a newer request call off the one before it. */
export class Latest {
  #controller = new AbortController();

  next() {
    this.#controller.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }
}

/** @param {unknown} error */
export const wasCalledOff = (error) => error instanceof DOMException && error.name === "AbortError";

let lang = "";
let mostBytes = Infinity;

/** @param {string} wanted a language, or "" to leave it to the server @returns {Promise<Start>} */
export async function start(wanted) {
  lang = wanted;
  const answer = await get("/api/start");
  lang = answer.lang;
  mostBytes = answer.most_bytes;
  return answer;
}

/** Tells `back` when a server that did not answer does so again. */
export const connection = new EventTarget();
const RETRY_MILLISECONDS = 1000;
let isWaiting = false;

async function waitForServer() {
  if (isWaiting) return;
  isWaiting = true;
  do await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
  while (!(await request("/api/start").catch(() => null))?.ok);
  isWaiting = false;
  connection.dispatchEvent(new Event("back"));
}

/**
 * Words the failure of a connection.
 * @param {unknown} [error]
 * @returns {never}
 */
function lost(error) {
  if (wasCalledOff(error)) throw error;
  waitForServer();
  const hints = [tr("Start `warcouncil serve` again.", "请重新运行 `warcouncil serve`。")];
  const refusal = new Refusal([{ message: tr("The server does not answer.", "服务器没有响应。"), hints }]);
  throw Object.assign(refusal, { isLoss: true });
}

/** @param {string} method @param {string} path @param {Parts} parts */
async function send(method, path, { query, body, signal }) {
  if (body instanceof File && body.size > mostBytes) {
    const most = `${mostBytes / 2 ** 20} MiB`;
    const message = tr(`${body.name} is larger than the limit of ${most}`, `${body.name} 超过了 ${most} 的上限`);
    throw new Refusal([{ message }]);
  }
  const url = `${path}?${new URLSearchParams({ ...query, lang })}`;
  const content = body instanceof Blob ? await bytesOf(body) : JSON.stringify(body);
  return accepted(await request(url, { method, signal, body: content }).catch(lost));
}

/** The response, unless it is a refusal. @param {Response} response */
export async function accepted(response) {
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ errors: [{ message: response.statusText }] }));
  throw new Refusal(refusal.errors, response.status);
}

/** @param {Blob} file */
function bytesOf(file) {
  return file.arrayBuffer().catch(() => {
    throw new Refusal([{ message: tr("That is not a file that can be read.", "无法读取该文件。") }]);
  });
}

/** @param {string} path */
export const get = async (path) => (await send("GET", path, {})).json().catch(lost);

/** @param {string} path @param {Parts} parts */
export async function post(path, parts = {}) {
  const response = await send("POST", path, parts);
  return response.status === 204 ? null : response.json().catch(lost);
}

/**
 * Posts, and yields each line of JSON as it comes. The caller leaves when it has the last.
 * @param {string} path @param {Parts} parts
 */
export async function* lines(path, parts) {
  const { body } = await send("POST", path, parts);
  const reader = (body ?? lost()).pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  while (true) {
    const { value = lost() } = await reader.read().catch(lost);
    const whole = (rest + value).split("\n");
    rest = whole.pop() ?? "";
    for (const line of whole) {
      parts.signal?.throwIfAborted();
      yield JSON.parse(line);
    }
  }
}
