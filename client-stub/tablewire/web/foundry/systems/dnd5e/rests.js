/**
 * dnd5e's rests and hit dice. It goes on restoring spells and features itself.
 *
 * @import { Json } from "../../../client.js"
 * @import { Actor } from "../../game-system.js"
 */

import { characterOf } from "../../characters.js";
import { connected } from "../../connection.js";
import { changeBy, healthOf } from "../../health.js";
import { send } from "../../sending.js";
import { ID, warn } from "../../text.js";
import { ATTRIBUTES, creatureOf, hitDiceOf } from "./sheet.js";

/** @type {Map<string, number>} The points to which a hit die is about to bring an actor. */
const rolledUpTo = new Map();
/** @type {Map<string, {wanted: number, dice: number}>} By actor, while dice are spent for it. */
const automatic = new Map();
/** @type {Set<string>} The actors who have rolled a die that a class is about to be charged for. */
const uncharged = new Set();

/**
 * dnd5e spends dice until the actor looks healed, and the writer may meanwhile put an earlier figure
 * back on the actor. So what is still wanted is counted here.
 * @type {(actor: Actor, config: Json) => void}
 */
export function onRestBegun(actor, { autoHD, autoHDThreshold }) {
  if (!autoHD || !characterOf(actor)) return;
  const wanted = actor.system.attributes.hp.effectiveMax - autoHDThreshold + 1 - healthOf(actor);
  const dice = hitDiceOf(actor).reduce((sum, { max, spent }) => sum + max - spent, 0);
  automatic.set(actor.uuid, { wanted, dice });
}

/** @type {(config: {subject: Actor}) => boolean} */
export function beforeHitDie({ subject: actor }) {
  const left = automatic.get(actor.uuid);
  return !left || (left.wanted > 0 && left.dice > 0);
}

/** @type {(rolls: {total: number}[], data: {subject: Actor, updates: Json}) => void} */
export function onHitDie(rolls, { subject: actor, updates }) {
  if ("system.hd.spent" in updates.class) uncharged.add(actor.uuid);
  const value = updates.actor[`${ATTRIBUTES}.hp.value`];
  if (!characterOf(actor) || value === undefined) return;
  const { hp } = actor.system.attributes;
  // dnd5e has clamped it, though to points that may be out of date.
  const whole = rolls.reduce((sum, { total }) => sum + total, 0);
  const healed = value < hp.effectiveMax ? value - hp.value : whole;
  changeBy(actor, healed);
  const left = automatic.get(actor.uuid);
  if (left) automatic.set(actor.uuid, { wanted: left.wanted - healed, dice: left.dice - 1 });
  rolledUpTo.set(actor.uuid, value);
  const spent = updates.actor[`${ATTRIBUTES}.hd.spent`];
  const [pool] = spent === undefined ? [] : hitDiceOf(actor);
  if (pool) spendHitDice(actor, pool.die, spent - pool.spent);
}

/**
 * dnd5e may write a hit die's points itself, since the rest's dialog and its card read them back.
 * @type {(actor: Actor, value: unknown) => boolean}
 */
export function isHitDieHealing(actor, value) {
  const expected = rolledUpTo.get(actor.uuid);
  rolledUpTo.delete(actor.uuid);
  return expected !== undefined && expected === value;
}

/** @type {(actor: Actor, die: string, count: number) => void} */
function spendHitDice(actor, die, count) {
  const who = creatureOf(actor);
  if (who && count) send("spend_hit_dice", { actor: who.id, die, count }).catch(warn);
}

/** @type {(item: any, changed: Json, options: Json) => void} A character's dice are its classes'. */
export function onClassEdited(item, changed, options) {
  const spent = changed.system?.hd?.spent;
  if (item.type !== "class" || spent === undefined || ID in options) return;
  // The writer may have changed the class's count since dnd5e added one to it.
  const count = uncharged.delete(item.parent?.uuid) ? 1 : spent - item.system.hd.spent;
  if (!creatureOf(item.parent) || options.isAdvancement) return;
  if (options.isRest) delete changed.system.hd.spent;
  else spendHitDice(item.parent, item.system.hd.denomination, count);
}

/** @type {(actor: Actor, result: Json, config: Json) => void} */
export function onRest(actor, { type, updateData }, { recoverTempMax }) {
  const [id, who] = [characterOf(actor), creatureOf(actor)];
  automatic.delete(actor.uuid);
  if (!id) return;
  if (!who) {
    const { bar } = connected().table.state.characters[id];
    if (type === "long" && bar) changeBy(actor, bar.max - healthOf(actor));
  } else if (type === "long") {
    const { max_hp_raised, max_hp_lowered } = who.sheet ?? {};
    if (recoverTempMax && (max_hp_raised || max_hp_lowered)) {
      send("restore_maximum", { targets: [id] }).catch(warn);
    }
    // dnd5e leaves exhaustion alone for one who has gone without food or water.
    const fed = foundry.utils.getProperty(updateData, `${ATTRIBUTES}.exhaustion`) !== undefined;
    send("long_rest", { targets: [id], fed }).catch(warn);
  } else if (type === "short") send("short_rest", { actor: id }).catch(warn);
}
