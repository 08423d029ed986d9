// Pans and zooms one large element inside a frame, by mouse, wheel and fingers.

/** @typedef {{ x: number, y: number }} Point */

const LARGEST_SCALE = 3;
/** Below this scale the figures on the hexes cannot be read. */
const READABLE = 0.72;
const LARGEST_FIT = 1.6;
/** A press that wanders less than this many pixels is still a click. */
const SLOP = 6;
const EDGE = 60;
const REST_MILLISECONDS = 200;

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * The middle of a box that takes in each point, in turn, for which there is still room.
 * @param {Point[]} points @param {{ width: number, height: number }} room
 */
function middleOfMost(points, room) {
  let [low = { x: 0, y: 0 }] = points;
  let high = low;
  for (const { x, y } of points) {
    const lower = { x: Math.min(low.x, x), y: Math.min(low.y, y) };
    const higher = { x: Math.max(high.x, x), y: Math.max(high.y, y) };
    const fits = higher.x - lower.x < room.width - 2 * EDGE && higher.y - lower.y < room.height - 2 * EDGE;
    if (fits) [low, high] = [lower, higher];
  }
  return { x: (low.x + high.x) / 2, y: (low.y + high.y) / 2 };
}

export class Viewport {
  #frame;
  #content;
  #onMove;
  #size = { width: 1, height: 1 };
  /** The point of the content that is in the middle of the frame. */
  #centre = { x: 0, y: 0 };
  #scale = 1;
  /** The scale at which the content last came to rest. */
  #restScale = 1;
  /** @type {Map<number, Point>} */
  #fingers = new Map();
  #travelled = 0;
  #restTimer = 0;
  /** How to frame the content again when the frame changes size, until the reader moves it. @type {(() => void) | null} */
  #framing = null;

