/**
 * The actions that have had no answer yet: sending them, and what the person needs to be told.
 *
 * @import { Ack, Recovered, Table, Waiting } from "../client.js"
 * @import { Request, Session } from "./session.js"
 */

import { randomKey, TablewireError } from "../client.js";
import { showSeatLink } from "./share.js";

// Most answers come sooner than this, and "Sending…" would only flicker.
const SLOW_MS = 700;
// An action that took this long to land may have been given up for lost, and typed again.
const LATE_MS = { toLand: 3000, toRepeat: 5000 };
const NEWS_MS = 15_000;

/** @type {WeakMap<Table, number>} How many of its `recovered` any panel has told of. */
const told = new WeakMap();

export class Outbox {
  /** @type {string[]} The actions of an earlier visit that have just landed, in words. */
  landed = [];
  #session;
  /** @type {{key: string, at: number} | null} */
  #lastLate = null;
  /** @type {Map<string, string>} Each waiting action in words, while its characters were there. */
  #words = new Map();
  /** @type {any} */
  #timer;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** @returns {Waiting[]} Those that have waited for long enough to be worth showing. */
  get waiting() {
    const { outbox, online } = this.#session.table;
    return outbox.filter(({ held, since }) => !online || held || ageOf(since) >= SLOW_MS);
  }

  /**
   * A repeat of an action that is slow to land waits until the person confirms it.
   * @param {Request} request
   * @param {() => void} [onWait] Called if it will not be answered at once.
   * @returns {Promise<Ack>} It never settles if the person cancels, since that is no refusal.
   */
  send({ action, args }, onWait) {
    const { table } = this.#session;
    const [key, since, id] = [keyOf({ action, args }), Date.now(), randomKey()];
    const hasJustLanded =
      this.#lastLate?.key === key && ageOf(this.#lastLate.at) < LATE_MS.toRepeat;
    const hold = hasJustLanded || this.waiting.some((other) => keyOf(other) === key);
    if (hasJustLanded) this.#lastLate = null;
    const answer = table.act(action, args, { id, hold, keep: true });
    let wait = onWait;
    const check = () => {
      if (!table.outbox.some((each) => each.id === id && (each.held || !table.online))) return;
      const call = wait;
      wait = undefined;
      call?.();
    };
    const stop = table.on("change", check);
    check();
    return answer.finally(stop).then(
      (ack) => {
        if (!hold && ageOf(since) >= LATE_MS.toLand) this.#lastLate = { key, at: Date.now() };
        return ack;
      },
      (error) => (isCancelled(error) ? new Promise(() => {}) : Promise.reject(error)),
    );
  }

  /**
   * An unconfirmed repeat goes with the action that it repeats.
   * @param {Waiting} waiting
   * @returns {boolean} False if it has left already.
   */
  cancel(waiting) {
    const { table } = this.#session;
    if (!table.cancel(waiting.id)) return false;
    const alike = table.outbox.filter((other) => keyOf(other) === keyOf(waiting));
    if (waiting.held !== "asked" && alike.every(({ held }) => held === "asked")) {
      for (const { id } of alike) table.cancel(id);
    }
    return true;
  }

  /** @returns {() => void} Stops watching the table. */
  watch() {
    const stop = this.#session.table.on("change", () => this.#onChange());
    this.#onChange();
    return () => {
      stop();
      clearTimeout(this.#timer);
    };
  }

  #onChange() {
    const { table, redraw } = this.#session;
    for (const outcome of table.recovered.slice(told.get(table))) this.#tell(outcome);
    told.set(table, table.recovered.length);
    this.#words = new Map(table.outbox.map((each) => [each.id, this.#inWords(each)]));
    clearTimeout(this.#timer);
    const young = table.outbox.find(({ since }) => ageOf(since) < SLOW_MS);
    if (young) this.#timer = setTimeout(() => this.#onChange(), SLOW_MS - ageOf(young.since));
    redraw();
  }

  /** @param {Waiting | Recovered} each */
  #inWords(each) {
    return this.#words.get(each.id) ?? this.#session.describe(each);
  }

  /** @param {Recovered} outcome */
  #tell(outcome) {
    const { action, ack, error } = outcome;
    const session = this.#session;
    const what = this.#inWords(outcome);
    if (!ack) return isCancelled(error) || session.report(error, what);
    if (["add_seat", "reset_seat"].includes(action)) return showSeatLink(session, ack.result);
    this.landed.push(what);
    setTimeout(() => {
      this.landed.shift();
      session.redraw();
    }, NEWS_MS);
  }
}

/** @param {number} time The device's clock may have been put back since. */
const ageOf = (time) => Math.abs(Date.now() - time);

/** @param {Request} request The same characters may have been picked in another order. */
const keyOf = ({ action, args }) =>
  JSON.stringify([action, { ...args, targets: args.targets && [...args.targets].sort() }]);

/** @param {unknown} error */
const isCancelled = (error) => error instanceof TablewireError && error.code === "cancelled";
