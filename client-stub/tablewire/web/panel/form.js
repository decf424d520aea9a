/** The form of any action, made from its entry in `/systems`. */

import { TablewireError } from "../client.js";
import { h } from "./dom.js";
import { makeFields, readAll, readValid } from "./fields.js";
import { recall, remember } from "./memory.js";
import { oddsOfRolling } from "./odds.js";
import { sentence } from "./sentence.js";
import { showSeatLink } from "./share.js";
import { plainDescription, titled } from "./words.js";

/**
 * @import { Json } from "../client.js"
 * @import { Child } from "./dom.js"
 * @import { Field, FormContext } from "./fields.js"
 * @import { Request, Session } from "./session.js"
 * @typedef {{label: string, args: Json}} Offer More args that go well with those typed. It starts
 *   ticked, and what is typed wins.
 * @typedef {object} FormSetup
 * @property {Json} [initial] What the fields start with.
 * @property {Json} [fixed] Args that are sent, and not shown.
 * @property {string[]} [hides] Args that are neither.
 * @property {Json} [schemas] For some args, keywords in place of those in `/systems`.
 * @property {(peek: (name: string) => any) => Json} [suggests] What the fields hold until typed in.
 * @property {(peek: (name: string) => any) => Json | undefined} [edits] What it edits, as it is now.
 * @property {(args: Json) => Offer[]} [offers]
 * @property {() => Child} [notice] Shown first.
 * @property {boolean} [clearsPicks] Whether sending it clears the picks.
 * @property {boolean} [correcting] Whether it shows a past action, and not the table as it is now.
 * @property {string[]} [first] The args that come before the others.
 * @property {string} [title]
 * @property {string} [verb] On its button.
 * @property {string} [hint]
 * @property {(now: Json, atFirst: Json) => Request[]} [requests] What to send in place of the action.
 * @property {() => void} [onSent]
 */

const PREVIEW_AFTER_MS = 250;
const MOST_PREVIEWS = 8;
const MOST_NARROW_FIELDS = 5;
// These are for programs: a person never types an id.
const NEVER_SHOWN = ["id", "external_id", "prompt"];
// Another value in one of these changes what the other fields should start with.
const LEADING = ["actor", "target", "owner", "claimable"];

/** @type {(schema: Json, keyword: string) => boolean} */
const mentions = (schema, keyword) => JSON.stringify(schema).includes(`"${keyword}"`);
/** @param {Json} schema */
export const isPhysicalRoll = (schema) => !schema.items?.properties && mentions(schema, "x-typed");

