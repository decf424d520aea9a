/**
 * Shows the state of the connection, and the actions that wait for it.
 *
 * @import { View, Waiting } from "../client.js"
 * @import { Child } from "./dom.js"
 * @import { Session } from "./session.js"
 */

import { TablewireError } from "../client.js";
import { h } from "./dom.js";
import { pageSettings } from "./page-setting.js";
import { actionInWords, named } from "./words.js";

const TODAY = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const EARLIER = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const REVOKED =
  "This link has been reset, or its seat removed; ask the GM or the host for a new one.";

/** @param {Session} session */
export function connectionBanner(session) {
  const { table, outbox } = session;
  const { waiting } = outbox;
  const old = waiting.filter(({ held }) => held === "old");
  const going = waiting.filter(({ held }) => !held);
  const repeats = waiting.filter(({ held }) => held === "asked");
  const headline = headlineOf(session, going.length > 0);
  const tone = !table.closed && (table.online || table.stale) ? "calm" : "";
  const landed =
    outbox.landed.length > 0 && `Entered earlier, and now landed: ${named(outbox.landed)}.`;
  return h(
    "div",
    { class: "connection", role: "status", tabindex: waiting.length > 2 ? 0 : null },
    repeats.map((repeat) => repeatQuestion(session, repeat)),
    old.length > 0 && oldQuestion(session, old),
    headline &&
      h("div", { class: `banner ${tone}` }, h("p", {}, headline), goingList(session, going)),
    landed && h("p", { class: "landed" }, landed),
  );
}

/** @type {(session: Session, isSending: boolean) => Child} */
function headlineOf({ table }, isSending) {
  if (table.closed) return [h("b", {}, "Disconnected. "), closeMessage(table.closed)];
  if (table.online) return isSending && h("b", {}, "Sending…");
  const savedAt = table.stale && pageSettings.get(table)?.savedAt;
  return [
    h("b", {}, savedAt ? `Old: the table as it was at ${timeOf(savedAt)}. ` : "Offline. "),
    "Reconnecting…",
    isSending && " These are unsent, and will go then:",
  ];
}

/** @param {Error} why The server sends one code for a link that is reset and a seat that is removed. */
const closeMessage = (why) =>
  why instanceof TablewireError && why.code === "revoked" ? REVOKED : why.message;

/** @type {(session: Session, going: Waiting[]) => Child} */
function goingList(session, going) {
  const items = going.map((each) =>
    h("li", { key: each.id }, session.describe(each), cancelButton(session, each)),
  );
  return items.length > 0 && h("ul", {}, items);
}

/** @type {(session: Session, waiting: Waiting) => Child} */
function cancelButton(session, waiting) {
  const onclick = () => cancel(session, [waiting]);
  const props = { class: "quiet", onclick, "aria-label": `Cancel: ${session.describe(waiting)}` };
  return !waiting.sent && h("button", props, "Cancel");
}

/** @type {(session: Session, actions: Waiting[]) => void} */
function cancel(session, actions) {
  // Newest first, or cancelling one would let those behind it go.
  const gone = [...actions].reverse().filter((each) => !session.outbox.cancel(each));
  const names = gone.map((each) => session.describe(each));
  if (gone.length) session.refuse(`Too late to cancel ${named(names)}.`);
}

/** @type {(session: Session, repeat: Waiting) => Child} */
function repeatQuestion(session, repeat) {
  const text = [
    h("b", {}, `You have just entered ${session.describe(repeat)}. `),
    "That one is not lost. Is this a second one?",
  ];
  return question(session, [repeat], text, ["Yes, send both", "No, just once"]);
}

/** @type {(session: Session, old: Waiting[]) => Child} They are asked about one at a time. */
function oldQuestion(session, old) {
  const text = [
    h("b", {}, `${session.describe(old[0])} has waited since ${timeOf(old[0].since)}. `),
    "It has not landed. Do you still want it?",
  ];
  const onclick = () => cancel(session, old);
  const all = old.length > 1 && h("button", { onclick }, `Discard all ${old.length}`);
  return question(session, [old[0]], text, ["Send it", "Discard it"], all);
}

/** @type {(session: Session, held: [Waiting], text: Child, answers: string[], more?: Child) => Child} */
function question(session, held, text, [yes, no], more) {
  const [{ id }] = held;
  return h(
    "div",
    { class: "question", key: id },
    h("p", {}, text),
    h(
      "div",
      { class: "row" },
      h("button", { onclick: () => session.table.release(id) }, yes),
      h("button", { onclick: () => cancel(session, held) }, no),
      more,
    ),
  );
}

/** @type {(session: Session, id: string) => Waiting[]} */
export function waitingFor({ outbox }, id) {
  return outbox.waiting.filter(
    ({ args, held }) =>
      held !== "asked" && [args.actor, args.target, args.targets].flat().includes(id),
  );
}

/** @type {(session: Session, id: string) => Child} What waits, on the character that it is for. */
export function pendingList(session, id) {
  const items = waitingFor(session, id).map((each) =>
    h(
      "li",
      { key: each.id },
      h("b", {}, actionInWords(each, session.drawing)),
      each.sent ? " sending…" : " not sent yet",
      cancelButton(session, each),
    ),
  );
  return items.length > 0 && h("ul", { class: "pending", "aria-label": "Waiting to land" }, items);
}

/** @type {(session: Session, id: string) => Child} The same, for a row of the list. */
export const pendingMarks = (session, id) =>
  waitingFor(session, id).map((each) =>
    h("span", { class: "chip unsent", key: each.id }, `${actionInWords(each, session.drawing)}…`),
  );

/** @type {(state: View, waiting: Waiting[]) => string} For a table that has closed for good. */
export function unansweredText(state, waiting) {
  /** @param {string} id */
  const nameOf = (id) => state.characters[id]?.name ?? "someone who has left";
  /** @param {boolean} sent */
  const list = (sent) =>
    waiting
      .flatMap((each) => (each.sent === sent ? actionInWords(each, {}, nameOf) : []))
      .join("; ");
  const [unsent, unsure] = [list(false), list(true)];
  return [unsent && `Not sent: ${unsent}.`, unsure && `May not have landed: ${unsure}.`]
    .filter(Boolean)
    .join(" ");
}

/** @param {number} time */
function timeOf(time) {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  return (isToday ? TODAY : EARLIER).format(time);
}
