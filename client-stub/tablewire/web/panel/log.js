/** What has happened, newest first, with Undo and Correct…. */

import { correct, offers, undo } from "./corrections.js";
import { h } from "./dom.js";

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
const WATCHED_ENTRIES = 6;
export const ACCESS_KINDS = new Set(["seat_added", "seat_reset", "seat_removed", "links_reset"]);

export class Log {
  #session;
  /** @type {Entry[]} Newest first. */
  #entries = [];
  /** @type {{key: number, text: string}[]} Recent live events, for a screen reader. */
  #announcements = [];
  /** @type {Map<number, ActionStatus>} By seq: what has become of an action since its events came. */
  #restated = new Map();
  #count = 0;
  #more = true;
  #loading = false;
  #firstLiveSeq;
  #oldestLoadedSeq;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#oldestLoadedSeq = this.#firstLiveSeq = session.table.seq + 1;
    this.#loadEarlier();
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
    this.#announcements = [
      ...this.#announcements.slice(-19),
      { key: this.#count++, text: event.text },
    ];
    this.#session.redraw();
  }

  view() {
    const { isWatcher } = this.#session;
    const entries = isWatcher ? this.#entries.slice(0, WATCHED_ENTRIES) : this.#entries;
    const earlier = h("button", { onclick: () => this.#loadEarlier() }, "Earlier events");
    /** @param {{target: HTMLElement}} event */
    const onscroll = ({ target }) => {
      if (target.scrollHeight - target.scrollTop < 2 * target.clientHeight) this.#loadEarlier();
    };
    const announcements = this.#announcements.map(({ key, text }) => h("p", { key }, text));
    return h(
      "section",
      { class: "log", "aria-label": "Log", tabindex: 0, onscroll },
      h("h2", {}, "Log"),
      h(
        "ol",
        {},
        entries.map((entry) => this.#row(entry)),
      ),
      !entries.length && !this.#more && h("p", { class: "hint" }, "Nothing has happened yet."),
      this.#more && !isWatcher && earlier,
      h("div", { class: "unseen", role: "log", "aria-label": "New events" }, announcements),
    );
  }

  /** The last action's sentences, for a screen so narrow that the log is out of sight. */
  latest() {
    /** @param {{currentTarget: HTMLElement}} event */
    const onclick = (event) => event.currentTarget.classList.toggle("whole");
    const text = this.#entries[0]?.map((event) => event.text).join(" ");
    return text && h("p", { class: "latest", "aria-hidden": "true", onclick }, text);
  }

  /** @param {Entry} entry */
  #row(entry) {
    const session = this.#session;
    const [first] = entry;
    const { seq, at, by, text } = first;
    const status = this.#restated.get(seq) ?? first.status;
    const offered = offers(session.table.seat, { ...first, status });
    /** @type {(label: string, start: typeof undo) => import("./dom.js").Child} */
    const button = (label, start) => {
      const onclick = () => {
        session.problems = [];
        start(session, first).catch((error) => session.report(error));
      };
      return h("button", { class: "quiet", onclick, "aria-label": `${label}: ${text}` }, label);
    };
    const time = new Date(at).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
    const who = by ? session.state.seats[by]?.name : "The clock";
    return h(
      "li",
      { key: seq, class: status.state },
      h(
        "div",
        {},
        entry.map((event) => h("p", {}, event.text)),
        h("p", { class: "hint" }, [time, who, STATES[status.state]].filter(Boolean).join(" · ")),
      ),
      offered.undo && button(offered.undo, undo),
      offered.correct && button("Correct…", correct),
    );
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
