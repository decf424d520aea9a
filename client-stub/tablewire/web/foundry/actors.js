/**
 * Bars, status icons and the defeated mark.
 *
 * @import { Character, View } from "../client.js"
 */

import { titled } from "../panel/words.js";
import { actorOf, barOf } from "./characters.js";
import { isWriter } from "./connection.js";
import { barPath } from "./settings.js";
import { ID, t, warn } from "./text.js";

const OWN_STATUS_ICON = "icons/svg/falling.svg";

let warnedOfPath = "";

/** @param {View} publicView */
export async function updateActors(publicView) {
  for (const who of Object.values(publicView.characters)) {
    const actor = actorOf(who);
    if (!actor || !isWriter()) continue;
    try {
      await updateBar(actor, who);
      await updateStatuses(actor, who);
    } catch (error) {
      console.warn(`Tablewire cannot update ${actor.uuid}:`, error);
    }
  }
}

/** @type {(actor: Actor.Implementation, who: Character) => Promise<void>} */
async function updateBar(actor, { bar, name }) {
  const [shown, path] = [barOf(actor), barPath()];
  if (bar && !shown && warnedOfPath !== path) {
    warnedOfPath = path;
    warn(t("Link.NoBar", { name, path }));
  }
  if (!bar || !shown || (shown.value === bar.value && shown.max === bar.max)) return;
  const changes = { [`system.${path}.value`]: bar.value, [`system.${path}.max`]: bar.max };
  // This option tells `onActorEdited` that the write is the module's own, and is not damage.
  await actor.update(changes, /** @type {any} */ ({ [ID]: true }));
}

/** @type {(actor: Actor.Implementation, who: Character) => Promise<void>} */
async function updateStatuses(actor, who) {
  const defeated = CONFIG.specialStatusEffects.DEFEATED;
  const isDead = who.health_word === "dead";
  const wanted = who.conditions.flatMap(({ name }) => knownStatus(name.toLowerCase()) ?? []);
  if (who.status !== "up") wanted.push(isDead ? defeated : statusFor(who.status));
  // The module removes only the icons that it added. A flag records each before it is added and
  // until it is removed, so that the next writer can finish an interrupted update.
  const ours = [...new Set([...(actor.getFlag(ID, "statuses") ?? []), ...wanted])];
  await recordStatuses(actor, ours);
  for (const id of ours) {
    const active = wanted.includes(id);
    if (actor.statuses.has(id) === active) continue;
    // Foundry will not take off a status that this tab has not registered.
    if (id.startsWith(`${ID}-`)) statusFor(id.slice(ID.length + 1));
    await actor.toggleStatusEffect(id, { active, overlay: id === defeated });
  }
  if (ours.includes(defeated)) await markDefeated(actor, isDead);
  await recordStatuses(
    actor,
    ours.filter((id) => wanted.includes(id)),
  );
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

/** @type {(id: string) => string | undefined} Effects are a list in v13, an object in v14. */
const knownStatus = (id) => Object.values(CONFIG.statusEffects).find((e) => e.id === id)?.id;

/**
 * Give the id of Foundry's status effect of this name, and register one if there is none.
 * @param {string} status
 */
function statusFor(status) {
  const id = knownStatus(status) ?? `${ID}-${status}`;
  if (!knownStatus(id)) {
    const effect = { id, name: titled(status), img: OWN_STATUS_ICON, hud: false };
    if (Array.isArray(CONFIG.statusEffects)) CONFIG.statusEffects.push(effect);
    else Object.assign(CONFIG.statusEffects, { [id]: effect });
  }
  return id;
}
