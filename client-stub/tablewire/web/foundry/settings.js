/**
 * Players can read every setting but those of client scope, so only `links` may hold a token.
 *
 * @typedef {{server?: string, room?: string}} Place This world's room.
 * @typedef {Record<string, {seat: string, made: boolean}>} Seats By user; `made` if we made it.
 */

import { ID } from "./text.js";

/** @param {() => unknown} onMove Called on every client when the world gets a room. */
export function registerSettings(onMove) {
  const hidden = { config: false, type: Object, default: {} };
  game.settings.register(ID, "links", { ...hidden, scope: "client" });
  game.settings.register(ID, "place", { ...hidden, scope: "world", onChange: onMove });
  game.settings.register(ID, "seats", { ...hidden, scope: "world" });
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
    default: "health",
    onChange: () => Hooks.callAll("tablewire.change"),
  });
}

export const worldsRoom = () => game.settings.get(ID, "place").room ?? "";

/**
 * Give the world another room, and forget what was recorded about the previous one.
 * @param {Place} place
 * @param {number} seq What happened there up to this seq gets no chat cards.
 */
export async function moveWorld(place, seq) {
  await game.settings.set(ID, "seats", {});
  await game.settings.set(ID, "fighting", false);
  await game.settings.set(ID, "posted", seq);
  await game.settings.set(ID, "postedAt", "");
  await game.settings.set(ID, "place", place);
}

export const barPath = () =>
  game.settings
    .get(ID, "barPath")
    .trim()
    .replace(/^system\./, "");

/** Client settings are shared by all the worlds and users in a browser. */
function linkKey() {
  const { server, room } = game.settings.get(ID, "place");
  return [game.world.id, game.user.id, server, room].join(" ");
}

/** @returns {string | undefined} */
export const savedLink = () => game.settings.get(ID, "links")[linkKey()];

/** @param {string | undefined} link */
export function saveLink(link) {
  return game.settings.set(ID, "links", { ...game.settings.get(ID, "links"), [linkKey()]: link });
}
