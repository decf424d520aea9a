/**
 * A dnd5e actor as a sheet of `srd5`, and back.
 *
 * @import { Character, Json } from "../../../client.js"
 * @import { Actor } from "../../game-system.js"
 */

import { characterOf } from "../../characters.js";
import { connected, current } from "../../connection.js";
import { ID } from "../../text.js";

export const ATTRIBUTES = "system.attributes";
const PHYSICAL = ["bludgeoning", "piercing", "slashing"];
const HIT_DIE = /^d(4|6|8|10|12|20)$/;

export const isFifthEdition = () => current?.table.state.room.system === "srd5";

/** @type {(actor: Actor) => ({id: string} & Character) | undefined} If it is one of `srd5`. */
export function creatureOf(actor) {
  const id = isFifthEdition() && characterOf(actor);
  return id ? { ...connected().table.state.characters[id], id } : undefined;
}

/** @type {(actor: Actor) => number} The part of the temporary maximum that is not from effects. */
const storedTempMax = (actor) => actor._source.system.attributes.hp.tempmax ?? 0;

/** @type {(actor: Actor) => boolean} */
export const isBoosted = (actor) =>
  (actor.system.attributes.hp.tempmax ?? 0) > (isFifthEdition() ? storedTempMax(actor) : 0);

/** @type {(actor: Actor) => string} Levels and the hit points' own settings, but no effect. */
export function basis(actor) {
  const { max, bonuses } = actor._source.system.attributes.hp;
  const levels = actor.itemTypes.class.map((/** @type {any} */ { system }) => system.levels);
  return String([max, bonuses?.level, bonuses?.overall, ...levels]);
}

/** @type {(actor: Actor, changed?: Json) => boolean} Only a token's own actor keeps its uuid. */
export function isTransformed(actor, changed) {
  const { isPolymorphed, transformOptions } = { ...actor.flags.dnd5e, ...changed?.flags?.dnd5e };
  const keepsPoints = ["hp", "self"].some((kept) => transformOptions?.keep?.includes(kept));
  return Boolean(actor.isToken && isPolymorphed && !keepsPoints);
}

/** @type {(actor: Actor) => number} */
export function maximum(actor) {
  const { max, tempmax, effectiveMax } = actor.system.attributes.hp;
  if (!isFifthEdition()) return effectiveMax;
  const fromEffects = (tempmax ?? 0) - storedTempMax(actor);
  if (!actor.hasConditionEffect("halfHealth")) return max + fromEffects;
  // The room halves it for exhaustion too, and knows the odd point that halving has dropped.
  const whole = creatureOf(actor)?.sheet?.max_hp;
  return Math.floor(whole / 2) === max ? whole : 2 * max;
}

/** @type {(actor: Actor) => {die: string, max: number, spent: number, holder: any, path: string}[]} */
export function hitDiceOf(actor) {
  const { hd } = actor.system.attributes;
  const pools =
    actor.type === "character"
      ? actor.itemTypes.class.map((/** @type {any} */ holder) => {
          const { denomination: die, max, spent } = holder.system.hd;
          return { die, max, spent, holder, path: "system.hd.spent" };
        })
      : [{ ...hd, die: `d${hd?.denomination}`, holder: actor, path: `${ATTRIBUTES}.hd.spent` }];
  return pools.filter((/** @type {Json} */ { die, max }) => HIT_DIE.test(die) && max > 0);
}

/** @type {(actor: Actor, count: "max" | "spent") => Record<string, number>} */
function hitDiceBySize(actor, count) {
  /** @type {Record<string, number>} */
  const sizes = {};
  for (const pool of hitDiceOf(actor)) {
    const some = Math.min(pool[count] ?? 0, pool.max);
    if (some) sizes[pool.die] = (sizes[pool.die] ?? 0) + some;
  }
  return sizes;
}

/** @type {(type: unknown) => boolean} A world may have damage types of its own. */
export const isKnownType = (type) =>
  type !== "all" && connected().system.sheet.properties.resistances.items.enum.includes(type);

