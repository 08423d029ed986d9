// What the page remembers. A browser may refuse to keep anything, and the page works all the same.

/** @template {object} T */
export class Memory {
  #key;
  #lifetime;

  /**
   * @param {string} name
   * @param {"localStorage" | "sessionStorage"} lifetime for good, or as long as this tab
   * @param {T} defaults
   */
  constructor(name, lifetime, defaults) {
    this.#key = `warcouncil.${name}`;
    this.#lifetime = lifetime;
    this.now = defaults;
    this.#recall();
  }

  /**
   * Takes in what other tabs have kept, then changes some values. Says whether the browser has kept them.
   * @param {Partial<T>} changes
   */
  keep(changes) {
    this.#recall();
    this.now = { ...this.now, ...changes };
    try {
      window[this.#lifetime].setItem(this.#key, JSON.stringify(this.now));
      this.#behind = false;
    } catch {
      this.#behind = true;
    }
    return !this.#behind;
  }

  /** Whether the browser's copy lacks some changes. */
  #behind = false;

  #recall() {
    try {
      if (!this.#behind) this.now = { ...this.now, ...JSON.parse(window[this.#lifetime].getItem(this.#key) ?? "{}") };
    } catch {
      // What is in memory stands.
    }
  }
}
