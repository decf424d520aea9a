/**
 * Edits of what the room keeps, from a dnd5e sheet or a macro. Each becomes an action and is taken
 * out of the update, so that the actor shows it only once the room has it.
 *
 * @import { Json } from "../../../client.js"
 * @import { Actor, Verdict } from "../../game-system.js"
 * @import { Typed } from "../../typing.js"
 */

import { changeBy, figuresOf, takesFigure } from "../../health.js";
import { send } from "../../sending.js";
import { t, warn } from "../../text.js";
import { isHitDieHealing, spendHitDice } from "./rests.js";
import { ATTRIBUTES, creatureOf, figuresIn, hitDiceOf } from "./sheet.js";

/** @type {(object: object, path: string) => any} */
const read = (object, path) => foundry.utils.getProperty(object, `${ATTRIBUTES}.${path}`);

/** @type {(changed: Json, path: string) => any} */
function takeOut(changed, path) {
  const keys = `${ATTRIBUTES}.${path}`.split(".");
  const [figure, last] = [read(changed, path), keys.pop() ?? ""];
  /** @type {Json | undefined} */
  const holder = /** @type {any} */ (foundry.utils.getProperty(changed, keys.join(".")));
  if (holder) delete holder[last];
  return figure;
}

/** @type {(actor: Actor, changed: Json, options: Json, typed?: Typed) => Verdict} */
export function onEdit(actor, changed, { isRest, isAdvancement }, typed) {
  const value = read(changed, "hp.value");
  if (isHitDieHealing(actor, value)) return "keep";
  // A rest has been sent already. The points of a new level, or of a maximum that is being set,
  // are gained with the maximum.
  const isCovered = isRest || isAdvancement || changesMaximum(actor, changed);
  const who = creatureOf(actor);
  if (!who?.sheet) return isCovered ? "drop" : undefined;

  // dnd5e clears the death saves in any update that lifts the points from 0.
  const rises = value > 0 && actor.system.attributes.hp.value === 0;
  for (const [path, inRoom] of Object.entries(figuresIn(who.sheet))) {
    const given = takeOut(changed, path);
    if (given === undefined || isRest || isAdvancement) continue;
    if (rises && path.startsWith("death")) continue;
    const [figure, shown] = [Math.trunc(Number(given)) || 0, read(actor._source, path) ?? 0];
    const entry = typed?.path === `${ATTRIBUTES}.${path}` ? typed : undefined;
    if (!entry && (figure === shown || figure === read(actor, path))) continue;
    const wanted = entry?.change === undefined ? figure : inRoom + entry.change;
    if (wanted === inRoom) continue;
    const isOffer = !entry && figure > shown;
    sendEdit(who.id, path, wanted, wanted - inRoom, isOffer).catch(warn);
  }

  const [spent, [pool]] = [takeOut(changed, "hd.spent"), hitDiceOf(actor)];
  if (spent !== undefined && pool && !isRest) spendHitDice(actor, pool.die, spent - pool.spent);
  const isFigure = typed?.path === `${ATTRIBUTES}.hp.value` && typed.change === undefined;
  if (isFigure && !isCovered) bringPointsTo(actor, Number.parseFloat(value));
  return isCovered || isFigure ? "drop" : undefined;
}

/** @type {(actor: Actor, figure: number) => void} A hit reaches them through the temporary ones. */
function bringPointsTo(actor, figure) {
  const { value, temp } = figuresOf(actor);
  if (takesFigure(actor)) changeBy(actor, figure - value - (figure < value ? temp : 0));
}

/** @type {(actor: Actor, changed: Json) => boolean} */
const changesMaximum = (actor, changed) =>
  ["hp.max", "hp.bonuses.level", "hp.bonuses.overall"].some((path) => {
    const given = read(changed, path);
    return given !== undefined && (given || null) !== (read(actor._source, path) || null);
  });

/**
 * @param {string} id
 * @param {string} path
 * @param {number} figure
 * @param {number} change
 * @param {boolean} isOffer Whether these temporary points count only if there are fewer already.
 */
async function sendEdit(id, path, figure, change, isOffer) {
  const targets = [id];
  if (path === "exhaustion") return send("exhaust", { targets, levels: change });
  if (path === "hp.temp") {
    const replace = isOffer ? undefined : true;
    return send("grant_temporary", { targets, amount: Math.max(figure, 0), replace });
  }
  if (path === "hp.tempmax") {
    if (figure === 0) return send("restore_maximum", { targets });
    const action = change > 0 ? "raise_maximum" : "lower_maximum";
    return send(action, { targets, amount: Math.abs(change) });
  }
  if (!game.user.isGM) throw new Error(t("Save.OnlyGm"));
  const field = path === "death.success" ? "death_successes" : "death_failures";
  return send("edit_character", { target: id, sheet: { [field]: figure } });
}
