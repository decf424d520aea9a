/**
 * Players can read every setting but those of client scope, so only `links` may hold a token.
 *
 * @typedef {{server?: string, room?: string}} Place This world's room.
 * @typedef {Record<string, {seat: string, made: boolean}>} Seats By user; `made` if we made it.
 * @typedef {{room: string, seats: Seats, fighting: boolean, posted: number, postedAt: string}} Former
 */

import { ID } from "./text.js";

/**
 * @param {() => unknown} onMove Called on every client when the world gets or leaves a room.
 * @param {string} usualBarPath
 */
export function registerSettings(onMove, usualBarPath) {
  const hidden = { config: false, type: Object, default: {} };
  game.settings.register(ID, "links", { ...hidden, scope: "client" });
  game.settings.register(ID, "place", { ...hidden, scope: "world", onChange: onMove });
  game.settings.register(ID, "seats", { ...hidden, scope: "world" });
  game.settings.register(ID, "bases", { ...hidden, scope: "world" });
  game.settings.register(ID, "clock", { ...hidden, scope: "world" });
  game.settings.register(ID, "formerRooms", {
    config: false,
    type: Array,
    default: [],
    scope: "world",
  });
  game.settings.register(ID, "posted", { config: false, type: Number, default: 0, scope: "world" });
  game.settings.register(ID, "postedAt", {
    config: false,
    type: String,
    default: "",
    scope: "world",
  });
  game.settings.register(ID, "fighting", {
    config: false,
    type: Boolean,
    default: false,
    scope: "world",
  });
  game.settings.register(ID, "barPath", {
    name: "TABLEWIRE.Setting.BarPath",
    hint: "TABLEWIRE.Setting.BarPathHint",
    scope: "world",
    config: true,
    type: String,
    default: usualBarPath,
    onChange: () => Hooks.callAll("tablewire.change"),
  });
  game.settings.register(ID, "worldTime", {
    name: "TABLEWIRE.Setting.WorldTime",
    hint: "TABLEWIRE.Setting.WorldTimeHint",
    scope: "world",
    config: true,
    type: Boolean,
    default: false,
    onChange: () => Hooks.callAll("tablewire.change"),
  });
}

/** @returns {Record<string, string>} What each maximum was built on, by room and character. */
export const savedBases = () => game.settings.get(ID, "bases");

/** @param {Record<string, string>} bases */
export const setBases = (bases) => game.settings.set(ID, "bases", bases);

export const worldsRoom = () => game.settings.get(ID, "place").room ?? "";

/** Put aside what is recorded about the world's room, and disconnect every tab from it. */
export async function leaveRoom() {
  const room = worldsRoom();
  await game.settings.set(ID, "place", {});
  const record = {
    room,
    seats: game.settings.get(ID, "seats"),
    fighting: game.settings.get(ID, "fighting"),
    posted: game.settings.get(ID, "posted"),
    postedAt: game.settings.get(ID, "postedAt"),
  };
  const others = game.settings.get(ID, "formerRooms").filter((former) => former.room !== room);
  await game.settings.set(ID, "formerRooms", [...others, record]);
}

/**
 * @param {Place} place
 * @param {number} seq In a room that is new to this world, what happened up to it gets no cards.
 */
export async function enterRoom(place, seq) {
  const former = game.settings.get(ID, "formerRooms").find(({ room }) => room === place.room);
  await game.settings.set(ID, "seats", former?.seats ?? {});
  await game.settings.set(ID, "fighting", former?.fighting ?? false);
  await game.settings.set(ID, "posted", former?.posted ?? seq);
  await game.settings.set(ID, "postedAt", former?.postedAt ?? "");
  await game.settings.set(ID, "clock", {});
  await game.settings.set(ID, "place", place);
}

export const barPath = () =>
  game.settings
    .get(ID, "barPath")
    .trim()
    .replace(/^system\./, "");

/** Client settings are shared by all the worlds and users in a browser. */
export function linkKey() {
  const { server, room } = game.settings.get(ID, "place");
  return [game.world.id, game.user.id, server, room].join(" ");
}

/** @returns {string | undefined} */
export const savedLink = () => game.settings.get(ID, "links")[linkKey()];

/** @param {string | undefined} link */
export function saveLink(link) {
  return game.settings.set(ID, "links", { ...game.settings.get(ID, "links"), [linkKey()]: link });
}
