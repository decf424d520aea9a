/**
 * Bars, status icons and the defeated mark.
 *
 * @import { Character, Table } from "../client.js"
 */

import { titled } from "../panel/words.js";
import { actorOf, barOf, storedBarOf } from "./characters.js";
import { connected, isWriter } from "./connection.js";
import { gameSystem } from "./game-system.js";
import { barPath } from "./settings.js";
import { systemsMaximum } from "./sheets.js";
import { ID, t, warn } from "./text.js";

const OWN_STATUS_ICON = "icons/svg/falling.svg";

let warnedOfPath = "";

/** @param {Table} watcher */
export async function updateActors(watcher) {
  for (const id of Object.keys(watcher.state.characters)) {
    // Each is read as late as can be, since the room moves on while Foundry is written.
    const who = () => watcher.state.characters[id];
    const actor = who() && actorOf(who());
    if (!actor || !isWriter()) continue;
    try {
      // Statuses go first, because systems react to a new bar by what they find there.
      const before = who();
      await updateStatuses(actor, before, connected().table.state.characters[id]);
      if (isWriter() && who() === before) await updateHealth(actor, before);
    } catch (error) {
      console.warn(`Tablewire cannot update ${actor.uuid}:`, error);
    }
  }
}

/** @type {(actor: Actor.Implementation, who: Character) => Promise<void>} */
export async function updateHealth(actor, who) {
  const [{ bar, name }, shown, path] = [who, barOf(actor), barPath()];
  if (bar && !shown && warnedOfPath !== path) {
    warnedOfPath = path;
    warn(t("Link.NoBar", { name, path }));
  }
  if (!bar || !shown || gameSystem().isTransformed?.(actor)) return;
  const { write } = gameSystem();
  if (write) return write(actor, who);
  const stored = storedBarOf(actor) ?? shown;
  const max = systemsMaximum(actor) === undefined && stored.max !== bar.max;
  if (stored.value === bar.value && !max) return;
  const changes = {
    [`system.${path}.value`]: bar.value,
    ...(max && { [`system.${path}.max`]: bar.max }),
  };
  // This option tells `onActorEdited` that the write is the module's own, and is not damage.
  await actor.update(changes, /** @type {any} */ ({ [ID]: true }));
}

/** @type {(actor: Actor.Implementation, who: Character, secret?: Character) => Promise<void>} */
async function updateStatuses(actor, who, secret) {
  const defeated = CONFIG.specialStatusEffects.DEFEATED;
  const isDead = who.health_word === "dead";
  const wanted = who.conditions.flatMap(({ name }) => knownStatus(name) ?? []);
  const own = () => (who.status === "up" ? [] : [statusFor(who.status)]);
  wanted.push(...(isDead ? [defeated] : (gameSystem().statuses?.(who, secret) ?? own())));
  // The module removes only the icons that it added. A flag records each before it is added and
  // until it is removed, so that the next writer can finish an interrupted update.
  const ours = [...new Set([...(actor.getFlag(ID, "statuses") ?? []), ...wanted])];
  await recordStatuses(actor, ours);
  for (const id of ours) await setStatus(actor, id, wanted.includes(id));
  if (ours.includes(defeated)) await markDefeated(actor, isDead);
  await recordStatuses(
    actor,
    ours.filter((id) => wanted.includes(id)),
  );
}

/**
 * This toggles whatever `actor.statuses` says, since not every system lists its conditions there.
 * @type {(actor: Actor.Implementation, id: string, active: boolean) => Promise<unknown>}
 */
async function setStatus(actor, id, active) {
  // Foundry will not take off a status that this tab has not registered.
  if (id.startsWith(`${ID}-`)) statusFor(id.slice(ID.length + 1));
  if (!knownStatus(id)) return;
  const overlay = id === CONFIG.specialStatusEffects.DEFEATED;
  await (gameSystem().setStatus?.(actor, id, active) ??
    actor.toggleStatusEffect(id, { active, overlay }));
}

/**
 * Take off the icons that only this module knows, and leave the others to the game system.
 * @param {Actor.Implementation} actor
 */
export async function releaseStatuses(actor) {
  for (const id of actor.getFlag(ID, "statuses") ?? []) {
    if (id.startsWith(`${ID}-`)) await setStatus(actor, id, false);
  }
  await actor.unsetFlag(ID, "statuses");
}

/** @type {(actor: Actor.Implementation, ids: string[]) => Promise<void>} */
async function recordStatuses(actor, ids) {
  const recorded = actor.getFlag(ID, "statuses") ?? [];
  if (String(recorded) !== String(ids)) await actor.setFlag(ID, "statuses", ids);
}

/** @type {(actor: Actor.Implementation, isDead: boolean) => Promise<void>} */
async function markDefeated(actor, isDead) {
  for (const combatant of game.combats.contents.flatMap((combat) => combat.combatants.contents)) {
    if (combatant.actor?.uuid === actor.uuid && combatant.defeated !== isDead) {
      await combatant.update({ defeated: isDead });
    }
  }
}

/** @type {(name: string) => string | undefined} Stunned, for one, has the id `stun`. */
function knownStatus(name) {
  // Effects are a list in v13, and an object in v14.
  const [effects, wanted] = [Object.values(CONFIG.statusEffects), name.toLowerCase()];
  const byId = effects.find(({ id }) => id.toLowerCase() === wanted);
  return (byId ?? effects.find((e) => game.i18n.localize(e.name ?? "").toLowerCase() === wanted))
    ?.id;
}

/**
 * Give the id of Foundry's status effect of this name, and register one if there is none.
 * @param {string} status
 */
function statusFor(status) {
  const id = knownStatus(`${ID}-${status}`) ?? knownStatus(status) ?? `${ID}-${status}`;
  if (!knownStatus(id)) {
    const effect = { id, name: titled(status), img: OWN_STATUS_ICON, hud: false };
    if (Array.isArray(CONFIG.statusEffects)) CONFIG.statusEffects.push(effect);
    else Object.assign(CONFIG.statusEffects, { [id]: effect });
  }
  return id;
}
