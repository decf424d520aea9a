/**
 * Behaves as foundryvtt/pf2e does where it touches health and statuses. The evidence is its
 * src/module/actor/base.ts, unless another file is named.
 */

import { clamp } from "../data.js";
import { Actor as Core } from "../documents.js";

const CONDITIONS = ["dying", "prone", "stunned", "unconscious"];
const [VALUE, TEMP] = ["system.attributes.hp.value", "system.attributes.hp.temp"];

export const sheetFields = [VALUE, TEMP];
export const statuses = ["dead", ...CONDITIONS].map((id) => ({ id, name: id }));

export class Actor extends Core {
  /** A character's maximum is derived and never stored: character/document.ts. */
  get system() {
    const system = structuredClone(this._source.system);
    if (this.type === "character") system.attributes.hp.max = 10 * system.details.level.value;
    return system;
  }

  /**
   * `modifyTokenAttribute`: a typed change is damage, and so is a 0 for a combatant. Foundry's hook
   * is not called for those.
   */
  modifyTokenAttribute(attribute, value, isDelta) {
    const fights = game.combats.some(({ turns }) => turns.some(({ actor }) => actor === this));
    if (isDelta) return this.applyDamage({ damage: -value });
    if (value === 0 && fights) return this.applyDamage({ damage: this.system.attributes.hp.value });
    return super.modifyTokenAttribute(attribute, value, isDelta);
  }

  /** `calculateHealthDelta` clamps the value, and `applyDamage` passes the whole as an option. */
  async applyDamage({ damage }) {
    const { value, max, temp } = this.system.attributes.hp;
    const soaked = clamp(damage, 0, temp);
    const changes = { [VALUE]: clamp(value + soaked - damage, 0, max) };
    if (soaked) changes[TEMP] = temp - soaked;
    if (damage) await this.update(changes, { damageTaken: damage });
  }

  /**
   * `#prepareDamageBroadcast` gives any change of a player's points a `damageTaken`. A new level
   * moves the value with the maximum, and says so: character/document.ts.
   */
  _preUpdate(changed, options) {
    const [level, before] = [changed.system?.details?.level?.value, this.system];
    const [old, next] = [before.attributes.hp.value, changed.system?.attributes?.hp?.value];
    if (this.hasPlayerOwner && old && typeof next === "number") options.damageTaken ||= old - next;
    if (level === undefined || level === before.details.level.value) return;
    const gain = 10 * (level - before.details.level.value);
    changed.system.attributes = { hp: { value: before.attributes.hp.value + gain } };
    options.allowHPOverage = true;
  }

  /** `toggleStatusEffect`: a condition is an item, which `statuses` does not list (pf2e#15129). */
  async toggleStatusEffect(id, options = {}) {
    if (!CONDITIONS.includes(id)) return super.toggleStatusEffect(id, options);
    const held = this.items.get(id);
    const wanted = options.active ?? !held;
    if (wanted && !held) await this.embed("Item", id, { type: "condition" });
    if (held && !wanted) await held.delete();
  }
}
