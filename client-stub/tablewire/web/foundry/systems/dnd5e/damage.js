/**
 * dnd5e's bars, buttons and chat cards. They all end in `applyDamage`, whose result is clamped to
 * the actor's points, so the amounts are taken from its hooks.
 *
 * dnd5e decides which defences count, as it knows of magical weapons and of the GM's toggles on the
 * card. The room is told which, and does not look at its own.
 *
 * @import { Json } from "../../../client.js"
 * @import { Actor } from "../../game-system.js"
 * @typedef {{value: number, type?: string, active?: Json}} Part
 * @typedef {Part[] & {amount: number, temp: number, tempMax: number}} Worked
 */

import { characterOf } from "../../characters.js";
import { changeBy, figuresOf, takesFigure } from "../../health.js";
import { send } from "../../sending.js";
import { warn } from "../../text.js";
import { ATTRIBUTES, creatureOf, isKnownType, isTransformed } from "./sheet.js";

const DEFENCES = ["immunity", "resistance", "vulnerability"];
const NOT_DAMAGE = ["healing", "temphp", "maximum"];

/** @type {WeakMap<object, {rolled: number[], worked?: Worked}>} By the options of one call. */
const calculations = new WeakMap();

/** @type {(actor: Actor, parts: Part[], options: Json) => void} */
export function onCalculating(_actor, parts, options) {
  calculations.set(options, { rolled: parts.map(({ value }) => value) });
}

/** @type {(actor: Actor, worked: Worked, options: Json) => void} */
export function onCalculated(_actor, worked, options) {
  Object.assign(calculations.get(options) ?? {}, { worked });
}

/** @type {(actor: Actor, total: number, updates: Json, options: Json) => unknown} */
export function onApplyDamage(actor, total, updates, options) {
  const { rolled = [], worked } = calculations.get(options) ?? {};
  if (!characterOf(actor) || !worked || isTransformed(actor)) return;
  const [who, { hp }] = [creatureOf(actor), actor.system.attributes];
  const [ownTemp, isPlain] = [hp.temp ?? 0, worked.every(({ type }) => !type)];
  // A higher maximum heals in the room by itself.
  let amount = total - Math.min(worked.tempMax ?? 0, 0);
  if (isPlain && options.isDelta === false) {
    // A figure was typed in the bar, and dnd5e has taken it from points that may be out of date.
    if (!takesFigure(actor)) return false;
    const { value, temp } = figuresOf(actor);
    amount += value + (who ? temp : ownTemp) - hp.value - ownTemp;
  }
  delete updates[`${ATTRIBUTES}.hp.value`];

  if (!who) {
    const soaked = Math.min(Math.max(amount, 0), ownTemp);
    updates[`${ATTRIBUTES}.hp.temp`] = Math.max(ownTemp - soaked, worked.temp);
    return changeBy(actor, soaked - amount);
  }
  for (const field of ["temp", "tempmax"]) delete updates[`${ATTRIBUTES}.hp.${field}`];
  /** @type {(action: string, args: Json) => unknown} */
  const act = (action, args) => send(action, { targets: [who.id], ...args }).catch(warn);
  const hit = !isPlain && amount >= 0 && hitOf(who.id, amount, rolled, worked, options);
  if (hit) act("damage", hit);
  else changeBy(actor, -amount);
  const [temp, lowered] = [Math.trunc(worked.temp), Math.trunc(worked.tempMax ?? 0)];
  if (temp > 0) act("grant_temporary", { amount: temp });
  if (lowered) act(lowered > 0 ? "lower_maximum" : "raise_maximum", { amount: Math.abs(lowered) });
}

/**
 * Give the args of a `damage` that comes to `total`.
 * @type {(id: string, total: number, rolled: number[], worked: Part[], options: Json) => Json | null}
 */
function hitOf(id, total, rolled, worked, { multiplier = 1, originatingMessage }) {
  const parts = worked
    .map(({ type, value, active }, index) => ({
      type,
      value,
      amount: rolled[index],
      defences: DEFENCES.filter((name) => active?.type?.[name] || active?.all?.[name]),
    }))
    .filter(({ type }) => !NOT_DAMAGE.includes(type ?? ""));
  if (!parts.length) return null;

  const scale = { 0.5: { halved: [id] }, 1: {}, 2: { doubled: [id] } }[Number(multiplier)];
  const kinds = new Set(
    parts.map(({ type, defences }) => `${isKnownType(type) && type} ${defences}`),
  );
  const isExplained =
    scale &&
    kinds.size === parts.length &&
    parts.every(({ amount }) => Number.isInteger(amount) && amount >= 0) &&
    sum(parts.map((part) => takenInRoom(part, multiplier))) === total;
  // Thresholds, flat changes and dnd5e's own rounding have no steps in the room, so it gets results.
  const sent = (isExplained ? parts : sharesOf(total, parts)).map(({ type, amount, defences }) => ({
    amount,
    type: isKnownType(type) ? type : null,
    defences,
  }));
  return {
    ...(sent.length === 1 ? sent[0] : { parts: sent }),
    ...(isExplained && scale),
    ...(originatingMessage?.rolls?.[0]?.isCritical && { critical: true }),
  };
}

/** @type {(figures: number[]) => number} */
const sum = (figures) => figures.reduce((a, b) => a + b, 0);

/** @type {(part: {amount: number, defences: string[]}, multiplier: number) => number} */
function takenInRoom({ amount, defences }, multiplier) {
  if (defences.includes("immunity")) return 0;
  const scaled = Math.floor(amount * multiplier);
  const resisted = defences.includes("resistance") ? Math.floor(scaled / 2) : scaled;
  return defences.includes("vulnerability") ? 2 * resisted : resisted;
}

/** @type {(total: number, parts: Part[]) => {type?: string, amount: number, defences: string[]}[]} */
function sharesOf(total, parts) {
  let left = total;
  const shares = parts.map(({ type, value }) => {
    const amount = Math.min(Math.max(Math.ceil(value), 0), left);
    left -= amount;
    return { type, amount, defences: [] };
  });
  shares[0].amount += left;
  return shares;
}
