/**
 * Bringing the room's order and turn to those of a tabletop's tracker.
 *
 * @import { Table, TableEvent } from "../client.js"
 * @typedef {(string | undefined)[]} Rows The character, if any, in each row of the tracker.
 */

import { TablewireError } from "../client.js";
import { actAsWriter } from "./writer.js";

/**
 * Give the room initiatives that sort as the tracker does. The two break ties differently, so a tie
 * may lose a hundredth.
 * @type {(table: Table, ranked: {id: string, initiative: number}[]) => Promise<void>}
 */
export async function setOrder(table, ranked) {
  let above = { value: Number.POSITIVE_INFINITY, position: 0 };
  for (const { id, initiative } of ranked) {
    const who = table.state.characters[id];
    if (!who) continue;
    const { position = 0 } = who;
    const highest = above.position < position ? above.value : above.value - 0.01;
    const value = Math.min(initiative, Math.round(highest * 1e6) / 1e6);
    if (who.initiative !== value) await actAsWriter(table, "set_initiative", { target: id, value });
    above = { value, position };
  }
}

/** @type {(table: Table, id: string | undefined) => boolean} */
export const canTakeTurns = ({ state }, id) =>
  id !== undefined && state.turns.order.includes(id) && state.characters[id].health_word !== "dead";

/** @type {(table: Table, rows: Rows) => number} The row whose turn it is in the room, or -1. */
export const rowInRoom = ({ state }, rows) => rows.indexOf(state.turns.current ?? "");

/**
 * Give their turns to those whom the tracker has passed, so that nobody misses what a turn brings.
 * @type {(table: Table, rows: Rows, before?: number) => Promise<void>}
 */
export async function passTurns(table, rows, before = rows.length) {
  const { round } = table.state.clock;
  /** @param {string | undefined} id */
  const hasActed = (id) => id !== undefined && table.state.turns.acted[id] === round;
  for (const id of rows.slice(rows.map(hasActed).lastIndexOf(true) + 1, before)) {
    if (table.state.clock.round === round && canTakeTurns(table, id) && !hasActed(id)) {
      await actAsWriter(table, "set_turn", { target: id });
    }
  }
}

/**
 * Give the turn to a row's character. A row with none only ends the turn of one above it.
 * @type {(table: Table, rows: Rows, row: number) => Promise<void>}
 */
export async function giveTurn(table, rows, row) {
  const id = rows[row];
  if (canTakeTurns(table, id)) {
    await undoTurnsBelow(table, rows, row);
    if (table.state.turns.current !== id) await actAsWriter(table, "set_turn", { target: id });
  } else if (rows.slice(0, row).some((above) => above === table.state.turns.current)) {
    await actAsWriter(table, "set_turn", { target: null });
  }
}

/**
 * Take back the `next_turn` that began the current turn, with any end of a round that it brought,
 * and give the turn to this character or to nobody. False means that the room is left as it was.
 * @type {(table: Table, id: string | undefined) => Promise<boolean>}
 */
export async function redirectTurn(table, id) {
  const [start] = await startOfTurn(table);
  if (!start || (await table.pastAction(start.seq)).action !== "next_turn") return false;
  if (!(await undo(table, start))) return false;
  const target = canTakeTurns(table, id) ? id : null;
  if (table.state.turns.current !== target) await actAsWriter(table, "set_turn", { target });
  return true;
}

/**
 * Take back the turns of later rows, lest their characters count as having acted. It stops at a
 * round's start.
 * @type {(table: Table, rows: Rows, row: number) => Promise<void>}
 */
export async function undoTurnsBelow(table, rows, row) {
  while (rowInRoom(table, rows) > row) {
    const events = await startOfTurn(table);
    const didMore = events.some(({ kind }) => ["round_ended", "combat_started"].includes(kind));
    if (!events.length || didMore || !(await undo(table, events[0]))) return;
  }
}

/** @type {(table: Table) => Promise<TableEvent[]>} All of the action that began the current turn. */
async function startOfTurn(table) {
  const { current } = table.state.turns;
  const { events } = await table.history();
  const start = events
    .filter(({ kind, status }) => kind === "turn_started" && status.state === "stands")
    .at(-1);
  return start?.characters[0] === current ? events.filter(({ seq }) => seq === start.seq) : [];
}

/** @type {(table: Table, event: TableEvent) => Promise<boolean>} */
async function undo(table, { seq, at }) {
  try {
    await actAsWriter(table, "undo", { seq, at });
    return true;
  } catch (error) {
    if (error instanceof TablewireError && error.code !== "disconnected") return false;
    throw error;
  }
}
