// Runs the engine, one job at a time, away from the page's own thread.

import { answer, initSync, stop } from "./engine.js";

/** @import { FromWorker, Job, ToWorker } from "./messages.js" */

const POLL_MILLISECONDS = 50;

/** @type {Map<string, File>} */
const files = new Map();
let [number, lease, nextPoll, panic] = [0, "", Infinity, ""];

/** @param {FromWorker} message */
const tell = (message) => postMessage(message);

// src/worker.rs declares these.
Object.assign(globalThis, {
  worker: {
    respond: (/** @type {number} */ status, /** @type {string} */ mediaType) => tell({ number, status, mediaType }),
    // The bytes are a view of the engine's memory, all of which would be sent with them.
    write: (/** @type {Uint8Array} */ bytes) => tell({ number, bytes: bytes.slice() }),
    read(/** @type {string} */ path, /** @type {number} */ most) {
      const file = /** @type {File} */ (files.get(path));
      return file.size > most ? undefined : new Uint8Array(new FileReaderSync().readAsArrayBuffer(file));
    },
    panicked(/** @type {string} */ cause) {
      panic = cause;
    },
  },
});

// A busy worker gets no messages, and shared memory needs headers that many hosts do not send. But it can ask whether
// the address of a blob is still good, and every search keeps looking at the clock.
const now = performance.now.bind(performance);
performance.now = () => {
  const time = now();
  if (time >= nextPoll) {
    const isWanted = holds(lease);
    nextPoll = isWanted ? now() + POLL_MILLISECONDS : Infinity;
    if (!isWanted) stop();
  }
  return time;
};

/** @param {string} address */
function holds(address) {
  const probe = new XMLHttpRequest();
  try {
    probe.open("GET", address, false);
    probe.send();
  } catch {
    return false;
  }
  return probe.status === 200;
}

/** @param {Job} job */
function run(job) {
  [number, lease, nextPoll] = [job.number, job.lease, now() + POLL_MILLISECONDS];
  for (const [path, file] of job.files ?? []) files.set(path, file);
  try {
    answer(number, job.path, JSON.stringify(job.query), job.body);
    tell({ number, done: true });
  } catch (error) {
    tell({ number, crash: panic || String(error) });
  }
}

addEventListener("message", (/** @type {MessageEvent<ToWorker>} */ { data }) => {
  if ("module" in data) initSync(data);
  else run(data);
});
