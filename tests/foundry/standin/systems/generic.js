/** A system that adds nothing to Foundry, and keeps health where Simple Worldbuilding does. */

export { Actor } from "../documents.js";

export const sheetFields = ["system.health.value", "system.health.max"];

// Some of Foundry's own, from `CONFIG.statusEffects` in the typings. Not every id is its name.
export const statuses = Object.entries({
  dead: "Dead",
  unconscious: "Unconscious",
  bleeding: "Bleeding",
  prone: "Prone",
  stun: "Stunned",
  poison: "Poisoned",
}).map(([id, name]) => ({ id, name: `EFFECT.Status${name}` }));
