/**
 * What the parts of one panel share: the table, its game, and what the person has picked.
 *
 * @import { Ack, Character, Json, Prompt, Table, View } from "../client.js"
 * @import { Child } from "./dom.js"
 * @import { Kit } from "./kit.js"
 * @typedef {{description: string, permission: string, targeting: boolean, args: Json}} ActionInfo
 * @typedef {object} System A game's entry in `/systems`.
 * @property {string} title
 * @property {Json} options
 * @property {Json} sheet
 * @property {string[]} statuses
 * @property {Record<string, ActionInfo>} actions
 * @property {string | null} drawing
 * @typedef {object} Button An action that deserves a button.
 * @property {string} action
 * @property {string} [label]
 * @property {Json} [args] What this button means, such as sleeping and not training.
 * @property {(who: Character, state: View) => unknown} [when] Whether it can work for this target,
 *   or for this actor if it has no target. `who` may be a summary, with no sheet.
 * @property {boolean} [asks] Open its form, though nothing more is required.
 * @property {(session: Session) => unknown} [opens] The panel's own: a dialog in place of the form.
 * @typedef {object} Drawing What a game's own module may export. docs/table-page.md explains each.
 * @property {(sheet: Json, kit: Kit, who: Character, clock: View["clock"]) => Child} [draw]
 * @property {(string | Button)[]} [characterButtons]
 * @property {(clock: View["clock"]) => string[]} [tableButtons]
 * @property {(sheet: Json, who: Character, clock: View["clock"]) => Need | null} [attention]
 * @property {(prompt: Prompt) => {label: string, args: Json}[] | undefined} [answers]
 * @property {(who: Character) => boolean} [canAct]
 * @property {(prompt: Prompt, who: Character) => Stakes | undefined} [stakes]
 * @property {(clock: View["clock"]) => boolean} [needsClock]
 * @property {(owned: boolean) => Json} [newSheet]
 * @property {(sheet: Json) => string} [brief]
 * @property {string[]} [mainFields]
 * @property {Json} [revival]
 * @property {string[]} [conditions]
 * @property {(item: Json) => string} [describeItem]
 * @property {(text: string) => string} [readCards]
 * @property {(value: number) => string} [showInitiative]
 * @property {Record<string, import("./room-questions.js").Question>} [roomQuestions]
 * @typedef {{choices: {label: string, args: Json}[], expected?: string[], opensAt?: number}} Stakes
 * @typedef {{text: string, minutes: number}} Need Why someone needs attention, and how soon.
 * @typedef {{title: string, view: () => Child, wide?: boolean, onClose?: () => void}} Dialog
 * @typedef {{action: string, args: Json}} Request
 */

import { TablewireError } from "../client.js";
import { Outbox } from "./outbox.js";
import { Picks } from "./picks.js";
import { actionInWords, messageOf, plainRefusal } from "./words.js";

const WIDTHS = { twoColumns: 832, allTools: 1200 };
const NO_TURNS = { order: [], current: null, acted: {} };

