/** The characters that the next action is for. */

/** @typedef {"halved" | "doubled"} Share */

export class Picks {
  /** @type {Set<string>} In the order of picking. */
  ids = new Set();
  /** @type {Map<string, Share>} */
  shares = new Map();
  /** @type {string | null} The one last picked. It outlasts the pick, so that a hit can be seen. */
  last = null;
  /** Counts the person's own changes. */
  changes = 0;
  /** Whether the pick is what a refusal gave back. */
  #leftOver = false;
  #redraw;

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.#redraw = redraw;
  }

  /** @param {string[]} ids */
  only(ids) {
    this.ids = new Set();
    this.shares = new Map();
    this.add(ids);
  }

  /** @param {string[]} ids */
  add(ids) {
    for (const id of ids) this.ids.add(id);
    this.last = ids.at(-1) ?? this.last;
    this.#changed();
  }

  /** @param {string} id */
  toggle(id) {
    if (this.ids.delete(id)) {
      this.shares.delete(id);
      this.last = [...this.ids].at(-1) ?? id;
      this.#changed();
    } else if (this.#leftOver && this.ids.size === 1) this.only([id]);
    else this.add([id]);
  }

  /** @type {(id: string, share: Share) => void} */
  toggleShare = (id, share) => {
    if (this.shares.get(id) === share) this.shares.delete(id);
    else this.shares.set(id, share);
    this.#redraw();
  };

  clear() {
    this.only([]);
  }

  /**
   * Clear the picks as an action is sent, so that the next one cannot hit the same ones again.
   * @returns {() => boolean} Gives them back after a refusal, unless the person has moved on.
   */
  take() {
    const { ids, shares } = this;
    this.clear();
    const { changes } = this;
    return () => {
      if (changes !== this.changes) return false;
      Object.assign(this, { ids, shares });
      this.#leftOver = true;
      this.#redraw();
      return true;
    };
  }

  #changed() {
    this.changes += 1;
    this.#leftOver = false;
    this.#redraw();
  }
}
