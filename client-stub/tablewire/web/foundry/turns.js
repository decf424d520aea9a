/**
 * The tracker gives the room its order. Whichever of the two has moved the turn since they were
 * last seen, the other follows.
 *
 * @import { Rows } from "../tabletop/turn-order.js"
 * @import { Moment, Progress } from "./progress.js"
 * @typedef {{progress: Progress, tracker?: {round: number, turn: number}}} Step
 */

import {
  canTakeTurns,
  giveTurn,
  passTurns,
  redirectTurn,
  rowInRoom,
  setOrder,
  undoTurnsBelow,
} from "../tabletop/turn-order.js";
import { actAsWriter } from "../tabletop/writer.js";
import { characterOf, isFromFoundry } from "./characters.js";
import { connected } from "./connection.js";
import { ID } from "./text.js";

/** @type {(combat: Combat.Implementation) => Rows} */
export const rowsOf = (combat) => combat.turns.map(({ actor }) => characterOf(actor));

/**
 * Give the tracker what has been rolled on phones, for those who have had no initiative in it.
 * @param {Combat.Implementation} combat
 */
export async function takeInitiatives(combat) {
  const rolled = combat.getFlag(ID, "rolled") ?? [];
  for (const combatant of combat.combatants.contents) {
    const who = connected().table.state.characters[characterOf(combatant.actor) ?? ""];
    if (combatant.initiative !== null || rolled.includes(combatant.id ?? "")) continue;
    if (typeof who?.initiative === "number" && who.visibility !== "hidden") {
      await combatant.update({ initiative: who.initiative });
    }
  }
}

/** @param {Combat.Implementation} combat */
export async function shareOrder(combat) {
  await takeInitiatives(combat);
  const { table } = connected();
  const rolled = combat.turns.filter(({ initiative }) => initiative !== null);
  /** @type {Map<string, number>} */
  const ranked = new Map();
  for (const { actor, initiative } of rolled) {
    const id = characterOf(actor);
    if (id && !ranked.has(id)) ranked.set(id, Number(initiative));
  }
  const [known, rows] = [combat.getFlag(ID, "rolled") ?? [], rowsOf(combat)];
  const waiting = rows.filter((_, row) => !known.includes(combat.turns[row].id ?? ""));
  for (const [target, who] of Object.entries(table.state.characters)) {
    // A character from outside Foundry keeps its place, and so does one that has yet to roll here.
    if (
      who.initiative !== null &&
      !ranked.has(target) &&
      !waiting.includes(target) &&
      isFromFoundry(who)
    ) {
      await actAsWriter(table, "set_initiative", { target, value: null });
    }
  }
  await setOrder(
    table,
    [...ranked].map(([id, initiative]) => ({ id, initiative })),
  );
  const ids = rolled.map(({ id }) => id ?? "").sort();
  if (String(ids) !== String(known)) await combat.setFlag(ID, "rolled", ids);
}

/** @type {(a: Moment, b?: Moment) => boolean} */
const isSame = (a, b) => a.round === b?.round && a.turn === b.turn;

/** @type {(combat: Combat.Implementation, rows: Rows) => Moment} */
function roomsMoment(combat, rows) {
  const { table } = connected();
  return { round: table.state.clock.round, turn: combat.turns[rowInRoom(table, rows)]?.id ?? null };
}

