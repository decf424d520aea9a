/**
 * How far each room has followed a combat. It is kept on the combat, to outlast a reload, a change
 * of writer and a visit to another room.
 *
 * @typedef {{round: number, turn: string | null}} Moment `turn` is a combatant's id.
 * @typedef {object} Progress
 * @property {string} room
 * @property {number} first The first of Foundry's rounds that we followed.
 * @property {number[]} ended For each round from `first` on that was ended, the server's round.
 * @property {number} open The server's round for the first of Foundry's that is not yet ended.
 * @property {{tracker: Moment, room: Moment} | null} [seen] Where each last stood.
 * @property {boolean} [ignored] The GM has kept this room out of the fight.
 */

import { worldsRoom } from "./settings.js";
import { ID } from "./text.js";

/** @type {(room: string) => string} A dot in a flag's key would begin another level. */
const keyOf = (room) => room.replace(/[^a-z0-9]/gi, (mark) => `_${mark.charCodeAt(0)}`);

export const startedCombats = () => game.combats.filter(({ round }) => round > 0);

/** @type {(combat: Combat.Implementation, room?: string) => Progress | undefined} */
export function progressOf(combat, room = worldsRoom()) {
  // An older module kept one room's progress, under another key.
  const all = [combat.getFlag(ID, "rooms")?.[keyOf(room)], combat.getFlag(ID, "progress")];
  return all.find((progress) => progress?.room === room);
}

/** @type {(room: string, combat: Combat.Implementation) => boolean} */
export function isFollowedIn(room, combat) {
  const progress = progressOf(combat, room);
  return Boolean(progress && !progress.ignored);
}

/** @type {(progress: Progress) => Record<string, Progress>} As part of a combat's update. */
export const withProgress = (progress) => ({
  [`flags.${ID}.rooms.${keyOf(progress.room)}`]: progress,
});

/**
 * Pair each fight's present round with that of a room which the world is about to enter, so that
 * the rounds which went by without it do not end there.
 * @type {(room: string, open: number, joinsNewFights: boolean) => Promise<void>}
 */
export async function carryCombats(room, open, joinsNewFights) {
  for (const combat of startedCombats()) {
    const ended = progressOf(combat, room)?.ended ?? [];
    const ignored = !joinsNewFights && !isFollowedIn(room, combat);
    const first = combat.round - ended.length;
    await combat.update(withProgress({ room, first, ended, open, ignored, seen: null }));
  }
}