  /**
   * @param {HTMLElement} frame @param {HTMLElement} content
   * @param {(corner: Point, scale: number) => void} onMove hears where the content lies in the frame
   */
  constructor(frame, content, onMove) {
    this.#onMove = onMove;
    this.#frame = frame;
    this.#content = content;
    frame.addEventListener("pointerdown", (event) => this.#press(event));
    addEventListener("pointermove", (event) => this.#drag(event));
    addEventListener("pointerup", (event) => this.#release(event));
    addEventListener("pointercancel", (event) => this.#release(event));
    frame.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    new ResizeObserver(() => (this.#framing ? this.#framing() : this.#apply())).observe(frame);
  }

  /** Whether the last press became a drag, so that its click means nothing. */
  get dragged() {
    return this.#travelled > SLOP;
  }

  get dragging() {
    return this.dragged && this.#fingers.size > 0;
  }

  /**
   * Shows content whole, or where that would be too small to read, as many of the `wanted` points as fit.
   * @param {{ width: number, height: number }} size @param {Point[]} wanted the most wanted first
   */
  frame(size = this.#size, wanted = []) {
    this.#size = size;
    this.#framing = () => {
      this.#scale = Math.max(this.#wholeScale(), wanted.length > 0 ? READABLE : 0);
      const room = this.#room();
      const { x, y } = middleOfMost(wanted, room);
      const along = (/** @type {number} */ middle, /** @type {number} */ length, /** @type {number} */ room) =>
        length <= room ? length / 2 : clamp(middle, room / 2, length - room / 2);
      this.#centre = { x: along(x, size.width, room.width), y: along(y, size.height, room.height) };
      this.#apply();
    };
    this.#framing();
  }

  /** @param {number} factor @param {Point} around in pixels from the middle of the frame */
  zoom(factor, around = { x: 0, y: 0 }) {
    const scale = clamp(this.#scale * factor, Math.min(this.#wholeScale(), 0.5), LARGEST_SCALE);
    const shift = 1 / this.#scale - 1 / scale;
    this.#scale = scale;
    this.#shift(around.x * shift, around.y * shift);
  }

  /**
   * Pans as little as brings a point of the content into view, with `margin` around it where the content has that.
   * @param {Point} point @param {number} margin
   */
  reveal(point, margin = EDGE) {
    const room = this.#room();
    const shift = (/** @type {"x" | "y"} */ axis, /** @type {"width" | "height"} */ side) => {
      const [half, around] = [room[side] / 2, Math.min(margin, room[side] / 2)];
      const [low, high] = [Math.max(point[axis] - around, 0), Math.min(point[axis] + around, this.#size[side])];
      return clamp(this.#centre[axis], high - half, low + half) - this.#centre[axis];
    };
    const [x, y] = [shift("x", "width"), shift("y", "height")];
    if (Math.hypot(x, y) > 1) this.#shift(x, y);
  }

  #wholeScale() {
    const { clientWidth, clientHeight } = this.#frame;
    return clamp(Math.min(clientWidth / this.#size.width, clientHeight / this.#size.height), 0.01, LARGEST_FIT);
  }

  /** How much of the content fits in the frame. */
  #room() {
    return { width: this.#frame.clientWidth / this.#scale, height: this.#frame.clientHeight / this.#scale };
  }

  /** @param {number} x @param {number} y */
  #shift(x, y) {
    const { width, height } = this.#size;
    this.#framing = null;
    this.#content.classList.add("moving");
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(() => this.#rest(), REST_MILLISECONDS);
    this.#centre = { x: clamp(this.#centre.x + x, 0, width), y: clamp(this.#centre.y + y, 0, height) };
    this.#apply();
  }

  #rest() {
    this.#content.classList.remove("moving");
    this.#apply();
  }

  #apply() {
    if (!this.#content.classList.contains("moving")) this.#restScale = this.#scale;
    const x = this.#frame.clientWidth / 2 - this.#centre.x * this.#scale;
    const y = this.#frame.clientHeight / 2 - this.#centre.y * this.#scale;
    this.#onMove({ x, y }, this.#scale);
    // Chromium lays out all SVG text again for each new `scale`, but not for a zoom by the homogeneous coordinate.
    const [scale, w] = [this.#restScale, this.#restScale / this.#scale];
    this.#content.style.transform =
      w === 1
        ? `translate(${x}px, ${y}px) scale(${scale})`
        : `matrix3d(${scale}, 0, 0, 0, 0, ${scale}, 0, 0, 0, 0, 1, 0, ${x * w}, ${y * w}, 0, ${w})`;
  }

  /** @param {MouseEvent} event */
  #fromMiddle({ clientX, clientY }) {
    const { left, top, width, height } = this.#frame.getBoundingClientRect();
    return { x: clientX - left - width / 2, y: clientY - top - height / 2 };
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button === 2) return;
    if (this.#fingers.size === 0) this.#travelled = 0;
    this.#fingers.set(event.pointerId, this.#fromMiddle(event));
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const before = this.#fingers.get(event.pointerId);
    if (!before) return;
    const now = this.#fromMiddle(event);
    const other = [...this.#fingers.values()].find((finger) => finger !== before);
    this.#fingers.set(event.pointerId, now);
    this.#travelled += Math.hypot(now.x - before.x, now.y - before.y);
    if (!this.dragged) return;
    if (other) {
      const gap = (/** @type {Point} */ finger) => Math.max(Math.hypot(finger.x - other.x, finger.y - other.y), 1);
      this.zoom(gap(now) / gap(before), other);
    } else {
      this.#shift((before.x - now.x) / this.#scale, (before.y - now.y) / this.#scale);
    }
  }

  /** @param {PointerEvent} event */
  #release(event) {
    this.#fingers.delete(event.pointerId);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a touchpad comes as small steps of the wheel with Ctrl held.
    this.zoom(Math.exp(-clamp(pixels * (event.ctrlKey ? 6 : 1), -150, 150) / 600), this.#fromMiddle(event));
  }
}