export class Session {
  /** The panel's own, in pixels. */
  width = 0;
  /** @type {"own" | "table" | "log" | "library"} */
  pane = "table";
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
    this.outbox = new Outbox(this);
    this.picks = new Picks(redraw);
    if (!this.isGm && !this.isWatcher) this.pane = "own";
  }

  get state() {
    return this.table.state;
  }

  /** Whether there is no room for the details and the log beside the list. */
  get narrow() {
    return this.width < WIDTHS.twoColumns;
  }

  /** Whether there is room for the GM's tools, which are otherwise in the menu. */
  get showsTools() {
    return this.isGm && this.width >= WIDTHS.allTools;
  }

  get isGm() {
    return this.table.seat.role === "gm";
  }

  get mayTypeRolls() {
    return this.isGm || this.state.room.options.typed_rolls !== "gm";
  }

  get isWatcher() {
    return !this.table.seat.id;
  }

  /** The ids of this seat's own characters. */
  get own() {
    const { characters } = this.state;
    return Object.keys(characters).filter((id) => this.owns(characters[id]));
  }

  /** The picked characters that remain. */
  get picked() {
    return [...this.picks.ids].filter((id) => id in this.state.characters);
  }

  /** Whom an action is for. A player with one living character need not pick it. */
  get chosen() {
    if (this.picks.ids.size || this.isGm) return this.picked;
    const living = this.own.filter((id) => this.state.characters[id].health_word !== "dead");
    const own = living.length ? living : this.own;
    return own.length === 1 ? own : [];
  }

  /** Whether all the picked characters have since been removed or hidden. */
  get lostPicks() {
    return this.picks.ids.size > 0 && !this.picked.length;
  }

  /** A plug-in's own `next_turn` is not the core's, and then nobody takes turns. */
  get hasTurns() {
    return Boolean(this.argsOf("next_turn").current?.["x-guards-turn"]);
  }

  /** @returns {{order: string[], current: string | null, acted: Record<string, number>}} */
  get turns() {
    return (this.hasTurns && /** @type {Json} */ (this.state).turns) || NO_TURNS;
  }

  /** @returns {{templates: Record<string, Json>, encounters: Record<string, Json>}} */
  get library() {
    return /** @type {Json} */ (this.state).library ?? { templates: {}, encounters: {} };
  }

  /** The round as people count it. */
  get round() {
    const { clock } = this.state;
    return clock.combat_round || clock.round;
  }

  /**
   * @param {string} action
   * @returns {Json} The schema of each of its args; none if the game lacks it.
   */
  argsOf(action) {
    return this.system.actions[action]?.args.properties ?? {};
  }

  /** @param {Session["pane"]} pane */
  open(pane) {
    // A pick that is out of sight must not take what is meant for someone else.
    if (pane === "own" || pane === "library") this.picks.clear();
    this.pane = pane;
    this.redraw();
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
    const guards = Object.entries(this.argsOf(action)).flatMap(([name, field]) => {
      if (field["x-guards-turn"]) return [[name, this.turns.current]];
      return field["x-guards"] ? [[name, this.state.clock[field["x-guards"]]]] : [];
    });
    return Object.fromEntries(guards);
  }

  /**
   * An action in a few words, such as "Damage 3 (Ada)".
   * @param {Request} request
   */
  describe(request) {
    return actionInWords(request, this.drawing, (id) => this.nameOf(id));
  }

  /**
   * Send an action. Every part of the panel does so through here.
   * @param {string} action
   * @param {Json} args
   * @param {() => void} [onWait] Called if it goes to wait in the outbox.
   * @returns {Promise<Ack>}
   */
  act(action, args, onWait) {
    this.problems = [];
    return this.outbox.send({ action, args }, onWait);
  }

  /**
   * Send an action, and show its refusal if there is one.
   * @param {string} action
   * @param {Json} args
   * @returns {Promise<Ack | null>}
   */
  send(action, args) {
    // By the time of the answer, its characters may have gone.
    const what = this.describe({ action, args });
    return this.act(action, args).catch((error) => this.report(error, what));
  }

  /** @param {unknown} error A refusal names ids, args and actions as a program would. */
  explain(error) {
    if (!(error instanceof TablewireError)) return messageOf(error);
    if (error.code === "unknown_character") return "Someone it names is no longer at the table.";
    return plainRefusal(error, this.system);
  }

  /**
   * @param {unknown} error
   * @param {string} [what] The action that was refused, in words.
   */
  report(error, what) {
    const why = this.explain(error);
    const text = what ? `${what} did not land: ${why}` : why;
    if (error !== this.table.closed) this.problems.push({ text });
    this.redraw();
    return null;
  }

  /**
   * Say why something cannot be sent, in place of earlier refusals.
   * @param {string} text
   */
  refuse(text) {
    this.problems = [];
    return this.report(text);
  }

  /** @param {Dialog | null} dialog */
  show(dialog) {
    this.dialog?.onClose?.();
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
