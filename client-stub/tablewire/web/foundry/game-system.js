/**
 * What the module needs to know of a Foundry game system. One that is not in `systems/` needs none
 * of it, and is handled through Foundry's own hooks.
 *
 * @import { Character, Json, Prompt } from "../client.js"
 * @import { Typed } from "./typing.js"
 * @typedef {any} Actor Foundry's typings know no system's data.
 * @typedef {object} GameSystem
 * @property {string} barPath
 * @property {() => void} [watch] Registers the system's own hooks.
 * @property {(actor: Actor) => number} [maximum] If given, the maximum is never written.
 * @property {(actor: Actor) => boolean} [isBoosted] Whether a higher maximum is only for now.
 * @property {(actor: Actor) => string} [basis] What the maximum is built on. If it is given, the
 *   points rise and fall with the maximum when this changes, and only then.
 * @property {(actor: Actor, changed?: Json) => boolean} [isTransformed] Whether it has, or is being
 *   given, another creature's health for a while. That health is the system's own business.
 * @property {(actor: Actor) => Json} [facts] Fields of the room's sheet that the actor decides.
 * @property {(actor: Actor) => Json} [startingSheet] Those that it gives only to a new character.
 * @property {(actor: Actor, changed: Json, options: Json, typed?: Typed) => Verdict} [onEdit]
 * @property {(actor: Actor, who: Character) => Promise<void>} [write] In place of the bar's write.
 * @property {(who: Character, secret?: Character) => string[] | undefined} [statuses] The ids of
 *   the icons for all but conditions and death. `secret` is the GM's view.
 * @property {(actor: Actor, id: string, active: boolean) => Promise<unknown> | undefined} [setStatus]
 *   It gives nothing for a status that is toggled as usual.
 * @property {(actor: Actor, prompt: Prompt) => Promise<unknown> | undefined} [answer] It gives
 *   nothing for a prompt that the system has no roll for.
 * @typedef {"drop" | "keep" | undefined} Verdict Unless it is undefined, a new value in the bar is
 *   not damage or healing, and is dropped from the update or kept in it.
 */

import { barPath } from "./settings.js";

/** @type {GameSystem} */
const GENERIC = { barPath: "health" };
let chosen = GENERIC;

/** @type {(system?: GameSystem) => GameSystem} */
export function useGameSystem(system = GENERIC) {
  chosen = system;
  return system;
}

/** A GM who has pointed the module at some other bar is not using the system's hit points. */
export const gameSystem = () => (barPath() === chosen.barPath ? chosen : GENERIC);
