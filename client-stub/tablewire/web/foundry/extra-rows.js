/**
 * Rows of the tracker that the room's order has no place for. The room goes past them, so the turn
 * that it has begun too early is taken back.
 *
 * @import { Table, TableEvent } from "../client.js"
 * @import { Rows } from "../tabletop/turn-order.js"
 */

import { TablewireError } from "../client.js";
import { canTakeTurns, rowInRoom } from "../tabletop/turn-order.js";
import { actAsWriter } from "../tabletop/writer.js";
import { connected } from "./connection.js";

/**
 * Whether a row's combatant is not linked, has no initiative, or has an earlier row too.
 * @type {(combat: Combat.Implementation, rows: Rows, row: number) => boolean}
 */
export function isExtra(combat, rows, row) {
  const [{ table }, id] = [connected(), rows[row]];
  if (combat.turns[row].isDefeated) return false;
  if (!table.state.turns.order.includes(id ?? "")) return true;
  return rows.indexOf(id) < row && canTakeTurns(table, id);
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

/** @type {(table: Table, rows: Rows, row: number) => Promise<void>} It stops at a round's start. */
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
  const start = events.findLast(
    ({ kind, status }) => kind === "turn_started" && status.state === "stands",
  );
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
