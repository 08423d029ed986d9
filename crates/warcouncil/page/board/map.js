// The map on the page. The server draws every part of it; this stacks them, and tells which hex is meant.

import { byId, make, markup } from "../dom.js";
import { dyeSprites } from "./sprites.js";
import { Viewport } from "./viewport.js";

/** @import { Finding, Hex, Scene } from "./types.js" */
/** @typedef {"heat" | "moves" | "units" | "figures" | "arrows" | "cursor"} Slot */

/** From bottom to top. @type {Slot[]} */
const SLOTS = ["heat", "moves", "units", "figures", "arrows", "cursor"];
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
  viewport = new Viewport(this.#frame, this.#content);
  /** The hex that the mouse or the keyboard is on. @type {Hex | null} */
  cursor = null;
  /** The terrain has an SVG of its own, so that a change of arrows does not paint it again. */
  #ground = make("div");
  #above = document.createElementNS(SVG, "svg");
  #slots = new Map(SLOTS.map((slot) => [slot, this.#above.appendChild(document.createElementNS(SVG, "g"))]));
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
    this.#content.append(this.#ground, this.#above);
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
    const identity = `${scene.name} ${scene.side} ${this.#above.getAttribute("viewBox")}`;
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
    const tile = this.#above.querySelector(`.tile[data-x="${hex[0]}"][data-y="${hex[1]}"]`);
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
    const svg = markup(this.#ground, scene.svg.map).firstElementChild;
    for (const { name, value } of svg?.attributes ?? []) this.#above.setAttribute(name, value);
    this.#above.setAttribute("class", "above");
    this.#above.ariaHidden = "true";
    this.#terrains = takeTitles(this.#ground);
    const hexes = /** @type {NodeListOf<SVGGElement>} */ (this.#ground.querySelectorAll(".hex"));
    this.#hexes = new Map([...hexes].map((hex) => [String(hexOf(hex)), hex]));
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
    const { width, height } = this.#above.viewBox.baseVal;
    this.viewport.frame({ width, height }, wanted);
  }

  /**
   * The centre of a hex, from the corner of the picture.
   * @param {Hex} hex
   */
  #place(hex) {
    const { e = 0, f = 0 } = this.#hexes.get(String(hex))?.transform.baseVal[0]?.matrix ?? {};
    const { x, y } = this.#above.viewBox.baseVal;
    return { x: e - x, y: f - y };
  }
}
