/**
 * Behaves as foundryvtt/dnd5e 5.3.3 does where it touches health, statuses and sheets. Each name in
 * a comment is the evidence, in its module/documents/actor/actor.mjs unless another file is given.
 * Dice are not rolled: a test says what they show.
 */

import { clamp, getProperty, setProperty } from "../data.js";
import { ChatMessage, Actor as Core, newId } from "../documents.js";
import { Hooks } from "../hooks.js";
import { ask } from "../network.js";

const HP = "system.attributes.hp";
const DEATH = "system.attributes.death";
const HEALING_TYPES = ["healing", "temphp", "maximum"];
const PHYSICAL = ["bludgeoning", "piercing", "slashing"];

export const sheetFields = [`${HP}.value`, `${HP}.temp`, `${HP}.tempmax`];

// `conditionTypes` and `statusEffects` in config.mjs. There is none for dying.
export const statuses = [
  ...["dead", "stable", "prone", "poisoned", "concentrating"].map((id) => ({ id, name: id })),
  ...["stunned", "unconscious"].map((id) => ({ id, name: id, statuses: ["incapacitated"] })),
];

/** `parseInputDelta` in utils.mjs: "-5" is turned into a figure before the form is submitted. */
export function onSheetInput(input, actor) {
  if (!/^[+-]/.test(input.value)) return;
  input.value = Math.max(getProperty(actor._source, input.name) + Number(input.value), 0);
}

export class Actor extends Core {
  get itemTypes() {
    return { class: this.items.filter(({ type }) => type === "class") };
  }

  /**
   * `prepareHitPoints` in data/actor/templates/attributes.mjs. A character's stored maximum is an
   * override, and null means that its classes decide: data/actor/character.mjs.
   */
  get system() {
    const system = structuredClone(this._source.system);
    const { hp, hd } = system.attributes;
    hp.max ??= this.itemTypes.class.reduce((sum, item) => sum + item.system.hitPoints, 0);
    for (const { source } of this.effects.contents) hp.max += source.hitPoints ?? 0;
    hp.effectiveMax = Math.max(hp.max + hp.tempmax, 0);
    hp.value = Math.min(hp.value, hp.effectiveMax);
    if (hd) hd.value = hd.max - hd.spent;
    for (const trait of ["dr", "di", "dv"]) {
      const { value = [], bypasses = [] } = system.traits[trait] ?? {};
      system.traits[trait] = { value: new Set(value), bypasses: new Set(bypasses) };
    }
    return system;
  }

  /** `getBarAttribute` in documents/token.mjs: the bar counts temporary points in. */
  get barFigures() {
    const { value, temp, effectiveMax } = this.system.attributes.hp;
    return { value: value + temp, max: effectiveMax };
  }

  /** `hasConditionEffect`: only exhaustion by the 2014 rules halves the maximum. */
  hasConditionEffect() {
    return false;
  }

  /** `preUpdateHP` in attributes.mjs: rising from 0 clears the death saves. */
  _preUpdate(changed, options) {
    const { hp } = this.system.attributes;
    if (hp.value === 0 && getProperty(changed, `${HP}.value`) > 0) {
      setProperty(changed, DEATH, { success: 0, failure: 0 });
    }
    setProperty(options, "dnd5e.hp", hp);
  }

  /** `onUpdateHP` in attributes.mjs: whoever lowers the points posts a concentration request. */
  _onUpdate(_changed, { dnd5e, isRest, isAdvancement }, user) {
    if (!dnd5e || isRest || isAdvancement || user !== game.user.id) return;
    const [was, now] = [dnd5e.hp, this.system.attributes.hp];
    const lost = was.value + was.temp - now.value - now.temp;
    if (lost > 0 && dnd5e.concentrationCheck !== false && this.statuses.has("concentrating")) {
      ChatMessage.create({ content: `dnd5e asks ${this.name} for a concentration save` });
    }
  }

  /** `modifyTokenAttribute`: all that is typed in the bar becomes an amount of damage. */
  modifyTokenAttribute(_attribute, value, isDelta) {
    return this.applyDamage(isDelta ? -value : this.barFigures.value - value, { isDelta });
  }

  /** `calculateDamage`, which a chat card also calls just to show its totals. */
  calculateDamage(given, options) {
    const parts = Object.assign(structuredClone(given), { amount: 0, temp: 0, tempMax: 0 });
    Hooks.call("dnd5e.preCalculateDamage", this, parts, options);
    const heals = options.originatingMessage?.flags.dnd5e.roll.type === "healing";
    for (const part of parts) {
      this.#defend(part, options);
      if (part.type === "healing" || (part.type === "maximum" && heals)) part.value *= -1;
      parts[{ temphp: "temp", maximum: "tempMax" }[part.type] ?? "amount"] += part.value;
    }
    // Halves are added up before they are rounded, unless they were resisted.
    parts.amount = Math.trunc(parts.amount + Math.min(parts.tempMax, 0));
    Hooks.call("dnd5e.calculateDamage", this, parts, options);
    return parts;
  }

