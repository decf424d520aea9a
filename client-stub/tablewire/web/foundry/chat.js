/**
 * One chat card for each action, with Undo for the GM.
 *
 * @import { Table, TableEvent } from "../client.js"
 */

import { ACCESS_KINDS } from "../panel/log.js";
import { connected, isWriter } from "./connection.js";
import { worldsRoom } from "./settings.js";
import { escaped, ID, t, warn } from "./text.js";

/** @type {WeakMap<Table, number>} The seq up to which each connection's history has been read. */
const read = new WeakMap();

/** @param {Table} watcher */
export async function postCards(watcher) {
  const latest = watcher.seq;
  let after = Math.max(game.settings.get(ID, "posted"), read.get(watcher) ?? 0);
  while (after < latest) {
    const { events, more } = await watcher.history({ after, before: latest + 1 });
    for (const seq of new Set(events.map((event) => event.seq))) {
      if (!isWriter()) return;
      await post(
        watcher.state.room.id,
        seq,
        events.filter((event) => event.seq === seq),
      );
    }
    const last = events.at(-1)?.seq;
    // Kept apart from the cards, since the chat log can be cleared.
    if (last) await game.settings.set(ID, "posted", last);
    after = more && last ? last : latest;
    read.set(watcher, after);
  }
}

/** @type {(room: string, seq: number, events: TableEvent[]) => Promise<void>} */
async function post(room, seq, events) {
  // The id comes from the action, so not even two writers at a handover can post it twice.
  const _id =
    room.replace(/\W|_/g, "").slice(0, 8).padEnd(8, "0") + seq.toString(36).padStart(8, "0");
  if (game.messages.has(_id) || ACCESS_KINDS.has(events[0].kind)) return;
  const lines = events.map(({ text }) => `<p>${escaped(text)}</p>`);
  const card = {
    _id,
    content: `<div class="tablewire-card">${lines.join("")}</div>`,
    speaker: { alias: t("Title") },
    flags: { [ID]: { card: { room, seq, undoable: events[0].by !== null } } },
  };
  await ChatMessage.create(card, { keepId: true });
}

export function offerUndoOnCards() {
  Hooks.on("renderChatMessageHTML", (message, html) => {
    const card = message.getFlag(ID, "card");
    const isHere = card?.room === worldsRoom();
    // A player can put any flag on a message of their own.
    if (!game.user.isGM || !message.author?.isGM || !card?.undoable || !isHere) return;
    const button = Object.assign(document.createElement("button"), { type: "button" });
    button.textContent = t("Undo.Button");
    const undo = async () => connected().table.act("undo", { seq: card.seq });
    button.onclick = () => undo().catch(warn);
    html.querySelector(".tablewire-card")?.append(button);
  });
}
