// The rules editor: a plain text area with see-through text, over a copy that has colours, numbers and marks.

import { button, byId, fill, make, wording } from "../dom.js";
import { tr } from "../words.js";

/** @import { Mistake } from "../api.js" */

/** Each group is a kind of token. Colours only help the eye; the server does the reading. */
const TOKENS =
  /(?<comment>#.*)|(?<section>^\s*\[[^#]*\])|(?<text>""".*|"(?:[^"\\]|\\.)*"|'[^']*')|(?<number>(?<![\w.-])-?\d[\w.]*)/g;

/** @param {string} line @param {boolean} quoted whether it begins inside a text of several lines */
function coloured(line, quoted) {
  if (quoted) return make("div", "", make("span", "text", line));
  const element = make("div");
  let done = 0;
  for (const { 0: token, index, groups = {} } of line.length < 2000 ? line.matchAll(TOKENS) : []) {
    const kind = Object.keys(groups).find((name) => groups[name]);
    element.append(line.slice(done, index), make("span", kind, token));
    done = index + token.length;
  }
  element.append(line.slice(done));
  return element;
}

export class Editor {
  #input = byId("rules", HTMLTextAreaElement);
  #lines = byId("lines");
  /** What each line was drawn from. @type {string[]} */
  #drawn = [];

  /** @param {() => void} onEdit */
  constructor(onEdit) {
    this.#input.oninput = () => {
      this.#draw();
      onEdit();
    };
  }

  get text() {
    return this.#input.value;
  }

  set text(text) {
    this.update(text);
    byId("editor").scrollTop = 0;
  }

  /** Changes the text without scrolling. @param {string} text */
  update(text) {
    this.#input.value = text;
    this.#draw();
  }

  /** @param {Mistake[]} mistakes */
  mark(mistakes) {
    for (const line of this.#lines.querySelectorAll(".wrong")) line.classList.remove("wrong");
    for (const { line } of mistakes) this.#lines.children[(line ?? 0) - 1]?.classList.add("wrong");
    this.#input.ariaInvalid = String(mistakes.length > 0);
    const entry = (/** @type {Mistake} */ mistake) => {
      const place = mistake.line ? make("b", "line", tr(`line ${mistake.line}`, `第 ${mistake.line} 行`)) : null;
      return button("mistake", () => this.#goTo(mistake), place, wording(mistake));
    };
    fill(byId("mistakes"), ...mistakes.map(entry));
    // The list takes room from the editor, and must not push away the line that is being typed.
    const typed = this.text.slice(0, this.#input.selectionStart).split("\n").length;
    const typing = mistakes.length > 0 && document.activeElement === this.#input;
    if (typing) this.#lines.children[typed - 1]?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Mistake} mistake */
  #goTo({ line, column }) {
    this.#input.focus({ preventScroll: true });
    if (!line) return;
    const lines = this.text.split("\n", line);
    const before = [...(lines.pop() ?? "")].slice(0, (column ?? 1) - 1).join("");
    const offset = [...lines, before].join("\n").length;
    this.#input.setSelectionRange(offset, offset);
    this.#lines.children[line - 1]?.scrollIntoView({ block: "center" });
  }

  /** Draws again only the run of lines that changed, so that typing stays quick in a long file. */
  #draw() {
    let quoted = false;
    const wanted = this.text.split("\n").map((line) => {
      const key = `${Number(quoted)}${line}`;
      quoted = quoted !== (line.split('"""').length % 2 === 0);
      return key;
    });
    const shared = Math.min(wanted.length, this.#drawn.length);
    let [head, tail] = [0, 0];
    while (head < shared && wanted[head] === this.#drawn[head]) head++;
    while (head + tail < shared && wanted.at(-1 - tail) === this.#drawn.at(-1 - tail)) tail++;
    const changed = new Range();
    changed.setStart(this.#lines, head);
    changed.setEnd(this.#lines, this.#drawn.length - tail);
    changed.deleteContents();
    const fresh = new DocumentFragment();
    for (const key of wanted.slice(head, wanted.length - tail)) fresh.append(coloured(key.slice(1), key[0] === "1"));
    changed.insertNode(fresh);
    this.#drawn = wanted;
  }
}
