/** The form of any action, made from its entry in `/systems`. */

import { TablewireError } from "../client.js";
import { h } from "./dom.js";
import { makeField, readAll, readValid } from "./fields.js";
import { showSeatLink } from "./share.js";
import { messageOf, plainDescription, titled } from "./words.js";

/**
 * @import { Json } from "../client.js"
 * @import { Field, FormContext } from "./fields.js"
 * @import { Session } from "./session.js"
 * @typedef {{action: string, args: Json}} Request
 * @typedef {object} FormSetup
 * @property {Json} [initial] What the fields start with.
 * @property {Json} [fixed] Args that are sent, and not shown.
 * @property {boolean} [clearsPicks] Whether sending it clears the picks.
 * @property {boolean} [correcting] Whether it shows a past action, and not the table as it is now.
 * @property {string} [title]
 * @property {string} [verb] On its button.
 * @property {string} [hint]
 * @property {(now: Json, atFirst: Json) => Request[]} [requests] What to send in place of the action.
 */

const PREVIEW_AFTER_MS = 250;
// These are for programs: a person never types an id.
const NEVER_SHOWN = ["id", "external_id", "prompt"];

/** @type {(schema: Json) => boolean} */
const isPhysicalRoll = (schema) => JSON.stringify(schema).includes('"x-typed"');

export class ActionForm {
  #session;
  #action;
  #fixed;
  #setup;
  #atFirst;
  /** @type {[string, Field][]} */
  #fields = [];
  /** @type {string[]} */
  #preview = [];
  /** @type {string | undefined} The character of an edit. */
  #editing;
  #problem = "";
  #busy = false;
  #edits = 0;

  /**
   * @param {Session} session
   * @param {string} action
   * @param {FormSetup} setup
   */
  constructor(session, action, setup) {
    this.#session = session;
    this.#action = action;
    this.#setup = setup;
    this.#fixed = { ...session.guards(action), ...setup.fixed };
    this.title = setup.title ?? titled(action);
    this.#build(setup.initial ?? {});
    this.#atFirst = setup.correcting ? readValid(this.#fields) : {};
    this.#previewSoon();
  }

  get #info() {
    return this.#session.system.actions[this.#action];
  }

  view = () => {
    const { properties } = this.#info.args;
    /** @param {boolean} typed */
    const views = (typed) =>
      this.#fields
        .filter(([name]) => isPhysicalRoll(properties[name]) === typed)
        .map(([, f]) => f.view());
    const physical = views(true);
    const preview = this.#preview.map((text) => h("p", {}, text));
    return h(
      "form",
      { class: "stack", novalidate: true, onsubmit: this.#submit },
      h("p", { class: "hint" }, this.#setup.hint ?? plainDescription(this.#info.description)),
      h("div", { class: "pairs wide" }, views(false)),
      physical.length > 0 &&
        h(
          "fieldset",
          { class: "physical stack" },
          h("legend", {}, "Physical dice and cards"),
          h("p", { class: "hint" }, "Leave these blank and the server rolls."),
          h("div", { class: "pairs wide" }, physical),
        ),
      h(
        "div",
        { class: "outcome" },
        preview.length > 0 &&
          h("div", { class: "preview", tabindex: 0 }, h("h3", {}, "Preview"), preview),
        h("p", { class: "problem", role: "alert" }, this.#problem),
        h("button", { class: "primary" }, this.#setup.verb ?? this.title),
      ),
    );
  };

  /** @param {Json} initial */
  #build(initial) {
    const session = this.#session;
    const { properties, required } = this.#info.args;
    /** @type {FormContext} */
    const context = {
      get state() {
        return session.state;
      },
      sheet: () => session.state.characters[this.#target()]?.sheet,
      changed: (name) => this.#changed(name),
    };
    this.#editing = initial.target;
    this.#fields = Object.entries(properties)
      .filter(([name, schema]) => this.#shows(name, schema))
      .map(([name, schema]) => {
        const needed = required.includes(name) || (name === "actor" && !session.isGm);
        const current = () => this.#edited()?.[name];
        const setup = { required: needed, initial: initial[name], current };
        return [name, makeField(name, schema, context, { ...setup, unfolded: name === "options" })];
      });
  }

  /** @returns {Json | undefined} What this form edits, as it is now. */
  #edited() {
    const { room, characters } = this.#session.state;
    if (this.#setup.correcting) return undefined;
    if (this.#action === "set_options") return room;
    return this.#action === "edit_character" ? characters[this.#editing ?? ""] : undefined;
  }

  /** @type {(name: string, schema: Json) => boolean} */
  #shows = (name, schema) => {
    const { isGm, state } = this.#session;
    if (name in this.#fixed || NEVER_SHOWN.includes(name)) return false;
    const mayType = state.room.options.typed_rolls !== "gm" || !isPhysicalRoll(schema);
    return isGm || (schema["x-given-by"] !== "gm" && mayType);
  };

  /** @returns {string} */
  #target() {
    try {
      return this.#fixed.target ?? this.#fields.find(([name]) => name === "target")?.[1].read();
    } catch {
      return "";
    }
  }

  /** @param {string} name */
  #changed(name) {
    if (name === "target" && this.#action === "edit_character") {
      this.#editing = this.#target();
      for (const [, field] of this.#fields) field.restart();
    }
    this.#problem = "";
    this.#previewSoon();
    this.#session.redraw();
  }

  /** @returns {Request[]} */
  #requests() {
    const args = readAll(this.#fields);
    const plain = [{ action: this.#action, args: { ...args, ...this.#fixed } }];
    return this.#setup.requests?.(args, this.#atFirst) ?? plain;
  }

  #previewSoon() {
    const edit = ++this.#edits;
    setTimeout(async () => {
      const isLatest = () => edit === this.#edits && this.#session.dialog === this;
      if (!isLatest()) return;
      const preview = await this.#fetchPreview();
      if (isLatest()) this.#preview = preview;
      this.#session.redraw();
    }, PREVIEW_AFTER_MS);
  }

  /** There is no preview for a half-filled form, a roll, or a character seen as a summary. */
  async #fetchPreview() {
    if (!this.#session.table.online) return [];
    try {
      const [{ action, args }] = this.#requests();
      const { events } = await this.#session.table.preview(action, args);
      return events.map(({ text }) => text);
    } catch (error) {
      return error instanceof TablewireError && error.code === "rule" ? [error.message] : [];
    }
  }

  /** @param {SubmitEvent} event */
  #submit = async (event) => {
    event.preventDefault();
    if (this.#busy) return;
    const session = this.#session;
    this.#busy = true;
    this.#edits += 1;
    const restorePicks = this.#setup.clearsPicks ? session.clearPicks() : null;
    try {
      const [{ action, args }] = this.#requests();
      const answer = session.table.act(action, args);
      // Offline, the banner lists it as unsent, and play goes on.
      if (!session.table.online) session.show(null);
      const { result } = await answer;
      if (session.dialog === this) session.show(null);
      if (result.token) showSeatLink(session, result);
    } catch (error) {
      restorePicks?.();
      if (session.dialog !== this && !session.table.closed) session.queueDialog(this);
      [this.#problem, this.#preview] = [messageOf(error), []];
    }
    this.#busy = false;
    session.redraw();
  };
}