export class ActionForm {
  #session;
  #action;
  #setup;
  #fixed;
  #atFirst;
  /** @type {[string, Field][]} */
  #fields = [];
  /** @type {Set<string>} The labels of the offers that were unticked. */
  #declined = new Set();
  /** @type {Set<string>} */
  #peeking = new Set();
  /** @type {string[]} */
  #preview = [];
  /** @type {Request[]} What the form would send, once it is known to need a roll. */
  #rolling = [];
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
    this.#build();
    this.wide = !session.narrow && this.#fields.length > MOST_NARROW_FIELDS;
    this.#atFirst = setup.correcting ? readValid(this.#fields) : {};
    this.#previewSoon();
  }

  get #info() {
    return this.#session.system.actions[this.#action];
  }

  get hasFields() {
    return this.#fields.length > 0;
  }

  /** A defender's roll, say, is not a player's to give while the form names another's character. */
  get #allowedFields() {
    const { isGm, own } = this.#session;
    if (isGm) return this.#fields;
    const { properties } = this.#info.args;
    const named = Object.entries(properties)
      .filter(([, part]) => (part.items ?? part)["x-names"] === "character")
      .flatMap(([name]) => this.#peek(name) ?? []);
    if (named.every((id) => own.includes(id))) return this.#fields;
    return this.#fields.filter(([name]) => properties[name]["x-given-by"] !== "owner");
  }

  /** A player's pick must not outlive its form, and take the next hit that they mark. */
  onClose = () => {
    const session = this.#session;
    if (this.#setup.clearsPicks && !session.isGm && !this.#busy) session.picks.clear();
  };

  view = () => {
    const { properties } = this.#info.args;
    const fields = this.#allowedFields;
    /** @param {boolean} typed */
    const views = (typed) =>
      fields
        .filter(([name]) => isPhysicalRoll(properties[name]) === typed)
        .map(([, field]) => field.view());
    const physical = views(true);
    const isBrief =
      fields.length < 2 &&
      !fields.some(([name]) => properties[name].items || properties[name].properties);
    return h(
      "form",
      { class: "action", novalidate: true, onsubmit: this.#submit, onkeydown: submitOnEnter },
      h(
        "div",
        { class: "stack fields", tabindex: fields.length ? null : 0 },
        h("p", { class: "hint" }, this.#setup.hint ?? plainDescription(this.#info.description)),
        this.#setup.notice?.(),
        fields.length > physical.length && h("div", { class: "pairs" }, views(false)),
        physical.length > 0 &&
          h(
            "fieldset",
            { class: "physical" },
            h("legend", {}, "Physical dice and cards"),
            h("p", { class: "hint" }, "Leave these blank and the server rolls."),
            h("div", { class: "pairs" }, physical),
          ),
      ),
      h(
        "div",
        { class: "outcome" },
        h(
          "div",
          {
            class: isBrief ? "preview tall" : "preview",
            tabindex: 0,
            role: "group",
            "aria-label": "Preview",
          },
          h("p", { class: "problem", role: "alert" }, this.#problem),
          this.#offers().map((offer) => this.#offerView(offer)),
          !this.#problem && this.#preview.map(sentence),
          !this.#problem && oddsOfRolling(this.#session, this.#rolling),
        ),
        h(
          "button",
          { class: "primary" },
          this.#busy ? "Sending…" : (this.#setup.verb ?? this.title),
        ),
      ),
    );
  };

  /** @param {Offer} offer */
  #offerView({ label }) {
    const onchange = () => {
      if (!this.#declined.delete(label)) this.#declined.add(label);
      this.#changed("");
    };
    const box = h("input", { type: "checkbox", checked: !this.#declined.has(label), onchange });
    return h("label", { class: "offer", key: label }, box, label);
  }

  #offers() {
    return this.#setup.offers?.({ ...readValid(this.#fields), ...this.#fixed }) ?? [];
  }

  #build() {
    const session = this.#session;
    const { initial, schemas, suggests, edits, correcting } = this.#setup;
    /** @type {FormContext} */
    const context = {
      get state() {
        return session.state;
      },
      drawing: session.drawing,
      peek: this.#peek,
      changed: (name) => this.#changed(name),
    };
    const { properties, required } = this.#info.args;
    const isOwnActor = "actor" in properties && !session.isGm;
    /** @type {Json} */
    const changes = {
      ...(isOwnActor && { actor: { type: "string", "x-only": session.own } }),
      ...schemas,
    };
    const parts = Object.entries(properties).map(([name, part]) => [
      name,
      { ...part, ...changes[name] },
    ]);
    const { first = [] } = this.#setup;
    /** @param {string} name What is optional and takes much room must not push the rest from sight. */
    const rank = (name) => {
      if (first.includes(name)) return first.indexOf(name) - first.length;
      const isList = [properties[name].type].flat().includes("array");
      return Number(isList && !required.includes(name) && name !== "targets");
    };
    parts.sort(([a], [b]) => rank(a) - rank(b));
    const schema = {
      properties: Object.fromEntries(parts),
      required: isOwnActor ? [...required, "actor"] : required,
    };
    const suggested = () =>
      correcting ? {} : { ...recall(this.#memoryKey()), ...suggests?.(this.#peek) };
    const current = () => edits?.(this.#peek);
    this.#fields = makeFields(schema, context, { initial, suggested, current }, this.#shows);
  }

  /** @type {(name: string, schema: Json) => boolean} */
  #shows = (name, schema) => {
    const { isGm, mayTypeRolls } = this.#session;
    if (name in this.#fixed || NEVER_SHOWN.includes(name)) return false;
    if (this.#setup.hides?.includes(name)) return false;
    const mayType = mayTypeRolls || !isPhysicalRoll(schema);
    return isGm || (schema["x-given-by"] !== "gm" && mayType);
  };

  /** @type {(name: string) => any} */
  #peek = (name) => {
    const field = this.#fields.filter(([own]) => own === name);
    if (!field.length) return this.#fixed[name] ?? this.#setup.initial?.[name];
    // Reading the target asks what is being edited, which asks for the target.
    if (this.#peeking.has(name)) return undefined;
    this.#peeking.add(name);
    const value = readValid(field)[name];
    this.#peeking.delete(name);
    return value;
  };

  #memoryKey() {
    return [this.#session.state.room.id, this.#peek("actor"), this.#action].join(" ");
  }

  /** Keep an actor's own figures, such as a weapon's dice, but no roll and nobody's id. */
  #remember() {
    const { properties } = this.#info.args;
    const lasting = Object.entries(readValid(this.#fields)).filter(
      ([name]) =>
        !["x-typed", "x-names", "x-from", "x-given-by"].some((key) =>
          mentions(properties[name], key),
        ),
    );
    if (this.#peek("actor")) remember(this.#memoryKey(), Object.fromEntries(lasting));
  }

  /** @param {string} name */
  #changed(name) {
    if (LEADING.includes(name)) for (const [, field] of this.#fields) field.restart();
    this.#problem = "";
    this.#previewSoon();
    this.#session.redraw();
  }

  /** @returns {Request[]} */
  #requests() {
    let args = readAll(this.#allowedFields);
    for (const offer of this.#offers().filter(({ label }) => !this.#declined.has(label))) {
      const sheet = offer.args.sheet && { sheet: { ...offer.args.sheet, ...args.sheet } };
      args = { ...offer.args, ...args, ...sheet };
    }
    if (!this.#setup.correcting) args = { ...args, ...this.#fixed };
    return this.#setup.requests?.(args, this.#atFirst) ?? [{ action: this.#action, args }];
  }

  #previewSoon() {
    const edit = ++this.#edits;
    this.#rolling = [];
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
    const { table } = this.#session;
    if (!table.online) return [];
    const edit = this.#edits;
    /** @type {Request[]} */
    let requests = [];
    try {
      requests = this.#requests().slice(0, MOST_PREVIEWS);
      const previews = await Promise.all(
        requests.map((one) => table.preview(one.action, one.args)),
      );
      return previews.flatMap(({ events }) => events.map(({ text }) => text));
    } catch (error) {
      if (!(error instanceof TablewireError)) return [];
      if (error.code === "needs_chance" && edit === this.#edits) this.#rolling = requests;
      return ["rule", "undo_conflict", "stale"].includes(error.code)
        ? [this.#session.explain(error)]
        : [];
    }
  }

  /** @param {SubmitEvent} event */
  #submit = async (event) => {
    event.preventDefault();
    if (this.#busy) return;
    const session = this.#session;
    this.#busy = true;
    this.#edits += 1;
    this.#rolling = [];
    try {
      await this.#send(this.#requests());
    } catch (error) {
      if (session.dialog !== this && !session.table.closed) session.queueDialog(this);
      this.#problem = session.explain(error);
      this.#preview = [];
    }
    this.#busy = false;
    session.redraw();
  };

  /** @param {Request[]} requests */
  async #send(requests) {
    const session = this.#session;
    const restorePicks = this.#setup.clearsPicks ? session.picks.take() : null;
    if (!this.#setup.correcting) this.#remember();
    this.#setup.onSent?.();
    if (requests.length !== 1) {
      // Sending the form again would repeat those that landed, so each refusal is shown by itself.
      for (const { action, args } of requests) session.send(action, args);
      return session.close(this);
    }
    // Offline, it is listed as unsent, and play goes on.
    const answer = session.act(requests[0].action, requests[0].args, () => session.close(this));
    try {
      const { result } = await answer;
      session.close(this);
      if (result.token) showSeatLink(session, result);
    } catch (error) {
      restorePicks?.();
      throw error;
    }
  }
}

/** @param {KeyboardEvent & {target: HTMLElement, currentTarget: HTMLFormElement}} event */
function submitOnEnter(event) {
  // On a closed menu, a browser's own Enter would open it.
  if (event.key !== "Enter" || event.repeat || !event.target.matches("select")) return;
  event.preventDefault();
  event.currentTarget.requestSubmit();
}
