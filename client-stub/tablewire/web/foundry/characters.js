/**
 * A character's `external_id` is its actor's uuid, which tells unlinked copies of one actor apart.
 *
 * @import { Character } from "../client.js"
 */

import { current } from "./connection.js";
import { barPath } from "./settings.js";

/** @type {(actor: Actor.Implementation | null | undefined) => string | undefined} */
export function characterOf(actor) {
  const characters = Object.entries(current?.table.state.characters ?? {});
  return characters.find(([, who]) => actor && who.external_id === actor.uuid)?.[0];
}

/** @type {(who: Character) => Actor.Implementation | null} */
export function actorOf({ external_id }) {
  if (!external_id || !/^(Actor|Scene)\./.test(external_id)) return null;
  const found = fromUuidSync(external_id, { strict: false });
  return found instanceof Actor ? found : null;
}

/** @type {(actor: Actor.Implementation) => {value: number, max: number} | undefined} */
export function barOf(actor) {
  const bar = /** @type {any} */ (foundry.utils.getProperty(actor.system, barPath()));
  return bar && typeof bar === "object" && "value" in bar ? bar : undefined;
}

export const selectedTokens = () =>
  (canvas.tokens?.controlled ?? []).map((token) => token.document);
