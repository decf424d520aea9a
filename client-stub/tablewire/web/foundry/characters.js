/**
 * A character's `external_id` is its actor's uuid, which tells unlinked copies of one actor apart.
 *
 * @import { Character } from "../client.js"
 */

import { current } from "./connection.js";
import { barPath } from "./settings.js";
import { t, warn } from "./text.js";

/** @type {WeakMap<object, Map<string | null, string>>} Each view's ids, by `external_id`. */
const indexes = new WeakMap();
/** @type {Set<string>} */
const reportedLost = new Set();

/** @type {(actor: Actor.Implementation | null | undefined) => string | undefined} */
export function characterOf(actor) {
  const characters = current?.table.state.characters;
  if (!characters || !actor?.uuid) return undefined;
  if (!indexes.has(characters)) {
    const entries = Object.entries(characters);
    indexes.set(characters, new Map(entries.map(([id, who]) => [who.external_id, id])));
  }
  return indexes.get(characters)?.get(actor.uuid);
}

/** @type {(who: Character) => boolean} Its actor may have been deleted since. */
export const isFromFoundry = ({ external_id }) => /^(Actor|Scene)\./.test(external_id ?? "");

/** @type {(who: Character) => Actor.Implementation | null} */
export function actorOf(who) {
  const { external_id, name } = who;
  if (!external_id || !isFromFoundry(who)) return null;
  try {
    const found = fromUuidSync(external_id, { strict: false });
    return found instanceof Actor ? found : null;
  } catch {
    // Foundry throws for a token's own actor, once the token has been linked to its base actor.
    if (game.user.isGM && !reportedLost.has(external_id)) warn(t("Link.Lost", { name }));
    reportedLost.add(external_id);
    return null;
  }
}

/** @type {(system: object) => {value: number, max: number} | undefined} */
function barIn(system) {
  const bar = /** @type {any} */ (foundry.utils.getProperty(system, barPath()));
  return bar && typeof bar === "object" && "value" in bar ? bar : undefined;
}

/** @param {Actor.Implementation} actor */
export const barOf = (actor) => barIn(actor.system);

/** @param {Actor.Implementation} actor Its bar before the game system derives or clamps it. */
export const storedBarOf = (actor) => barIn(actor._source.system);

export const selectedTokens = () =>
  (canvas.tokens?.controlled ?? []).map((token) => token.document);
