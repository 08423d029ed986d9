// The map on the page. The server draws every part of it; this stacks them, and tells which hex is meant.

import { byId, make, markup } from "../dom.js";
import { Ruler } from "./rulers.js";
import { dyeSprites } from "./sprites.js";
import { Viewport } from "./viewport.js";

/** @import { Finding, Hex, Scene } from "./types.js" */
/** @typedef {"heat" | "moves" | "units" | "figures" | "arrows" | "cursor"} Slot */

/**
 * From bottom to top. Each sheet is an SVG of its own, so that pointing at a hex paints only the last again.
 * @type {Slot[][]}
 */
const SHEETS = [
  ["heat", "moves", "units", "figures"],
  ["arrows", "cursor"],
];
const SURROUNDINGS = 320;
const SVG = "http://www.w3.org/2000/svg";

/** @param {Hex | null | undefined} a @param {Hex | null | undefined} b */
export const same = (a, b) => String(a) === String(b);

/** @param {Element} element @returns {Hex} */
const hexOf = (element) => [Number(element.getAttribute("data-x")), Number(element.getAttribute("data-y"))];

/**
 * Takes away the titles, whose tooltips would cover the arrows, and returns them by hex.
 * @param {Element} part
 */
function takeTitles(part) {
  const titles = new Map();
  for (const title of part.querySelectorAll("title")) {
    if (title.parentElement) titles.set(String(hexOf(title.parentElement)), title.textContent);
    title.remove();
  }
  return /** @type {Map<string, string>} */ (titles);
}

