/**
 * Telling a tabletop's chat of each action once, across reloads, changes of writer and restores.
 *
 * @import { Table, TableEvent } from "../client.js"
 * @typedef {{seq: number, at: string}} Mark An entry of the log.
 * @typedef {object} Summary
 * @property {TableEvent} last
 * @property {number} actions
 * @property {number} rounds How many were ended.
 * @property {Set<string>} characters
 * @property {NonNullable<TableEvent["restates"]>} restates
 * @typedef {object} Chat
 * @property {() => Mark} mark How far it has been told.
 * @property {(mark: Mark) => Promise<void>} setMark
 * @property {(entry: TableEvent) => boolean} has Whether it was told of this, mark or no mark.
 * @property {(events: TableEvent[]) => boolean} wants Whether an action is worth telling.
 * @property {(events: TableEvent[]) => Promise<void>} tell
 * @property {(summary: Summary) => Promise<void>} sumUp
 * @property {() => boolean} isWriter
 */

/** More actions than this are summed up. */
const MOST_TOLD_AT_ONCE = 20;

/** @type {WeakMap<Table, number>} The seq up to which each connection's history has been read. */
const read = new WeakMap();

/**
 * @param {Table} watcher It must be a new connection if the room's history has been replaced.
 * @param {Chat} chat
 */
export async function catchUp(watcher, chat) {
  const latest = watcher.seq;
  if (!read.has(watcher)) await rewindToSharedHistory(watcher, chat);
  const after = Math.max(chat.mark().seq, read.get(watcher) ?? 0);
  read.set(watcher, after);

  /** @type {{actions: TableEvent[][], summary?: Summary}} */
  let news = { actions: [] };
  let last;
  for await (const events of actionsBetween(watcher, after, latest)) {
    [last] = events;
    if (chat.has(last)) news = { actions: [] };
    else if (chat.wants(events)) {
      news.summary = counted(events, news.summary);
      if (news.summary.actions <= MOST_TOLD_AT_ONCE) news.actions.push(events);
    }
  }
  const { actions, summary } = news;
  const isLong = summary && summary.actions > MOST_TOLD_AT_ONCE;
  if (isLong && chat.isWriter()) await chat.sumUp(summary);
  for (const events of isLong ? [] : actions) {
    if (chat.isWriter() && !chat.has(events[0])) await chat.tell(events);
    else if (!chat.isWriter()) return;
  }
  if (!chat.isWriter()) return;
  if (last) await chat.setMark(last);
  read.set(watcher, Math.max(after, latest));
}

/** @type {(watcher: Table, after: number, latest: number) => AsyncGenerator<TableEvent[]>} */
async function* actionsBetween(watcher, after, latest) {
  for (let from = after; from < latest; ) {
    const { events, more } = await watcher.history({ after: from, before: latest + 1, limit: 500 });
    let start = 0;
    for (const [index, { seq }] of events.entries()) {
      if (events[index + 1]?.seq === seq) continue;
      yield events.slice(start, index + 1);
      start = index + 1;
    }
    from = more ? (events.at(-1)?.seq ?? latest) : latest;
  }
}

/** @type {(events: TableEvent[], before?: Summary) => Summary} */
function counted(events, before) {
  const [last] = events;
  const summary = before ?? { last, actions: 0, rounds: 0, characters: new Set(), restates: [] };
  summary.last = last;
  summary.actions += 1;
  for (const { kind, characters, restates = [], status } of events) {
    if (kind === "round_ended" && status.state !== "undone") summary.rounds += 1;
    for (const id of characters) summary.characters.add(id);
    summary.restates.push(...restates);
  }
  return summary;
}

/**
 * The room may have been restored since the mark, even while the tabletop was closed. Entries that
 * are later than the mark have then not been told, whatever their seqs.
 * @type {(watcher: Table, chat: Chat) => Promise<void>}
 */
async function rewindToSharedHistory(watcher, chat) {
  const mark = chat.mark();
  /** @param {TableEvent} event */
  const wasTold = ({ at }) => !mark.at || Date.parse(at) <= Date.parse(mark.at);
  let before = mark.seq + 1;
  for (;;) {
    const { events, more } = await watcher.history({ before });
    const shared = events.filter(wasTold).at(-1);
    if (shared || !more) return chat.setMark(shared ?? { seq: 0, at: mark.at });
    before = events[0].seq;
  }
}