  /** `#changeHasEffect`: what applied is noted in `active`. A magical weapon may bypass it. */
  #defend(part, { ignore, multiplier = 1 }) {
    part.active = {};
    const applies = (defence) => {
      const { value, bypasses } = this.system.traits[`d${defence[0]}`];
      const bypassed =
        PHYSICAL.includes(part.type) && [...(part.properties ?? [])].some((p) => bypasses.has(p));
      if (ignore === true || ignore?.[defence] || bypassed) return false;
      const byAll = value.has("ALL") && !HEALING_TYPES.includes(part.type);
      if (!byAll && !value.has(part.type)) return false;
      setProperty(part.active, `${byAll ? "all" : "type"}.${defence}`, true);
      return true;
    };
    if (applies("immunity")) return void Object.assign(part, { value: 0 });
    const change = ignore === true ? 0 : (this.system.traits.dm?.amount[part.type] ?? 0);
    if (change) setProperty(part.active, "type.modification", true);
    part.value = (change ? Math.max(part.value + change, 0) : part.value) * multiplier;
    if (applies("resistance")) part.value = Math.trunc(part.value / 2);
    if (applies("vulnerability")) part.value *= 2;
  }

  /** `applyDamage`: it clamps to its own points, and gives Foundry's hook no actor. */
  async applyDamage(damage, options = {}) {
    const isPlain = typeof damage === "number";
    if (isPlain) options.ignore ??= true;
    const total = this.calculateDamage(isPlain ? [{ value: damage }] : damage, options);
    const { value, temp, tempmax, effectiveMax } = this.system.attributes.hp;
    const soaked = clamp(total.amount, 0, temp);
    const updates = {
      [`${HP}.temp`]: Math.max(temp - soaked, total.temp),
      [`${HP}.tempmax`]: tempmax - total.tempMax,
      [`${HP}.value`]: clamp(value + soaked - total.amount, 0, effectiveMax - total.tempMax),
    };
    if (!Hooks.call("dnd5e.preApplyDamage", this, total.amount, updates, options)) return;
    const typed = { attribute: "attributes.hp", value: total.amount, isDelta: false, isBar: true };
    if (Hooks.call("modifyTokenAttribute", typed, updates)) await this.update(updates);
  }

  /** `getTargetOptions` and `_onApplyDamage` in applications/components/damage-application.mjs. */
  applyCard(parts, { critical = false, healing = false, ...options } = {}) {
    const flags = { dnd5e: { roll: { type: healing ? "healing" : "damage" } } };
    const originatingMessage = { flags, rolls: [{ isCritical: critical }] };
    const given = parts.map(([value, type, ...more]) => ({
      value,
      type,
      properties: new Set(more),
    }));
    const all = { multiplier: 1, originatingMessage, ...options };
    this.calculateDamage(given, all);
    return this.applyDamage(given, { ...all, isDelta: true });
  }

  /** `_processSubmitData` in applications/actor/config/hit-points-config.mjs moves the points too. */
  configureMaximum(max) {
    const { hp } = this.system.attributes;
    return this.update({ [HP]: { max, value: Math.max(hp.value + max - hp.max, 0) } });
  }

  /**
   * `transformInto` gives a token's own actor the beast's figures in one update. `polymorph` in
   * config.mjs keeps the hit points, and adds the beast's as temporary ones.
   */
  polymorph(points, keep) {
    const hp = keep.includes("hp") ? { temp: points } : { value: points, max: points };
    const flags = { dnd5e: { isPolymorphed: true, transformOptions: { keep } } };
    const attributes = { hp: { ...this._source.system.attributes.hp, ...hp }, ac: { value: 10 } };
    return this.update({ flags, system: { attributes } });
  }

  /** `revertOriginalForm` makes a new token, and names it as it deletes the old one. */
  async revert(id) {
    const [token, scene] = [this.parent, this.parent.parent];
    const uuid = `${scene.uuid}.Token.${id}`;
    const actor = `${uuid}.Actor.${this.id}`;
    await ask({ op: "create", uuid: actor, source: {} });
    await scene.embed("Token", id, { ...token.source, actor });
    await token.delete({ replacements: { [token.id]: uuid } });
  }

  /** `applyTempHP`, which a card's menu calls. */
  async applyTempHP(amount) {
    if (amount > this.system.attributes.hp.temp) await this.update({ [`${HP}.temp`]: amount });
  }

  /** `buildConfigure` in dice/basic-roll.mjs: a hook may call a roll off before its dialog. */
  async #rollSave(name, modifier, target) {
    if (!Hooks.call(`dnd5e.preRoll${name}`, { subject: this, target }, {}, {})) return null;
    const { die, bonus = 0 } = standin.dice.shift();
    // `addRollExhaustion`, by the 2024 rules.
    const total = die + bonus + modifier - 2 * this.system.attributes.exhaustion;
    await ChatMessage.create({ content: `dnd5e rolls ${total} for ${this.name}` });
    return [{ total, d20: { total: die }, options: { target } }];
  }

  /** `rollDeathSave`: it counts for itself, and a hook may stop that. */
  async rollDeathSave() {
    const { hp, death } = this.system.attributes;
    const rolls = hp.value === 0 && (await this.#rollSave("DeathSave", 0, 10));
    if (!rolls) return null;
    const counted = rolls[0].total >= 10 ? "success" : "failure";
    const updates = { [`${DEATH}.${counted}`]: death[counted] + 1 };
    const details = { subject: this, updates };
    if (Hooks.call("dnd5e.rollDeathSave", rolls, details)) await this.update(updates);
    return rolls;
  }

  /** `rollConcentration`: a failure ends nothing by itself. */
  async rollConcentration({ target = 10 } = {}) {
    const modifier = this.system.attributes.concentration.save;
    const rolls = await this.#rollSave("Concentration", modifier, target);
    if (rolls) Hooks.callAll("dnd5e.rollConcentration", rolls, { subject: this });
    return rolls;
  }

  get #spells() {
    return this.effects.filter(({ statuses }) => statuses.has("concentrating"));
  }

  /** `use` in documents/activity/mixin.mjs: the new spell begins before the old one ends. */
  async cast(name) {
    const [id, earlier] = [newId(), this.#spells];
    const source = { name: `Concentrating: ${name}`, statuses: ["concentrating"] };
    await this.embed("ActiveEffect", id, source);
    Hooks.callAll("dnd5e.beginConcentrating", this, { name }, this.effects.get(id), {});
    for (const effect of earlier) await effect.delete();
  }

  /** `endConcentration`. */
  async endConcentration() {
    for (const effect of this.#spells) await effect.delete();
  }

  /** `rollHitDie`: the actor is updated and then its class, unless a hook stops both. */
  async rollHitDie() {
    const item = this.itemTypes.class.find(({ system }) => system.hd.spent < system.levels);
    if (!item || !Hooks.call("dnd5e.preRollHitDie", { subject: this }, {}, {})) return null;
    const { value, effectiveMax } = this.system.attributes.hp;
    const rolls = [{ total: standin.dice.shift().die + this.system.abilities.con.mod }];
    const updates = {
      actor: { [`${HP}.value`]: Math.min(value + rolls[0].total, effectiveMax) },
      class: { "system.hd.spent": item.system.hd.spent + 1 },
    };
    if (!Hooks.call("dnd5e.rollHitDie", rolls, { subject: this, updates })) return rolls;
    await this.update(updates.actor);
    await item.update(updates.class);
    Hooks.callAll("dnd5e.postRollHitDie", rolls, { subject: this });
    return rolls;
  }

  /** `initiateRest` and `_rest`, with `autoSpendHitDice`, which goes by the actor's own points. */
  async rest(type, { autoHD = false } = {}) {
    const isLong = type === "long";
    const config = { type, autoHD, autoHDThreshold: 3, recoverTempMax: isLong };
    if (!Hooks.call(`dnd5e.${type}Rest`, this, config)) return;
    const isWounded = () => this.system.attributes.hp.value + 3 <= this.barFigures.max;
    while (autoHD && isWounded() && (await this.rollHitDie()));
    const result = { type, updateData: {}, updateItems: [] };
    if (isLong) {
      const { hp, exhaustion } = this.system.attributes;
      // The exhaustion is merged in, which expands the keys that were there.
      const rested = { value: hp.max, temp: 0, tempmax: 0 };
      const attributes = { hp: rested, exhaustion: Math.max(exhaustion - 1, 0) };
      result.updateData = { system: { attributes, spells: { spell1: { value: 4 } } } };
      result.updateItems = this.itemTypes.class.map(({ id }) => ({ id, "system.hd.spent": 0 }));
    }
    if (!Hooks.call("dnd5e.preRestCompleted", this, result, config)) return;
    await this.update(result.updateData, { isRest: true });
    for (const { id, ...changes } of result.updateItems) {
      await this.items.get(id).update(changes, { isRest: true });
    }
    Hooks.callAll("dnd5e.restCompleted", this, result, config);
  }

  /**
   * `#complete` in applications/advancement/advancement-manager.mjs sends the whole actor, with the
   * points that documents/advancement/hit-points.mjs added, and the class at the same time.
   */
  levelUp(gain) {
    const [item] = this.itemTypes.class;
    const system = structuredClone(this._source.system);
    system.attributes.hp.value += gain;
    const { levels, hitPoints } = item.system;
    const grown = {
      system: { levels: levels + 1, hitPoints: hitPoints + gain, hd: { max: levels + 1 } },
    };
    return Promise.all([
      this.update({ system }, { isAdvancement: true }),
      item.update(grown, { isAdvancement: true }),
    ]);
  }
}
