/**
 * Pathfinder Second Edition. It works out resistances, shields, temporary points and stamina for
 * itself, and the room is sent what is left.
 *
 * @import { GameSystem } from "../game-system.js"
 */

import { bringTo, changeBy } from "../health.js";

/** @type {GameSystem} */
export const pf2e = {
  barPath: "attributes.hp",

  maximum: (actor) => actor.system.attributes.hp.max,

  onEdit(actor, changed, { damageTaken, allowHPOverage }, typed) {
    // This marks the points of a new level, which the room gains with the maximum.
    if (allowHPOverage) return "drop";
    if (!damageTaken || typed?.path === "system.attributes.hp.value") return undefined;
    // A 0 in a combatant's bar is turned into damage, from points that may be out of date.
    if (typed?.input.value.trim() === "0" && changed.system?.attributes?.hp?.value === 0) {
      bringTo(actor, 0);
      return "drop";
    }
    // The new value has been clamped, and `damageTaken` has not.
    const [old, next] = [actor.system.attributes.hp, changed.system?.attributes?.hp];
    /** @type {(before?: number, after?: number) => number} */
    const lost = (before = 0, after = before) => Math.max(before - after, 0);
    const soaked = lost(old.temp, next?.temp) + lost(old.sp?.value, next?.sp?.value);
    changeBy(actor, damageTaken > 0 ? Math.min(soaked - damageTaken, 0) : -damageTaken);
    return "drop";
  },
};
