/**
 * Bringing the room's order and turn to those of a tabletop's tracker.
 *
 * @import { Table } from "../client.js"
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
    while (table.state.turns.current !== id && rowInRoom(table, rows) > row) {
      if (!(await undoTurn(table))) break;
    }
    if (table.state.turns.current !== id) await actAsWriter(table, "set_turn", { target: id });
  } else if (rows.slice(0, row).some((above) => above === table.state.turns.current)) {
    await actAsWriter(table, "set_turn", { target: null });
  }
}

/**
 * Take back the start of the current turn, lest its character count as having acted.
 * @type {(table: Table) => Promise<boolean>}
 */
async function undoTurn(table) {
  const { current } = table.state.turns;
  const { events } = await table.history();
  const start = events
    .filter(({ kind, status }) => kind === "turn_started" && status.state === "stands")
    .at(-1);
  if (!start || start.characters[0] !== current) return false;
  const didMore = events.some(
    ({ seq, kind }) => seq === start.seq && ["round_ended", "combat_started"].includes(kind),
  );
  if (didMore) return false;
  try {
    await actAsWriter(table, "undo", { seq: start.seq, at: start.at });
    return true;
  } catch (error) {
    if (error instanceof TablewireError && error.code !== "disconnected") return false;
    throw error;
  }
}