/** @type {(combat: Combat.Implementation, progress: Progress) => Promise<Step | null>} */
export async function followTurn(combat, progress) {
  const { table } = connected();
  const { clock, turns } = table.state;
  if (!clock.combat || !turns.order.length) return null;
  const [rows, row, { seen }] = [rowsOf(combat), combat.turn ?? 0, progress];
  const tracker = { round: combat.round, turn: combat.combatant?.id ?? null };
  const room = roomsMoment(combat, rows);
  const trackerMoved = !isSame(tracker, seen?.tracker);
  const roomMoved = Boolean(seen) && !isSame(room, seen?.room);
  const isPlayed = canTakeTurns(table, rows[row]);
  if (!trackerMoved && !roomMoved && !(isPlayed && turns.current === null)) return null;

  const isRewound = combat.round < progress.first + progress.ended.length;
  const roundsAhead = clock.round - progress.open;
  const wentBack = combat.turns.findIndex(({ id }) => id === seen?.tracker.turn) > row;
  const isBehind = isPlayed && rowInRoom(table, rows) > row;
  const wasOvertaken = isBehind && !(wentBack && seen?.tracker.round === combat.round);
  if (!isRewound && roomMoved && (!trackerMoved || roundsAhead !== 0 || wasOvertaken)) {
    return followRoom(combat, progress, room, trackerMoved);
  }
  if (!isRewound && roundsAhead === 0) {
    if (!isPlayed) await undoTurnsBelow(table, rows, row);
    if (seen && trackerMoved) await passTurns(table, rows, row);
    if (table.state.clock.round === room.round) await giveTurn(table, rows, row);
    // A player may have ended that turn already, which the next step must see as a move.
    room.turn = isPlayed
      ? (combat.turns[rows.indexOf(rows[row])]?.id ?? null)
      : roomsMoment(combat, rows).turn;
  }
  const isNews = trackerMoved || !isSame(room, seen?.room);
  return isNews ? { progress: { ...progress, seen: { tracker, room } } } : null;
}

/**
 * @param {Combat.Implementation} combat
 * @param {Progress} progress
 * @param {Moment} room
 * @param {boolean} trackerMoved If so, the turn in its present row is yet to be played.
 * @returns {Promise<Step>}
 */
async function followRoom(combat, progress, room, trackerMoved) {
  const { table } = connected();
  const [rows, from] = [rowsOf(combat), combat.turn ?? 0];
  const inRoom = rowInRoom(table, rows);
  let rounds = Math.max(room.round - progress.open, -progress.ended.length);
  let turn = inRoom >= 0 ? inRoom : rounds === 0 ? from : 0;
  // Rows are counted on from the tracker's round into the next.
  const [start, end] = [trackerMoved ? from : from + 1, rounds * rows.length + turn];
  const length = end - from <= rows.length ? end - start : 0;
  const passed = Array.from({ length }, (_, n) => start + n);
  const extra = passed.find((at) => isExtra(combat, rows, at % rows.length));
  if (extra !== undefined) {
    [rounds, turn] = [Math.floor(extra / rows.length), extra % rows.length];
    /** @param {number} row */
    const wasPlayed = (row) => canTakeTurns(table, rows[row]) && !isExtra(combat, rows, row);
    const isJustPassed = !passed.some((at) => at > extra && wasPlayed(at % rows.length));
    if (rounds === 0 && isJustPassed && (await redirectTurn(table, rows[turn]))) {
      const own = canTakeTurns(table, rows[turn]) ? combat.turns[rows.indexOf(rows[turn])] : null;
      room = { round: table.state.clock.round, turn: own?.id ?? null };
    }
  }
  const more = Array.from({ length: Math.max(rounds, 0) }, (_, n) => progress.open + n);
  const ended = [...progress.ended, ...more].slice(0, progress.ended.length + rounds);
  const open = Math.min(progress.open + rounds, room.round);
  const round = combat.round + rounds;
  const seen = { tracker: { round, turn: combat.turns[turn]?.id ?? null }, room };
  return { progress: { ...progress, ended, open, seen }, tracker: { round, turn } };
}

/**
 * Whether a row's combatant is not linked, has no initiative, or has an earlier row too. The
 * room's order has no place for such a row, and goes past it.
 * @type {(combat: Combat.Implementation, rows: Rows, row: number) => boolean}
 */
function isExtra(combat, rows, row) {
  const [{ table }, id] = [connected(), rows[row]];
  if (combat.turns[row].isDefeated) return false;
  if (!table.state.turns.order.includes(id ?? "")) return true;
  return rows.indexOf(id) < row && canTakeTurns(table, id);
}