/** @type {(trait?: {value: Set<string>, bypasses?: Set<string>}) => string[]} */
function typesIn(trait) {
  if (trait?.value.has("ALL")) return ["all"];
  // The room cannot tell a magical weapon, so a defence that one gets past is left to dnd5e.
  const types = [...(trait?.value ?? [])].filter(isKnownType);
  return trait?.bypasses?.size ? types.filter((type) => !PHYSICAL.includes(type)) : types;
}

/** @type {(actor: Actor) => Json} */
export function facts(actor) {
  if (!isFifthEdition()) return {};
  const { attributes, abilities, traits } = actor.system;
  /** @type {(figure: unknown) => number} */
  const whole = (figure) => Math.trunc(Number(figure)) || 0;
  return {
    armor_class: Math.max(whole(attributes.ac?.value), 0),
    initiative_bonus: whole(attributes.init?.total),
    constitution: whole(abilities?.con?.mod),
    constitution_save: whole(attributes.concentration?.save),
    hit_dice: hitDiceBySize(actor, "max"),
    resistances: typesIn(traits?.dr),
    immunities: typesIn(traits?.di),
    vulnerabilities: typesIn(traits?.dv),
  };
}

/** @type {(actor: Actor) => Json} */
export function startingSheet(actor) {
  if (!isFifthEdition()) return {};
  const { hp, death, exhaustion } = actor.system.attributes;
  const spell = actor.effects.contents.find((/** @type {any} */ { statuses }) =>
    statuses.has("concentrating"),
  );
  /** @param {string} status The room works a new character's status out from its saves. */
  const isDown = (status) => !hp.value && actor.statuses.has(status);
  return {
    hp: hp.value ?? 0,
    temp_hp: hp.temp ?? 0,
    max_hp_raised: Math.max(storedTempMax(actor), 0),
    max_hp_lowered: Math.max(-storedTempMax(actor), 0),
    death_successes: isDown("stable") ? 3 : Math.min(death?.success ?? 0, 3),
    death_failures: isDown("dead") ? 3 : Math.min(death?.failure ?? 0, 3),
    exhaustion: Math.min(exhaustion ?? 0, 6),
    hit_dice_spent: hitDiceBySize(actor, "spent"),
    concentrating: spell?.name.split(": ").at(-1) ?? null,
    dies_at_zero: actor.type !== "character" && !actor.system.traits?.important,
  };
}

/** @type {(sheet: Json) => Record<string, number>} By path among the actor's attributes. */
export const figuresIn = (sheet) => ({
  "hp.temp": sheet.temp_hp,
  "hp.tempmax": sheet.max_hp_raised - sheet.max_hp_lowered,
  "death.success": sheet.death_successes,
  "death.failure": sheet.death_failures,
  exhaustion: sheet.exhaustion,
});

/** @type {(actor: Actor, who: Character) => Promise<void>} */
export async function write(actor, { bar, sheet = {} }) {
  const isFifth = "hit_dice_spent" in sheet && "temp_hp" in sheet;
  const figures = { "hp.value": bar?.value, ...(isFifth && figuresIn(sheet)) };
  const changes = Object.entries(figures)
    .map(([path, figure]) => /** @type {const} */ ([`${ATTRIBUTES}.${path}`, figure]))
    .filter(([path, figure]) => {
      // A vehicle has no death saves, and an emptied box stores null.
      const stored = foundry.utils.getProperty(actor._source, path);
      return stored !== undefined && (stored ?? 0) !== figure;
    });
  // The room has asked for the save already, if it knows of the spell.
  const options = { [ID]: true, dnd5e: { concentrationCheck: !sheet.concentrating } };
  if (changes.length) await actor.update(Object.fromEntries(changes), options);
  if (!isFifth) return;

  const [shown, left] = [hitDiceBySize(actor, "spent"), { ...sheet.hit_dice_spent }];
  for (const { die, max, spent, holder, path } of hitDiceOf(actor)) {
    // Of two classes with one size of die, dnd5e's own split is kept for as long as it adds up.
    if ((shown[die] ?? 0) === (sheet.hit_dice_spent[die] ?? 0)) continue;
    const share = Math.min(left[die] ?? 0, max);
    left[die] = (left[die] ?? 0) - share;
    if (share !== spent) await holder.update({ [path]: share }, { [ID]: true });
  }
}
