/**
 * One chat card for each action, with Undo for the GM.
 *
 * @import { Table, TableEvent } from "../client.js"
 */

import { ACCESS_KINDS, entryArgs } from "../panel/log.js";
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
  const [{ seq, at, by, kind }] = events;
  const _id = cardId(room, events[0]);
  if (game.messages.has(_id) || ACCESS_KINDS.has(kind)) return;
  const lines = events.map(({ text }) => `<p>${escaped(text)}</p>`);
  const card = {
    _id,
    content: `<div class="tablewire-card">${lines.join("")}</div>`,
    speaker: { alias: t("Title") },
    flags: { [ID]: { card: { room, seq, at, undoable: by !== null } } },
  };
  await ChatMessage.create(card, { keepId: true });
}

export function offerUndoOnCards() {
  Hooks.on("renderChatMessageHTML", (message, html) => {
    const card = message.getFlag(ID, "card");
    const isHere = card?.room === worldsRoom();
    // A player can put any flag on a message of their own.
    if (!game.user.isGM || !message.author?.isGM || !card?.undoable || !isHere) return;
    // Without its entry's time, an old card could undo another action after a restore.
    if (!card.at) return;
    const button = Object.assign(document.createElement("button"), { type: "button" });
    button.textContent = t("Undo.Button");
    const undo = async () => {
      const { table, system } = connected();
      await table.act("undo", entryArgs(system, card));
    };
    button.onclick = () => undo().catch(warn);
    html.querySelector(".tablewire-card")?.append(button);
  });
}
