/**
 * One chat card for each action, or one for all of a long absence.
 *
 * @import { ActionStatus, Table, TableEvent } from "../client.js"
 * @import { Summary } from "../tabletop/catching-up.js"
 * @typedef {object} Card A card's flag. One that an older module posted has less.
 * @property {string} room
 * @property {number} seq
 * @property {string} [at]
 * @property {boolean} undoable
 * @property {string} [kind]
 * @property {ActionStatus} [status] As a watcher sees it.
 * @property {string[]} [prompts] The ids of those that it asks.
 */

import { ACCESS_KINDS } from "../panel/log.js";
import { statusOf } from "../panel/words.js";
import { catchUp } from "../tabletop/catching-up.js";
import { isWriter } from "./connection.js";
import { paragraph } from "./dialogs.js";
import { worldsRoom } from "./settings.js";
import { ID, t } from "./text.js";

/** The tracker shows these. */
const TRACKER_KINDS = new Set(["initiative", "turn_started", "turn_ended"]);

/** @type {WeakMap<Table, Set<number>>} The seqs of the actions that needed no card. */
const quiet = new WeakMap();

/** @param {Table} watcher */
export function postCards(watcher) {
  const room = watcher.state.room.id;
  return catchUp(watcher, {
    isWriter: () => isWriter() && worldsRoom() === room,
    mark: () => ({ seq: game.settings.get(ID, "posted"), at: game.settings.get(ID, "postedAt") }),
    setMark: recordPosted,
    has: (entry) => game.messages.has(cardId(room, entry)),
    wants: (events) => !ACCESS_KINDS.has(events[0].kind) && !isQuiet(watcher, events),
    tell: (events) => postAction(watcher, events),
    sumUp: (summary) => postSummary(watcher, summary),
  });
}

/** @type {(watcher: Table, events: TableEvent[]) => boolean} Undoing such an action is quiet too. */
function isQuiet(watcher, events) {
  const [{ seq, data }] = events;
  const seqs = quiet.get(watcher) ?? new Set();
  if (events.every(isShownElsewhere) || seqs.has(data.undoes)) quiet.set(watcher, seqs.add(seq));
  return seqs.has(seq);
}

/** @param {TableEvent} event */
const isShownElsewhere = ({ kind }) =>
  TRACKER_KINDS.has(kind) || (kind === "time_passed" && game.settings.get(ID, "worldTime"));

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

/** @type {(watcher: Table, events: TableEvent[]) => Promise<void>} */
function postAction(watcher, events) {
  const [{ at, by, kind, status }] = events;
  return post(watcher, events[0], {
    lines: events.map(({ text }) => text),
    characters: events.flatMap(({ characters }) => characters),
    restates: events.flatMap(({ restates = [] }) => restates),
    card: { at, undoable: by !== null, kind, status },
  });
}

/** @type {(watcher: Table, summary: Summary) => Promise<void>} */
function postSummary(watcher, { last, actions, rounds, characters, restates }) {
  const lines = [t("Summary.Actions", { count: String(actions) })];
  if (rounds) lines.push(t("Summary.Rounds", { count: String(rounds) }));
  for (const who of [...characters].flatMap((id) => watcher.state.characters[id] ?? [])) {
    const bar = who.bar ? [`${who.bar.value} / ${who.bar.max}`] : [];
    const words = [...bar, statusOf(who), ...who.conditions.map(({ name }) => name)];
    lines.push(`${who.name}: ${words.join(", ")}`);
  }
  const card = { undoable: false, kind: "summary" };
  return post(watcher, last, { lines, characters: [...characters], restates, card });
}

/**
 * @param {Table} watcher
 * @param {TableEvent} entry
 * @param {object} news
 * @param {string[]} news.lines
 * @param {string[]} news.characters
 * @param {Summary["restates"]} news.restates
 * @param {Omit<Card, "room" | "seq">} news.card
 */
async function post({ state }, entry, { lines, characters, restates, card }) {
  const room = state.room.id;
  for (const restated of restates) await restate(room, restated);
  const open = characters.flatMap((id) => state.characters[id]?.prompts ?? []);
  // A prompt is put on one card only, so that nobody is asked twice.
  const isOnACard = (/** @type {string} */ id) =>
    game.messages.some((message) => Boolean(cardOf(message, room)?.prompts?.includes(id)));
  const prompts = [...new Set(open.map(({ id }) => id))].filter((id) => !isOnACard(id));
  const message = {
    _id: cardId(room, entry),
    content: `<div class="tablewire-card">${lines.map(paragraph).join("")}</div>`,
    speaker: { alias: t("Title") },
    flags: { [ID]: { card: { ...card, room, seq: entry.seq, prompts } } },
  };
  await ChatMessage.create(message, { keepId: true });
}

/** @type {(message: ChatMessage.Implementation, room: string) => Card | undefined} */
export function cardOf(message, room) {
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
  if (card && card.kind !== "summary") await message.setFlag(ID, "card", { ...card, status });
}
