/**
 * The files of this version of the page, all of which index.html has already asked for.
 *
 * @import { Json } from "../client.js"
 * @import { Drawing, System } from "../panel/session.js"
 */

import { PART_MISSING } from "../panel/words.js";

const BUILD = new URL("..", import.meta.url);

export const version = BUILD.pathname.split("/").at(-2);

/** @param {string} path */
export const inBuild = (path) => new URL(path, BUILD).href;

/** @type {Promise<Record<string, System>> | undefined} */
let systems;

export function loadSystems() {
  systems ??= fetch(inBuild("page/games.json"))
    .then((response) => response.json())
    .then(asSystems)
    .catch(() => Promise.reject(new Error(PART_MISSING)));
  return systems;
}

/** @type {(file: Json) => Record<string, System>} The file lists actions by name, to be small. */
function asSystems({ games, actions }) {
  for (const [id, game] of Object.entries(games)) {
    const own = game.actions.map((/** @type {string} */ name) => [name, actions[name][id]]);
    game.actions = Object.fromEntries(own);
  }
  return games;
}

/**
 * A game whose drawing is missing or broken still has the common bar.
 * @param {string} id
 * @returns {Promise<{system: System, drawing: Drawing}>}
 */
export async function loadGame(id) {
  const system = (await loadSystems())[id];
  const drawing = system.drawing ? await import(inBuild(system.drawing)).catch(() => ({})) : {};
  return { system, drawing };
}
