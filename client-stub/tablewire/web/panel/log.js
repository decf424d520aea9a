/** What has happened, newest first, with Undo and Correct…. */

import { correct, offers, undo } from "./corrections.js";
import { h } from "./dom.js";
import { sentence } from "./sentence.js";

/**
 * @import { ActionStatus, TableEvent } from "../client.js"
 * @import { Session } from "./session.js"
 * @typedef {[TableEvent, ...TableEvent[]]} Entry The events of one action.
 */

const STATES = {
  stands: "",
  amended: "corrected",
  undone: "undone",
  dropped: "no longer possible",
};
const PAGE = 50;
const MOST_ENTRIES = 500;
const WATCHED_ENTRIES = 12;
const MOST_SENTENCES = 5;
const SCROLLED_PIXELS = 24;
export const ACCESS_KINDS = new Set(["seat_added", "seat_reset", "seat_removed", "links_reset"]);

export class Log {
  #session;
  /** @type {Entry[]} Newest first. */
  #entries = [];
  /** @type {{key: number, text: string}[]} Recent live events, for a screen reader. */
  #announcements = [];
  /** @type {Map<number, ActionStatus>} By seq: what has become of an action since its events came. */
  #restated = new Map();
  /** @type {WeakMap<Entry, {dependencies: unknown[], row: import("./dom.js").VNode}>} */
  #rows = new WeakMap();
  /** @type {Set<number>} The long entries that the person has opened. */
  #unfolded = new Set();
  #scrolled = false;
  /** @type {HTMLElement | undefined} */
  #scroller;
  #seenSeq;
  #count = 0;
  #more = true;
  #loading = false;
  #firstLiveSeq;
  #oldestLoadedSeq;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#oldestLoadedSeq = this.#firstLiveSeq = session.table.seq + 1;
    this.#seenSeq = session.table.seq;
    if (!session.table.stale) this.#loadEarlier();
  }

  /** @param {TableEvent} event */
  add(event) {
    for (const { seq, status } of event.restates ?? []) this.#restated.set(seq, status);
    // Older events are loaded from history, though a reconnect can also deliver them here.
    if (event.seq < this.#firstLiveSeq) return;
    if (this.#entries[0]?.[0].seq === event.seq) this.#entries[0].push(event);
    else if (this.#entries.unshift([event]) > MOST_ENTRIES && !this.#loading) {
      this.#entries.pop();
      this.#oldestLoadedSeq = this.#entries[this.#entries.length - 1][0].seq;
      this.#more = true;
    }
    // Whoever acts wants to see the result, unless they are going through the log to mend it.
    const mends = this.#entries[0].some(({ restates }) => restates?.length);
    if (event.by === this.#session.table.seat.id && !mends) this.#scroller?.scrollTo({ top: 0 });
    this.#announcements = [
      ...this.#announcements.slice(-19),
      { key: this.#count++, text: event.text },
    ];
    this.#session.redraw();
  }

  /** Whether results have come while the top of the log was out of sight. */
  get hasUnseen() {
    return (this.#entries[0]?.[0].seq ?? 0) > this.#seenSeq;
  }

  /** @param {{hidden?: boolean}} [options] */
  view({ hidden = false } = {}) {
    const { isWatcher } = this.#session;
    if (hidden) this.#scrolled = false;
    else if (!this.#scrolled)
      this.#seenSeq = Math.max(this.#seenSeq, this.#entries[0]?.[0].seq ?? 0);
    const entries = isWatcher ? this.#entries.slice(0, WATCHED_ENTRIES) : this.#entries;
    const earlier = h("button", { onclick: () => this.#loadEarlier() }, "Earlier events");
    /** @param {{target: HTMLElement}} event */
    const onscroll = ({ target }) => {
      this.#scroller = target;
      if (target.scrollHeight - target.scrollTop < 2 * target.clientHeight) this.#loadEarlier();
      const scrolled = target.scrollTop > SCROLLED_PIXELS;
      if (scrolled !== this.#scrolled) this.#session.redraw();
      this.#scrolled = scrolled;
    };
    /** @param {{target: HTMLElement}} event */
    const toTop = ({ target }) => target.closest(".log")?.scrollTo({ top: 0 });
    const fresh = h("button", { class: "primary", onclick: toTop }, "↑ New results");
    return h(
      "section",
      { class: "log", key: "log", "aria-label": "Log", tabindex: 0, hidden, onscroll },
      h("h2", { class: "unseen" }, "Log"),
      h("div", { class: "fresh" }, this.#scrolled && this.hasUnseen && !isWatcher && fresh),
      h(
        "ol",
        {},
        entries.map((entry) => this.#row(entry)),
      ),
      !entries.length && !this.#more && h("p", { class: "hint" }, "Nothing has happened yet."),
      this.#more && !isWatcher && !this.#session.table.stale && earlier,
    );
  }

  announcer() {
    const announcements = this.#announcements.map(({ key, text }) => h("p", { key }, text));
    return h(
      "div",
      { key: "announcer", class: "unseen", role: "log", "aria-label": "New events" },
      announcements,
    );
  }

  /** The newest result, where the log is out of sight. A player is shown their own. */
  latest() {
    const session = this.#session;
    const { own, isGm, table } = session;
    /** @param {TableEvent} event */
    const concernsMe = ({ by, characters, kind }) =>
      isGm ||
      (kind !== "turn_started" &&
        (by === table.seat.id || characters.some((id) => own.includes(id))));
    const events = this.#entries.find((entry) => entry.some(concernsMe))?.filter(concernsMe);
    const isGone = events && ["undone", "dropped"].includes(this.#status(events[0]).state);
    const text = events?.map((event) => event.text).join(" ");
    const props = {
      class: isGone ? "latest undone" : "latest",
      onclick: () => session.open("log"),
    };
    return text && h("button", props, h("p", {}, text));
  }

  undoLatest() {
    const session = this.#session;
    const { seat } = session.table;
    const first = this.#entries.map(([event]) => ({ ...event, status: this.#status(event) }));
    const latest = first.find(
      (event) => event.by === seat.id && offers(seat, event).undo === "Undo",
    );
    if (latest) undo(session, latest).catch((error) => session.report(error, "Undo"));
    else session.refuse("You have nothing to undo.");
  }

  /** @param {TableEvent} event */
  #status({ seq, status }) {
    return this.#restated.get(seq) ?? status;
  }

  /** @param {Entry} entry */
  #row(entry) {
    const session = this.#session;
    const [first] = entry;
    const { seq, at, by, text } = first;
    const status = this.#status(first);
    const dependencies = [entry.length, status, session.state.seats, this.#unfolded.has(seq)];
    const cached = this.#rows.get(entry);
    if (cached?.dependencies.every((value, index) => value === dependencies[index]))
      return cached.row;

    const offered = offers(session.table.seat, { ...first, status });
    /** @type {(label: string, start: typeof undo) => import("./dom.js").Child} */
    const button = (label, start) => {
      const onclick = () => start(session, first).catch((error) => session.report(error));
      return h("button", { class: "quiet", onclick, "aria-label": `${label}: ${text}` }, label);
    };
    const time = new Date(at).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
    const who = by ? session.state.seats[by]?.name : "The clock";
    const about = [`#${seq}`, time, who, STATES[status.state]].filter(Boolean).join(" · ");
    const isTurn = entry.length === 1 && first.kind === "turn_started" && status.state === "stands";
    const row = h(
      "li",
      { key: seq, class: `${status.state}${isTurn ? " passing" : ""}`, title: isTurn && about },
      this.#sentences(entry),
      h(
        "div",
        { class: "about" },
        !isTurn && h("p", { class: "hint" }, about),
        offered.undo && button(offered.undo, undo),
        offered.correct && button("Correct…", correct),
      ),
    );
    this.#rows.set(entry, { dependencies, row });
    return row;
  }

  /** @param {Entry} entry A whole table's initiative would push all else out of sight. */
  #sentences(entry) {
    const [{ seq }] = entry;
    const isCut = entry.length > MOST_SENTENCES + 2 && !this.#unfolded.has(seq);
    const unfold = () => {
      this.#unfolded.add(seq);
      this.#session.redraw();
    };
    const rest = `and ${entry.length - MOST_SENTENCES} more`;
    return [
      (isCut ? entry.slice(0, MOST_SENTENCES) : entry).map(({ text }) => sentence(text)),
      isCut &&
        (this.#session.isWatcher
          ? h("p", {}, rest)
          : h("button", { class: "quiet", onclick: unfold }, rest)),
    ];
  }

  async #loadEarlier() {
    if (this.#loading || !this.#more) return;
    this.#loading = true;
    try {
      const page = await this.#session.table.history({
        before: this.#oldestLoadedSeq,
        limit: PAGE,
      });
      /** @type {Entry[]} */
      const older = [];
      for (const event of page.events) {
        if (older[0]?.[0].seq === event.seq) older[0].push(event);
        else older.unshift([event]);
      }
      this.#entries.push(...older);
      this.#oldestLoadedSeq = page.events[0]?.seq ?? 0;
      this.#more = page.more;
    } catch (error) {
      this.#session.report(error);
    }
    this.#loading = false;
    this.#session.redraw();
  }
}
