/**
 * What an actor's sheet gives the room: all of a new character, and from then on whatever its game
 * system works out, such as the maximum.
 *
 * @import { Character, Json } from "../client.js"
 */

import { TablewireError } from "../client.js";
import { actAsWriter } from "../tabletop/writer.js";
import { actorOf, barOf, storedBarOf } from "./characters.js";
import { connected, isWriter, writerJob } from "./connection.js";
import { gameSystem } from "./game-system.js";
import { savedBases, setBases } from "./settings.js";
import { warn } from "./text.js";

/** @type {Map<string, {facts: Json, basis?: string}>} By room and character, as last dealt with. */
const known = new Map();
/** @type {Map<string, string>} What a room would not take as it was given, by actor. */
const declined = new Map();

export function watchSheets() {
  Hooks.on("tablewire.change", followSheets);
  Hooks.on("updateActor", followSheets);
  for (const kind of /** @type {const} */ (["Item", "ActiveEffect"])) {
    for (const op of /** @type {const} */ (["create", "update", "delete"])) {
      Hooks.on(`${op}${kind}`, followSheets);
    }
  }
}

/** @type {(part: "value" | "max" | "lost") => string | undefined} The game's field for it. */
function fieldFor(part) {
  const fields = Object.entries(connected().system.sheet.properties);
  return fields.find(([, field]) => field["x-bar"] === part)?.[0];
}

/** @type {(actor: Actor.Implementation) => number | undefined} Unless the room decides it. */
export function systemsMaximum(actor) {
  const shown = barOf(actor);
  if (!shown) return undefined;
  const isDerived = typeof storedBarOf(actor)?.max !== "number";
  return gameSystem().maximum?.(actor) ?? (isDerived ? shown.max : undefined);
}

/** @type {(actor: Actor.Implementation) => Json} */
export function factsOf(actor) {
  if (!barOf(actor)) return {};
  const [field, max] = [fieldFor("max"), Math.floor(Number(systemsMaximum(actor)))];
  return { ...(field && max >= 1 && { [field]: max }), ...gameSystem().facts?.(actor) };
}

/** @type {(actor: Actor.Implementation, health: {value: number, max: number} | null) => Json} */
export function newSheet(actor, health) {
  if (!health) return {};
  const figures = { ...health, lost: health.max - health.value };
  const parts = /** @type {const} */ (["value", "max", "lost"]);
  const bar = parts.map((part) => [fieldFor(part), figures[part]]).filter(([field]) => field);
  const more = barOf(actor) && gameSystem().startingSheet?.(actor);
  return { ...Object.fromEntries(bar), ...factsOf(actor), ...more };
}

/** @type {(value: unknown) => string} Lists and mappings are alike in any order. */
function canonical(value) {
  if (value === null || typeof value !== "object") return String(value);
  return String((Array.isArray(value) ? [...value] : Object.entries(value)).sort());
}

const followSheets = writerJob(async () => {
  for (const id of Object.keys(connected().table.state.characters)) {
    const who = isWriter() && connected().table.state.characters[id];
    const actor = who && actorOf(who);
    if (!who || !actor || gameSystem().isTransformed?.(actor)) continue;
    try {
      await followSheet(id, who, actor);
    } catch (error) {
      const isRefusal = error instanceof TablewireError && error.code !== "disconnected";
      if (isRefusal) warn(`${who.name}: ${error.message}`);
      else console.warn(`Tablewire cannot follow ${actor.uuid}:`, error);
    }
  }
  if (isWriter()) await saveBases();
});

/** The next writer needs these, to tell a level from an effect that came while no GM was here. */
async function saveBases() {
  const { room, characters } = connected().table.state;
  const saved = savedBases();
  const others = Object.entries(saved).filter(([key]) => !key.startsWith(`${room.id} `));
  const bases = Object.fromEntries(others);
  for (const [id, { visibility }] of Object.entries(characters)) {
    const key = `${room.id} ${id}`;
    const basis = known.get(key)?.basis ?? saved[key];
    // Players can read the setting.
    if (basis && visibility === "full") bases[key] = basis;
  }
  if (canonical(bases) !== canonical(saved)) await setBases(bases);
}

/** @type {(target: string, who: Character, actor: Actor.Implementation) => Promise<void>} */
async function followSheet(target, who, actor) {
  const { table } = connected();
  const key = `${table.state.room.id} ${target}`;
  const [facts, basis] = [factsOf(actor), barOf(actor) && gameSystem().basis?.(actor)];
  const before = known.get(key)?.facts;
  const oldBasis = savedBases()[key] ?? known.get(key)?.basis;
  /** @type {(other: Json | undefined, field: string) => boolean} */
  const differs = (other, field) => canonical(facts[field]) !== canonical(other?.[field]);
  // A secret character may have other figures than its actor shows, so only changes are sent.
  const fields = Object.keys(facts)
    .filter((field) => differs(who.sheet, field))
    .filter((field) => who.visibility === "full" || (before && differs(before, field)));
  const attempt = JSON.stringify(fields.map((field) => [facts[field], who.sheet?.[field]]));
  if (!fields.length) declined.delete(actor.uuid);
  if (!fields.length || declined.get(actor.uuid) === attempt)
    return void known.set(key, { facts, basis });

  const sheet = Object.fromEntries(fields.map((field) => [field, facts[field]]));
  const [max, value] = [fieldFor("max") ?? "", fieldFor("value")];
  // A game that counts the health lost moves the points by itself.
  const moves = differs(before, max) && !fieldFor("lost") && who.status === "up";
  const amount = moves ? sheet[max] - who.sheet?.[max] : 0;
  const isRebuilt = oldBasis === undefined ? undefined : oldBasis !== basis;
  if (amount < 0 && isRebuilt && value) sheet[value] = Math.max(who.sheet?.[value] + amount, 1);
  declined.set(actor.uuid, attempt);
  await actAsWriter(table, "edit_character", { target, sheet }).catch((error) => {
    if (!table.holdsLease) declined.delete(actor.uuid);
    throw error;
  });
  known.set(key, { facts, basis });
  if (amount > 0 && (isRebuilt ?? !gameSystem().isBoosted?.(actor))) {
    await table.act("heal", { targets: [target], amount });
  }
}
