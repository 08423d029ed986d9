// The numbers of the map's columns and rows. They stay at the edges of the frame, since plans are given in them.

import { fill, make } from "../dom.js";

/** @typedef {{ text: string, at: number }} Mark `at` is measured from the corner of the picture */

const LEAST_GAP = 18;

export class Ruler {
  #element;
  #edge;
  /** @type {Mark[]} */
  marks = [];

  /** @param {HTMLElement} frame @param {"left" | "top"} edge from which its marks are measured */
  constructor(frame, edge) {
    this.#element = frame.appendChild(make("p", `ruler from-${edge}`));
    this.#element.ariaHidden = "true";
    this.#edge = edge;
  }

  /** @param {number} offset of the picture in the frame @param {number} scale @param {number} length of the frame */
  draw(offset, scale, length) {
    const gap = scale * ((this.marks[1]?.at ?? Infinity) - (this.marks[0]?.at ?? 0));
    const every = Math.max(1, Math.ceil(LEAST_GAP / gap));
    const label = (/** @type {Mark} */ { text, at }, /** @type {number} */ index) => {
      const place = offset + at * scale;
      if (index % every !== 0 || place < LEAST_GAP || place > length) return null;
      const element = make("span", "", text);
      element.style[this.#edge] = `${place}px`;
      return element;
    };
    fill(this.#element, ...this.marks.map(label));
  }
}
