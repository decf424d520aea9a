/**
 * Death saves and concentration. The room asks and keeps the count, and dnd5e rolls, since it knows
 * of advantage, blessings and lucky feats.
 *
 * @import { Character, Json, Prompt } from "../../../client.js"
 * @import { Actor } from "../../game-system.js"
 * @typedef {{total: number, d20: {total: number}, options: {target?: number}}} Roll
 */

import { actorOf } from "../../characters.js";
import { connected, current, hasWriter, isWriter } from "../../connection.js";
import { send } from "../../sending.js";
import { t, warn } from "../../text.js";
import { creatureOf, isFifthEdition } from "./sheet.js";

const [DEATH, CONCENTRATION] = ["death_save", "concentration_save"];
const CONCENTRATING = "concentrating";

/** @type {string[]} Those who were concentrating when the room last changed. */
let casters = [];

/** @type {(actor: Actor, action: string, dc?: number) => Prompt | undefined} */
function owed(actor, action, dc) {
  const answered = connected().table.unsent.map(({ args }) => args.prompt);
  const open = (creatureOf(actor)?.prompts ?? []).filter(
    (prompt) => prompt.action === action && !answered.includes(prompt.id),
  );
  return open.find((prompt) => prompt.dc === dc) ?? open[0];
}

/** @type {(actor: Actor, prompt: Prompt) => Promise<unknown> | undefined} */
export function answer(actor, prompt) {
  if (!isFifthEdition()) return undefined;
  if (prompt.action === DEATH) return actor.rollDeathSave();
  return prompt.action === CONCENTRATION
    ? actor.rollConcentration({ target: prompt.dc })
    : undefined;
}

/** @type {(prompt: Prompt) => boolean} If the room takes no dice from players, it rolls instead. */
function isLeftToRoom({ action, args }) {
  const { state, seat } = connected().table;
  if (seat.role === "gm" || state.room.options.typed_rolls !== "gm") return false;
  send(action, args).catch(warn);
  return true;
}

/** @type {(config: {subject: Actor}) => boolean} */
export function beforeDeathSave({ subject: actor }) {
  if (!creatureOf(actor)) return true;
  const prompt = owed(actor, DEATH);
  if (!prompt) warn(t("Save.NotOwed", { name: actor.name }));
  return Boolean(prompt && !isLeftToRoom(prompt));
}

/** @type {(rolls: Roll[], data: {subject: Actor}) => boolean} */
export function onDeathSave([roll], { subject: actor }) {
  if (!creatureOf(actor)) return true;
  const prompt = owed(actor, DEATH);
  if (prompt) sendRoll(actor, prompt, roll);
  else warn(t("Save.NotOwed", { name: actor.name }));
  return false;
}

/** @type {(config: {subject: Actor, target?: number}) => boolean} */
export function beforeConcentrationSave({ subject: actor, target }) {
  const prompt = creatureOf(actor) && owed(actor, CONCENTRATION, target);
  return !(prompt && isLeftToRoom(prompt));
}

/** @type {(rolls: Roll[], data: {subject: Actor}) => void} A GM may call for one that is not owed. */
export function onConcentrationSave([roll], { subject: actor }) {
  const prompt = creatureOf(actor) && owed(actor, CONCENTRATION, roll.options.target);
  if (prompt) sendRoll(actor, prompt, roll);
}

/** @type {(actor: Actor, prompt: Prompt, roll: Roll) => void} The bonus makes the totals agree. */
function sendRoll(actor, { action, args }, { total, d20 }) {
  const { constitution_save = 0, exhaustion = 0 } = creatureOf(actor)?.sheet ?? {};
  const penalty = connected().table.state.room.options.edition === "2024" ? 2 * exhaustion : 0;
  const bonus = total - d20.total + penalty - (action === CONCENTRATION ? constitution_save : 0);
  send(action, { ...args, roll: d20.total, bonus: bonus ? String(bonus) : undefined }).catch(warn);
}

/** @type {(actor: Actor, item: {name: string}) => void} */
export function onSpellBegun(actor, { name }) {
  const who = creatureOf(actor);
  if (who) send("concentrate", { actor: who.id, spell: name }).catch(warn);
}

/** @param {string} id */
const isSpellOnItsWay = (id) =>
  connected().table.unsent.some(
    ({ action, args }) => action === "concentrate" && args.actor === id,
  );

/**
 * A spell's effect ends with the other icons, but those are not written for a hidden character, or
 * with no GM connected. The writer then ends it here, or else the caster's player does.
 */
export function onRoomChanged() {
  const [before, characters] = [casters, current?.table.state.characters ?? {}];
  casters = Object.keys(characters).filter((id) => characters[id].sheet?.concentrating);
  for (const id of before) {
    const who = characters[id];
    if (!who?.sheet || who.sheet.concentrating || isSpellOnItsWay(id)) continue;
    const isOurs = hasWriter()
      ? isWriter() && who.visibility === "hidden"
      : who.owner === connected().table.seat.id;
    /** @type {Actor} */
    const actor = isOurs && actorOf(who);
    // Another tab of this player's may have ended it first.
    if (actor?.isOwner) actor.endConcentration().catch(console.warn);
  }
}

/** @type {(effect: any, options: Json, user: string) => void} */
export function onEffectDeleted({ parent: actor, statuses }, _options, user) {
  if (
    user !== game.user.id ||
    !statuses.has(CONCENTRATING) ||
    actor?.statuses?.has(CONCENTRATING)
  ) {
    return;
  }
  const who = creatureOf(actor);
  if (who && (who.sheet?.concentrating || isSpellOnItsWay(who.id))) {
    send("end_concentration", { actor: who.id }).catch((error) => {
      // Another tab of this user's has said so first.
      if (error.reason !== "not_concentrating") warn(error);
    });
  }
}

/** @type {(who: Character, secret?: Character) => string[] | undefined} */
export function statuses({ status, sheet }, secret) {
  if (!isFifthEdition()) return undefined;
  const fallen = { dying: ["unconscious"], stable: ["unconscious", "stable"] }[status] ?? [];
  // Everyone is told that a creature concentrates, if not on what.
  return (sheet ?? secret?.sheet)?.concentrating ? [...fallen, CONCENTRATING] : fallen;
}

/** @type {(actor: Actor, id: string, active: boolean) => Promise<unknown> | undefined} */
export function setStatus(actor, id, active) {
  if (id !== CONCENTRATING) return undefined;
  // A spell has an effect of its own, and dnd5e ends with it all that depends on it.
  if (!active) return actor.endConcentration();
  return actor.statuses.has(id) ? Promise.resolve() : undefined;
}
