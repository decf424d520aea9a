/**
 * A tabletop's clock moves the room's. The two are paired once, and the room is then brought up to
 * the tabletop, so time that has passed in the room already does not pass again.
 *
 * @import { Table } from "../client.js"
 * @typedef {object} Pairing
 * @property {number} offset The tabletop's minute less the room's.
 * @property {number} reached The latest of the room's minutes that the tabletop has reached.
 */

import { actAsWriter } from "./writer.js";

/** The most that `advance_time` takes. A longer jump is somebody setting the calendar. */
const YEAR_MINUTES = 525_600;

/** @type {(table: Table, minute: number, pairing?: Pairing | null) => Promise<Pairing>} */
export async function followClock(table, minute, pairing) {
  const now = table.state.clock.minutes;
  const behind = pairing ? minute - pairing.offset - now : 0;
  // What the GM has undone in the room stays undone.
  if (!pairing || now < pairing.reached || Math.abs(behind) > YEAR_MINUTES) {
    return { offset: minute - now, reached: now };
  }
  if (behind > 0) await actAsWriter(table, "advance_time", { minutes: behind });
  return { ...pairing, reached: Math.max(pairing.reached, now + behind) };
}
