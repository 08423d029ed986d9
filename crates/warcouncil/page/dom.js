// Builds elements. Every string becomes a text node, except in `markup`.

import { connection, Refusal, wasCalledOff } from "./api.js";

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * The element of index.html with this id.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id @param {new () => T} [kind]
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`no #${id} of that kind`);
  return /** @type {T} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {Child[]} children
 */
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  return fill(element, ...children);
}

/**
 * Replaces an element's children, leaving out the empty ones.
 * @template {Element} T
 * @param {T} element @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
  return element;
}

/** @param {string} className @param {() => unknown} action @param {Child[]} children */
export function button(className, action, ...children) {
  return Object.assign(make("button", className, ...children), { type: "button", onclick: action });
}

/**
 * Puts in a picture or a table that the server drew, and in which it has escaped all names.
 * @template {Element} T
 * @param {T} element @param {string} drawn
 */
export function markup(element, drawn) {
  element.innerHTML = drawn;
  return element;
}

/**
 * Wires up a group of radio buttons, and returns a function that checks one without calling `onChoice`.
 * @param {string} id @param {(value: string) => void} onChoice
 */
export function segments(id, onChoice) {
  const inputs = [...byId(id).querySelectorAll("input")];
  for (const input of inputs) input.onchange = () => onChoice(input.value);
  return (/** @type {string | null} */ value) => {
    for (const input of inputs) input.checked = input.value === value;
  };
}

/** @param {import("./api.js").Mistake} mistake */
export function wording({ message, hints = [] }) {
  return make("span", "", message, ...hints.map((hint) => make("small", "", hint)));
}

/**
 * Shows what went wrong across the top of the page.
 * @param {unknown} error
 */
export function complain(error) {
  if (wasCalledOff(error)) return;
  if (!(error instanceof Refusal)) reportError(error);
  const mistakes = error instanceof Refusal ? error.errors : [{ message: String(error) }];
  const lines = mistakes.map((one) => make("p", "", one.line ? make("b", "line", `${one.line}`) : null, wording(one)));
  byId("notice").hidden = false;
  byId("notice").classList.toggle("loss", error instanceof Refusal && error.isLoss);
  fill(byId("notice-text"), ...lines);
}

connection.addEventListener("back", () => byId("notice").matches(".loss") && dismissNotice());

export function dismissNotice() {
  byId("notice").hidden = true;
}

/** @param {(file: File) => void} onFile */
export function chooseFile(onFile) {
  const input = byId("file", HTMLInputElement);
  input.value = "";
  input.onchange = () => input.files?.[0] && onFile(input.files[0]);
  input.click();
}

/** @param {string} name @param {string} text */
export function download(name, text) {
  // Without the mark, spreadsheets take UTF-8 for the system's old encoding.
  const url = URL.createObjectURL(new Blob([name.endsWith(".csv") ? "\ufeff" : "", text]));
  Object.assign(make("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
