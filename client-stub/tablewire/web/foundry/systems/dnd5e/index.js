/**
 * The dnd5e system. In a room of `srd5`, the room keeps all of its health. In any other game, the
 * room keeps the hit points, and dnd5e the temporary points and the saves.
 *
 * @import { GameSystem } from "../../game-system.js"
 */

import { gameSystem } from "../../game-system.js";
import { onApplyDamage, onCalculated, onCalculating } from "./damage.js";
import { onEdit } from "./edits.js";
import { beforeHitDie, onClassEdited, onHitDie, onRest, onRestBegun } from "./rests.js";
import * as saves from "./saves.js";
import { basis, facts, isBoosted, isTransformed, maximum, startingSheet, write } from "./sheet.js";

/** @type {Record<string, (...args: any[]) => unknown>} */
const HOOKS = {
  "dnd5e.preCalculateDamage": onCalculating,
  "dnd5e.calculateDamage": onCalculated,
  "dnd5e.preApplyDamage": onApplyDamage,
  "dnd5e.preRollDeathSave": saves.beforeDeathSave,
  "dnd5e.rollDeathSave": saves.onDeathSave,
  "dnd5e.preRollConcentration": saves.beforeConcentrationSave,
  "dnd5e.rollConcentration": saves.onConcentrationSave,
  "dnd5e.beginConcentrating": saves.onSpellBegun,
  deleteActiveEffect: saves.onEffectDeleted,
  "tablewire.change": saves.onRoomChanged,
  "dnd5e.shortRest": onRestBegun,
  "dnd5e.longRest": onRestBegun,
  "dnd5e.preRollHitDie": beforeHitDie,
  "dnd5e.rollHitDie": onHitDie,
  "dnd5e.preRestCompleted": onRest,
  preUpdateItem: onClassEdited,
};

/** @type {GameSystem} */
export const dnd5e = {
  barPath: "attributes.hp",

  watch() {
    for (const [name, listener] of Object.entries(HOOKS)) {
      /** @param {any[]} args */
      const ifInUse = (...args) => gameSystem() !== dnd5e || listener(...args);
      /** @type {any} */ (Hooks).on(name, ifInUse);
    }
  },

  maximum,
  isBoosted,
  basis,
  isTransformed,
  facts,
  startingSheet,
  write,
  onEdit,
  statuses: saves.statuses,
  setStatus: saves.setStatus,
  answer: saves.answer,
};
