/**
 * One chat card for each action, with Undo and Correct… for the GM.
 *
 * @import { ActionStatus, Table, TableEvent } from "../client.js"
 * @typedef {object} Card A card's flag. One that an older module posted has less.
 * @property {string} room
 * @property {number} seq
 * @property {string} [at]
 * @property {boolean} undoable
 * @property {string} [kind]
 * @property {ActionStatus} [status] As a watcher sees it.
 */

import { offers, openCorrection } from "../panel/corrections.js";
import { ACCESS_KINDS } from "../panel/log.js";
import { connected, isWriter } from "./connection.js";
import { worldsRoom } from "./settings.js";
import { escaped, ID, t, warn } from "./text.js";

/** @type {WeakMap<Table, number>} The seq up to which each connection's history has been read. */
const read = new WeakMap();

/** @param {Table} watcher It must be a new connection if the room's history has been replaced. */
export async function postCards(watcher) {
  const latest = watcher.seq;
  if (!read.has(watcher)) await rewindToSharedHistory(watcher);
  let after = Math.max(game.settings.get(ID, "posted"), read.get(watcher) ?? 0);
  read.set(watcher, after);
  while (after < latest) {
    const { events, more } = await watcher.history({ after, before: latest + 1 });
    for (const seq of new Set(events.map((event) => event.seq))) {
      if (!isWriter()) return;
      await post(
        watcher.state.room.id,
        events.filter((event) => event.seq === seq),
      );
    }
    const last = events.at(-1);
    if (last) await recordPosted(last);
    after = more && last ? last.seq : latest;
    read.set(watcher, after);
  }
}

/**
 * The room may have been restored since the last card, even while Foundry was closed. Entries that
 * are later than that card then have no cards yet, whatever their seqs.
 * @param {Table} watcher
 */
async function rewindToSharedHistory(watcher) {
  const postedAt = game.settings.get(ID, "postedAt");
  /** @param {TableEvent} event */
  const wasPosted = ({ at }) => !postedAt || Date.parse(at) <= Date.parse(postedAt);
  let before = game.settings.get(ID, "posted") + 1;
  for (;;) {
    const { events, more } = await watcher.history({ before });
    const shared = events.findLast(wasPosted);
    if (shared || !more) return recordPosted(shared ?? { seq: 0, at: postedAt });
    before = events[0].seq;
  }
}

/**
 * Progress is kept apart from the cards, since the chat log can be cleared.
 * @param {{seq: number, at: string}} entry
 */
async function recordPosted({ seq, at }) {
  // If only the first write lands, the next writer rewinds too far, which posts nothing twice.
  if (seq !== game.settings.get(ID, "posted")) await game.settings.set(ID, "posted", seq);
  if (at !== game.settings.get(ID, "postedAt")) await game.settings.set(ID, "postedAt", at);
}

/**
 * A card's id comes from its entry, so not even two writers at a handover can post it twice. It
 * includes the time, since a restore reuses seqs. Foundry wants 16 letters and digits.
 * @type {(room: string, entry: TableEvent) => string}
 */
function cardId(room, { seq, at }) {
  /** @type {(text: string, length: number) => string} */
  const fitted = (text, length) => text.padStart(length, "0").slice(-length);
  return [
    fitted(room.replace(/\W|_/g, ""), 4),
    fitted(Date.parse(at).toString(36), 8),
    fitted(seq.toString(36), 4),
  ].join("");
}

/** @type {(room: string, events: TableEvent[]) => Promise<void>} */
async function post(room, events) {
  const [{ seq, at, by, kind, status }] = events;
  const _id = cardId(room, events[0]);
  if (game.messages.has(_id) || ACCESS_KINDS.has(kind)) return;
  for (const event of events) {
    for (const restated of event.restates ?? []) await restate(room, restated);
  }
  const lines = events.map(({ text }) => `<p>${escaped(text)}</p>`);
  const card = {
    _id,
    content: `<div class="tablewire-card">${lines.join("")}</div>`,
    speaker: { alias: t("Title") },
    flags: { [ID]: { card: { room, seq, at, undoable: by !== null, kind, status } } },
  };
  await ChatMessage.create(card, { keepId: true });
}

/** @type {(message: ChatMessage.Implementation, room: string) => Card | undefined} */
function cardOf(message, room) {
  const card = message.getFlag(ID, "card");
  // A player can put any flag on a message of their own.
  return message.author?.isGM && card?.room === room ? card : undefined;
}

/**
 * Mark an earlier card as undone or corrected. After a restore, the last with that seq is meant.
 * @type {(room: string, restated: {seq: number, status: ActionStatus}) => Promise<void>}
 */
async function restate(room, { seq, status }) {
  const message = game.messages.contents.findLast((one) => cardOf(one, room)?.seq === seq);
  const card = message && cardOf(message, room);
  if (card) await message.setFlag(ID, "card", { ...card, status });
}

/** @type {ActionStatus} */
const STANDS = { state: "stands", undo: "gm", redo: false, amend: true };

export function offerCorrectionsOnCards() {
  Hooks.on("renderChatMessageHTML", (message, html) => {
    const card = cardOf(message, worldsRoom());
    const body = html.querySelector(".tablewire-card");
    if (!card || !body) return;
    const { seq, at, kind, status = STANDS } = card;
    if (status.state !== "stands") {
      body.classList.add(`tablewire-${status.state}`);
      body.append(element("footer", t(`State.${status.state}`)));
    }
    // Without its entry's time, an old card could undo another action after a restore.
    if (!game.user.isGM || !card.undoable || !at) return;
    const offered = offers({ id: null, role: "gm" }, { by: null, kind, status });
    /** @type {(label: string, what: "undo" | "correct") => HTMLElement} */
    const button = (label, what) => {
      const start = async () => openCorrection(connected().table, what, { seq, at });
      const onclick = () => start().catch(warn);
      return Object.assign(element("button", t(label)), { type: "button", onclick });
    };
    const buttons = body.appendChild(element("menu", ""));
    if (offered.undo) buttons.append(button(status.redo ? "Undo.Redo" : "Undo.Button", "undo"));
    if (offered.correct) buttons.append(button("Undo.Correct", "correct"));
  });
}

/** @type {(tag: string, textContent: string) => HTMLElement} */
const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
