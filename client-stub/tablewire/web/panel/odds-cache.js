/** Asks for the odds that the panel wants to draw, at a pace well within the server's limit. */

import { TablewireError } from "../client.js";

/**
 * @import { Odds, Table } from "../client.js"
 * @typedef {object} Question
 * @property {() => string} key All that the answer depends on, as the table now stands.
 * @property {() => Promise<Odds>} ask
 * @property {number} rank The lowest is asked first.
 */

// A seat's other tabs share its allowance, so this is less than half of it.
const PACE = { msEach: 250, burst: 40, atOnce: 4, forSampled: 10, refusedMs: 3000 };
const MOST_KEPT = 2000;

export class OddsCache {
  #table;
  #redraw;
  /** @type {Map<string, Odds | null>} The one used longest ago comes first. */
  #answers = new Map();
  /** @type {Map<string, Question>} */
  #wanted = new Map();
  /** @type {Set<string>} */
  #asked = new Set();
  /** When the whole burst is to be had again, by `performance.now()`. */
  #fullAt = 0;
  #isDue = false;

  /**
   * @param {Table} table
   * @param {() => void} redraw
   */
  constructor(table, redraw) {
    this.#table = table;
    this.#redraw = redraw;
  }

  /**
   * Give the answer for the table as it is now, or else ask for it and redraw when it comes.
   * @param {Question} question
   * @returns {Odds | null | undefined} Null if the server refuses, and undefined until it answers.
   */
  get(question) {
    const key = question.key();
    const answer = this.#answers.get(key);
    if (answer !== undefined) this.#keep(key, answer);
    else if (this.#table.online && !this.#asked.has(key)) {
      this.#wanted.set(key, question);
      if (!this.#isDue) queueMicrotask(() => this.#askMore());
      this.#isDue = true;
    }
    return answer;
  }

  /** @type {(key: string, answer: Odds | null) => void} */
  #keep(key, answer) {
    this.#answers.delete(key);
    this.#answers.set(key, answer);
    const [oldest] = this.#answers.keys();
    if (this.#answers.size > MOST_KEPT) this.#answers.delete(oldest);
  }

  #askMore() {
    this.#isDue = false;
    for (const [key, question] of [...this.#wanted].sort(([, a], [, b]) => a.rank - b.rank)) {
      if (this.#asked.size >= PACE.atOnce) return;
      const wait = this.#fullAt - performance.now() - PACE.burst * PACE.msEach;
      if (wait > 0) {
        this.#isDue = true;
        setTimeout(() => this.#askMore(), wait);
        return;
      }
      this.#wanted.delete(key);
      if (this.#table.online && question.key() === key) this.#ask(key, question);
    }
  }

  /** @type {(key: string, question: Question) => Promise<void>} */
  async #ask(key, question) {
    this.#asked.add(key);
    this.#spend(1);
    // The answer is for some moment between now and its coming, and must hold for all of them.
    let holds = true;
    const stop = this.#table.on("change", () => {
      holds &&= question.key() === key;
    });
    try {
      const answer = await question.ask();
      if (!answer.exact) this.#spend(PACE.forSampled);
      if (holds) this.#keep(key, answer);
    } catch (error) {
      if (error instanceof TablewireError && error.reason === "odds_rate") {
        this.#fullAt = performance.now() + PACE.burst * PACE.msEach + PACE.refusedMs;
      } else if (holds) this.#keep(key, null);
    }
    stop();
    this.#asked.delete(key);
    this.#redraw();
    if (!this.#isDue) this.#askMore();
  }

  /** @param {number} requests */
  #spend(requests) {
    this.#fullAt = Math.max(this.#fullAt, performance.now()) + requests * PACE.msEach;
  }
}
