/** The list of characters: searching it, and picking from it. */

import { openForm, startAction } from "./actions.js";
import { inTableOrder, sectionsOf, standingOf } from "./arrangement.js";
import { arrangingButtons } from "./buttons.js";
import { h } from "./dom.js";
import { benchButton, groupNames } from "./groups.js";
import { showImport } from "./importing.js";
import { characterRow } from "./rows.js";
import { showSeats } from "./seats.js";
import { folded, statusOf } from "./words.js";

/**
 * @import { Section, Standing } from "./arrangement.js"
 * @import { Child } from "./dom.js"
 * @import { Session } from "./session.js"
 */

// A finger that has just touched the list is likely to touch it again.
const HOLD_AFTER_TOUCH_MS = 4000;

export class Roster {
  #session;
  #frame;
  #search = "";
  #group = "";
  /** @type {Set<string>} The sections that the person has folded or unfolded. */
  #flipped = new Set();
  /** @type {string[]} The rows that are drawn, from the top. */
  #visible = [];
  /** @type {Map<string, Standing>} Kept while a hand is over the list, so that no row jumps. */
  #standings = new Map();
  #held = false;
  /** @type {any} */
  #release;
  /** @type {string | null} */
  #turn = null;

  /**
   * @param {Session} session
   * @param {HTMLElement} frame
   */
  constructor(session, frame) {
    this.#session = session;
    this.#frame = frame;
  }