export class HexMap {
  #frame = byId("map");
  #content = this.#frame.appendChild(make("div"));
  #columns = new Ruler(this.#frame, "left");
  #rows = new Ruler(this.#frame, "top");
  viewport = new Viewport(this.#frame, this.#content, ({ x, y }, scale) => {
    this.#columns.draw(x, scale, this.#frame.clientWidth);
    this.#rows.draw(y, scale, this.#frame.clientHeight);
  });
  /** The hex that the mouse or the keyboard is on. @type {Hex | null} */
  cursor = null;
  #ground = this.#content.appendChild(make("div"));
  /** @type {Map<Slot, SVGGElement>} */
  #slots = new Map();
  #sheets = SHEETS.map((slots) => {
    const sheet = this.#content.appendChild(document.createElementNS(SVG, "svg"));
    for (const slot of slots) this.#slots.set(slot, sheet.appendChild(document.createElementNS(SVG, "g")));
    return sheet;
  });
  #box = new DOMRect();
  #drawn = "";
  #identity = "";
  /** @type {Map<string, SVGGElement>} */
  #hexes = new Map();
  #terrains = new Map();
  #unitTitles = new Map();

  /**
   * @param {{ point: (hex: Hex | null) => void, choose: (hex: Hex, by: string) => void, back: () => void }} on
   */
  constructor(on) {
    const meant = (/** @type {Event} */ { target }) => {
      const element = target instanceof Element && target.closest(".hex, .unit");
      return element ? hexOf(element) : null;
    };
    let pointerType = "mouse";
    this.#frame.addEventListener("pointerdown", (event) => {
      pointerType = event.pointerType;
    });
    this.#frame.addEventListener("pointermove", (event) => {
      if (event.pointerType === "touch" || this.viewport.dragging || same(meant(event), this.cursor)) return;
      on.point(meant(event));
    });
    this.#frame.addEventListener("pointerleave", (event) => event.pointerType === "touch" || on.point(null));
    this.#frame.addEventListener("click", (event) => {
      // The second half of a double click would take back the first. A finger's second tap means more.
      if (event.detail > 1 && pointerType !== "touch") return;
      const hex = meant(event);
      if (!this.viewport.dragged) hex ? on.choose(hex, pointerType) : on.back();
    });
    this.#frame.addEventListener("contextmenu", (event) => {
      event.preventDefault();
      on.back();
    });
    byId("zoom-in").onclick = () => this.viewport.zoom(1.3);
    byId("zoom-out").onclick = () => this.viewport.zoom(1 / 1.3);
    byId("zoom-fit").onclick = () => this.viewport.frame();
  }

  /** @param {Scene} scene */
  showScene(scene) {
    if (scene.svg.map !== this.#drawn) this.#showGround(scene);
    const units = this.#put("units", scene.svg.units);
    this.#unitTitles = takeTitles(units);
    dyeSprites(units);
    this.#put("moves", scene.svg.moves);
    markup(byId("legend"), scene.svg.legend);
    // Another turn of the same game stays where the reader has put it.
    const identity = `${scene.name} ${scene.side} ${this.#box.width} ${this.#box.height}`;
    if (identity !== this.#identity) this.#frameOn(scene);
    this.#identity = identity;
  }

  /** @param {Finding | null} finding @param {boolean} alone whether the rest of the terrain fades */
  showFinding(finding, alone = false) {
    this.#ground.classList.toggle("faded", alone);
    this.#put("heat", finding?.svg.heat ?? "");
    this.#put("figures", finding?.svg.figures ?? "");
    this.showArrows(finding?.svg.arrows ?? "");
    markup(byId("scale"), finding?.svg.scale ?? "");
  }

  /** @param {Finding} finding whose figures are on the scale of those shown */
  addFigures(finding) {
    this.#slots.get("figures")?.insertAdjacentHTML("beforeend", finding.svg.figures);
  }

  /** @param {string} arrows */
  showArrows(arrows) {
    this.#put("arrows", arrows);
  }

  /** @param {Hex | null} hex */
  showCursor(hex) {
    this.cursor = hex;
    const outline = this.#hexes.get(String(hex))?.cloneNode(true);
    const slot = this.#put("cursor", "");
    if (!(outline instanceof SVGGElement)) return;
    outline.replaceChildren(...[...outline.children].slice(0, 1));
    outline.setAttribute("class", "cursor");
    slot.append(outline);
  }

  /** @param {Hex} hex */
  has(hex) {
    return this.#hexes.has(String(hex));
  }

  /**
   * A hex in words: its place and terrain, the unit on it, and its figure.
   * @param {Hex} hex @param {string} figureName @param {string} unit
   */
  describe(hex, figureName, unit) {
    const tile = this.#slots.get("heat")?.querySelector(`.tile[data-x="${hex[0]}"][data-y="${hex[1]}"]`);
    const figure = tile && `${figureName} ${tile.getAttribute("data-figure")}${unit}`;
    return [this.#terrains.get(String(hex)), this.#unitTitles.get(String(hex)), figure].filter(Boolean).join(" · ");
  }

  /** @param {Hex} hex @param {boolean} surroundings whether the hexes within a unit's reach should show too */
  reveal(hex, surroundings = false) {
    this.viewport.reveal(this.#place(hex), surroundings ? SURROUNDINGS : undefined);
  }

  focus() {
    this.#frame.focus({ preventScroll: true });
  }

  /** @param {Slot} slot @param {string} drawn */
  #put(slot, drawn) {
    return markup(/** @type {SVGGElement} */ (this.#slots.get(slot)), drawn);
  }

  /** @param {Scene} scene */
  #showGround(scene) {
    this.#drawn = scene.svg.map;
    const svg = markup(this.#ground, scene.svg.map).querySelector("svg");
    this.#box = DOMRect.fromRect(svg?.viewBox.baseVal);
    for (const sheet of this.#sheets) {
      for (const { name, value } of svg?.attributes ?? []) sheet.setAttribute(name, value);
      sheet.setAttribute("class", "sheet");
      sheet.ariaHidden = "true";
    }
    this.#terrains = takeTitles(this.#ground);
    const hexes = /** @type {NodeListOf<SVGGElement>} */ (this.#ground.querySelectorAll(".hex"));
    this.#hexes = new Map([...hexes].map((hex) => [String(hexOf(hex)), hex]));
    const all = [...hexes].map(hexOf);
    this.#columns.marks = all.filter(([, y]) => y === 1).map((hex) => ({ text: `${hex[0]}`, at: this.#place(hex).x }));
    this.#rows.marks = all.filter(([x]) => x === 1).map((hex) => ({ text: `${hex[1]}`, at: this.#place(hex).y }));
  }

  /**
   * Shows the whole map, or on a large one, our units and the enemies nearest to them.
   * @param {Scene} scene
   */
  #frameOn(scene) {
    const places = (/** @type {string} */ camp) =>
      scene.units.filter((unit) => unit.camp === camp).map((unit) => this.#place(unit.at));
    const [own, enemies] = [places("own"), places("enemy")];
    const byGap = (/** @type {typeof own} */ some, /** @type {typeof own} */ others) =>
      some.map((at) => ({ ...at, gap: Math.min(1e9, ...others.map(({ x, y }) => Math.hypot(x - at.x, y - at.y))) }));
    const wanted = [...byGap(own, enemies), ...byGap(enemies, own)].sort((a, b) => a.gap - b.gap);
    this.viewport.frame(this.#box, wanted);
  }

  /**
   * The centre of a hex, from the corner of the picture.
   * @param {Hex} hex
   */
  #place(hex) {
    const { e = 0, f = 0 } = this.#hexes.get(String(hex))?.transform.baseVal[0]?.matrix ?? {};
    return { x: e - this.#box.x, y: f - this.#box.y };
  }
}
