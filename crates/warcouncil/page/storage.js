// What the page remembers. A browser may refuse to keep anything, and the page works all the same.

/** @template {object} T */
export class Memory {
  #key;
  #lifetime;
  #defaults;

  /**
   * @param {string} name
   * @param {"localStorage" | "sessionStorage"} lifetime for good, or as long as this tab
   * @param {T} defaults
   */
  constructor(name, lifetime, defaults) {
    this.#key = `warcouncil.${name}`;
    this.#lifetime = lifetime;
    this.#defaults = defaults;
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

  /** Takes in what other tabs have kept. */
  refresh() {
    this.#recall();
    return this.now;
  }

  /** Whether the browser's copy lacks some changes. */
  #behind = false;

  #recall() {
    try {
      // A value that another tab has removed must not come back from this one's memory.
      const kept = !this.#behind && window[this.#lifetime].getItem(this.#key);
      if (kept) this.now = { ...this.#defaults, ...JSON.parse(kept) };
    } catch {
      // What is in memory stands.
    }
  }
}