  view() {
    const session = this.#session;
    this.#followTurn();
    if (!this.#held && !(session.narrow && session.picks.ids.size)) this.#standings.clear();
    const sections = sectionsOf(session, this.#matching(), this.#standing);
    this.#visible = sections.flatMap((section) => (this.#isFolded(section) ? [] : section.ids));
    const hands = {
      onpointerenter: () => this.#hold(),
      onpointerleave: (/** @type {PointerEvent} */ { pointerType }) =>
        this.#hold(pointerType === "mouse" ? 0 : HOLD_AFTER_TOUCH_MS),
    };
    return [
      this.#tools(),
      h(
        "section",
        { class: "roster", key: "roster", "aria-label": "Characters", tabindex: -1, ...hands },
        sections.map((section) => this.#section(section)),
        !sections.length && this.#vacancy(),
      ),
    ];
  }

  focusSearch() {
    /** @type {HTMLElement | null} */ (this.#frame.querySelector(".search"))?.focus();
  }

  /**
   * Go up or down the list by keyboard.
   * @param {number} by
   * @param {"only" | "add" | "look"} how With "look" nothing is picked, until Space.
   */
  step(by, how) {
    const { picks, turns } = this.#session;
    const focused = this.#frame.querySelector(".line:focus-within")?.getAttribute("data-id");
    const from = this.#visible.indexOf(focused ?? picks.last ?? turns.current ?? "");
    const id = this.#visible.at(from < 0 ? Math.min(by, 0) : (from + by) % this.#visible.length);
    if (!id) return;
    if (how !== "look") picks[how]([id]);
    this.#element(id)?.querySelector("input")?.focus();
  }

  pickAll() {
    this.#session.picks.only(this.#visible);
  }

  /** @type {(id: string, event: MouseEvent) => void} */
  #onName = (id, { shiftKey, ctrlKey, metaKey }) => {
    const { picks } = this.#session;
    const [from, to] = [picks.last ?? "", id].map((end) => this.#visible.indexOf(end));
    if (shiftKey && from >= 0 && picks.ids.size) {
      picks.add([...this.#visible.slice(Math.min(from, to), Math.max(from, to) + 1), id]);
    } else if (shiftKey || ctrlKey || metaKey) picks.toggle(id);
    else picks.only([id]);
  };

  /** @param {string} id */
  #element(id) {
    return this.#frame.querySelector(`.line[data-id="${CSS.escape(id)}"]`);
  }

  /** @param {number} [ms] How much longer to keep the rows in place; left out, until further notice. */
  #hold(ms) {
    clearTimeout(this.#release);
    this.#held = true;
    if (ms === undefined) return;
    this.#release = setTimeout(() => {
      this.#held = false;
      this.#session.redraw();
    }, ms);
  }

  /** @type {(id: string) => Standing} */
  #standing = (id) => {
    const standing = this.#standings.get(id) ?? standingOf(this.#session, id);
    this.#standings.set(id, standing);
    return standing;
  };

  #followTurn() {
    const { turns, picks } = this.#session;
    if (turns.current === this.#turn) return;
    this.#turn = turns.current;
    if (picks.ids.size) return;
    picks.last = null;
    if (this.#held && this.#session.narrow) return;
    this.#standings.clear();
    queueMicrotask(() => this.#element(turns.current ?? "")?.scrollIntoView({ block: "nearest" }));
  }

  #matching() {
    const { characters, seats } = this.#session.state;
    const words = folded(this.#search).split(/\s+/).filter(Boolean);
    if (!groupNames(this.#session).includes(this.#group)) this.#group = "";
    return inTableOrder(this.#session).filter((id) => {
      const who = characters[id];
      if (this.#group && who.group !== this.#group) return false;
      if (!words.length) return true;
      const conditions = who.conditions.map(({ name }) => name);
      const about = [
        who.name,
        seats[who.owner ?? ""]?.name,
        who.group,
        statusOf(who),
        ...conditions,
      ];
      return words.every((word) => folded(about.join(" ")).includes(word));
    });
  }

  /** @param {Section} section */
  #isFolded({ key, title, folds = false }) {
    return title !== "" && !this.#search.trim() && folds !== this.#flipped.has(key);
  }

  #tools() {
    const session = this.#session;
    const search = h("input", {
      class: "search",
      type: "search",
      "aria-label": "Search",
      placeholder: session.narrow ? "Search" : "Search  /",
      autocomplete: "off",
      value: this.#search,
      oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => {
        this.#search = target.value;
        session.redraw();
      },
      onkeydown: this.#onSearchKey,
    });
    /** @param {{target: HTMLSelectElement}} event */
    const onchange = ({ target }) => {
      this.#group = target.value;
      session.redraw();
    };
    const options = groupNames(this.#session).map((value) =>
      h("option", { key: value, value }, value),
    );
    const add = () => openForm(session, "add_character");
    const arranging = arrangingButtons(session).map((button) =>
      h("button", { key: button.label, onclick: () => startAction(session, button) }, button.label),
    );
    return h(
      "div",
      { class: "tools", key: "tools" },
      search,
      session.showsTools && arranging,
      options.length > 0 &&
        h(
          "select",
          { "aria-label": "Group shown", value: this.#group, onchange },
          h("option", { value: "" }, "All groups"),
          options,
        ),
      this.#group && benchButton(session, this.#group),
      session.isGm && h("button", { onclick: () => this.pickAll() }, "Pick all"),
      !session.narrow && h("button", { onclick: add }, "Add character"),
    );
  }

  /** @param {KeyboardEvent} event Enter picks the best match, and with Shift every match. */
  #onSearchKey = (event) => {
    if (!["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    const session = this.#session;
    const sought = folded(this.#search).replace(/\s+/g, " ");
    /** @param {(name: string) => boolean} fits */
    const first = (fits) => this.#visible.find((id) => fits(folded(session.nameOf(id))));
    const best =
      first((name) => name === sought) ??
      first((name) => name.startsWith(`${sought} `)) ??
      first((name) => name.startsWith(sought)) ??
      this.#visible[0];
    if (event.key === "Enter" && !best) return;
    if (event.key === "Enter") session.picks.only(event.shiftKey ? this.#visible : [best]);
    this.#search = "";
    /** @type {HTMLElement} */ (this.#frame.querySelector(".roster")).focus();
    session.redraw();
    queueMicrotask(() =>
      this.#element(session.picks.last ?? "")?.scrollIntoView({ block: "nearest" }),
    );
  };

  /** @param {Section} section */
  #section(section) {
    const session = this.#session;
    const { key, title, ids } = section;
    const isFolded = this.#isFolded(section);
    const flip = () => {
      if (!this.#flipped.delete(key)) this.#flipped.add(key);
      session.redraw();
    };
    const pick = () => session.picks.only(ids);
    const heading = h(
      "div",
      { class: `heading ${key === "urgent" ? key : ""}`, key: `section ${key}` },
      h(
        "h2",
        {},
        h(
          "button",
          { "aria-expanded": String(!isFolded), onclick: flip },
          title,
          " ",
          h("span", {}, ids.length),
        ),
      ),
      section.group && benchButton(session, section.group, "quiet"),
      session.isGm &&
        h("button", { class: "quiet", onclick: pick, "aria-label": `Pick: ${title}` }, "Pick"),
    );
    return [
      title !== "" && heading,
      isFolded ? [] : ids.map((id) => characterRow(session, id, this.#onName)),
    ].filter(Boolean);
  }

  #vacancy() {
    const session = this.#session;
    if (this.#search) return h("p", { class: "vacant" }, "Nobody matches.");
    const add = () => openForm(session, "add_character");
    const label = session.isGm ? "Add the first character" : "Add your character";
    return h(
      "div",
      { class: "vacant" },
      h("p", {}, "Nobody is at the table yet."),
      h("button", { class: "primary", onclick: add }, label),
      session.isGm && h("button", { onclick: () => showImport(session) }, "Import a roster"),
      session.isGm && h("button", { onclick: () => showSeats(session) }, "Invite the players"),
    );
  }
}
