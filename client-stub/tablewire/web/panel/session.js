/**
 * What the parts of one panel share: the table, its game, and what the person has picked.
 *
 * @import { Ack, Character, Json, Table, View } from "../client.js"
 * @import { Child } from "./dom.js"
 * @import { Kit } from "./kit.js"
 * @typedef {{description: string, permission: string, targeting: boolean, args: Json}} ActionInfo
 * @typedef {object} System A game's entry in `/systems`.
 * @property {string} title
 * @property {Json} options
 * @property {Record<string, ActionInfo>} actions
 * @property {string | null} drawing
 * @typedef {object} Drawing What a game's own module may export.
 * @property {(sheet: Json, kit: Kit, who: Character, clock: View["clock"]) => Child} [draw]
 * @property {string[]} [characterButtons] The actions that deserve a button.
 * @property {(clock: View["clock"]) => string[]} [tableButtons] The same, for the GM's toolbar.
 * @typedef {{title: string, view: () => Child}} Dialog
 */

import { messageOf } from "./words.js";

export class Session {
  /** @type {Set<string>} In the order of picking. */
  picked = new Set();
  /** @type {Dialog | null} */
  dialog = null;
  /** @type {{text: string}[]} Refusals, until they are dismissed or the next action is sent. */
  problems = [];
  /** @type {Dialog[]} */
  #waiting = [];
  /** @type {(() => void)[]} */
  #onDialogsClosed = [];

  /**
   * @param {Table} table
   * @param {System} system
   * @param {Drawing} drawing
   * @param {() => void} redraw
   */
  constructor(table, system, drawing, redraw) {
    this.table = table;
    this.system = system;
    this.drawing = drawing;
    this.redraw = redraw;
  }

  get state() {
    return this.table.state;
  }

  get isGm() {
    return this.table.seat.role === "gm";
  }

  get isWatcher() {
    return !this.table.seat.id;
  }

  /** The ids of this seat's own characters. */
  get own() {
    const { characters } = this.state;
    return Object.keys(characters).filter((id) => this.owns(characters[id]));
  }

  /** The picked characters that remain. A player with one character need not pick it. */
  get chosen() {
    if (!this.picked.size && !this.isGm && this.own.length === 1) return this.own;
    return [...this.picked].filter((id) => id in this.state.characters);
  }

  /** Whether all the picked characters have since been removed or hidden. */
  get lostPicks() {
    return this.picked.size > 0 && !this.chosen.length;
  }

  /**
   * Clear the picks as an action is sent, so that the next one cannot hit the same ones again.
   * @returns {() => void} Restores the picks after a refusal, unless there are new ones.
   */
  clearPicks() {
    const cleared = this.picked;
    this.picked = new Set();
    this.redraw();
    return () => {
      if (!this.picked.size) this.picked = cleared;
      this.redraw();
    };
  }

  /** @param {Character} who */
  owns(who) {
    return !this.isWatcher && who.owner === this.table.seat.id;
  }

  /** @param {string} action */
  may(action) {
    const info = this.system.actions[action];
    return Boolean(info) && !this.isWatcher && (this.isGm || info.permission !== "gm");
  }

  /** @param {string} id */
  nameOf(id) {
    return this.state.characters[id]?.name ?? "someone who has left";
  }

  /**
   * The args that guard against doing a thing twice, from the clock as it is now.
   * @param {string} action
   * @returns {Json}
   */
  guards(action) {
    const fields = Object.entries(this.system.actions[action].args.properties);
    const guarding = fields.filter(([, field]) => field["x-guards"]);
    return Object.fromEntries(guarding.map(([name, f]) => [name, this.state.clock[f["x-guards"]]]));
  }

  /**
   * Send an action, and show its refusal if there is one.
   * @param {string} action
   * @param {Json} args
   * @returns {Promise<Ack | null>}
   */
  send(action, args) {
    this.problems = [];
    return this.table.act(action, args).catch((error) => this.report(error));
  }

  /** @param {unknown} error */
  report(error) {
    if (error !== this.table.closed) this.problems.push({ text: messageOf(error) });
    this.redraw();
    return null;
  }

  /** @param {Dialog | null} dialog */
  show(dialog) {
    this.dialog = dialog ?? this.#waiting.shift() ?? null;
    if (!this.dialog) for (const resolve of this.#onDialogsClosed.splice(0)) resolve();
    this.redraw();
  }

  /** @param {Dialog} dialog Closed only if it is still the one that shows. */
  close(dialog) {
    if (this.dialog === dialog) this.show(null);
  }

  /** @returns {Promise<void>} */
  dialogsClosed() {
    return new Promise((resolve) =>
      this.dialog ? this.#onDialogsClosed.push(resolve) : resolve(),
    );
  }

  /**
   * Show a dialog once the open one closes, so that it replaces no half-filled form.
   * @param {Dialog} dialog
   */
  queueDialog(dialog) {
    if (this.dialog) this.#waiting.push(dialog);
    else this.show(dialog);
  }
}
