/**
 * Edits of what the room keeps, from a dnd5e sheet or a macro. Each becomes an action and is taken
 * out of the update, so that the actor shows it only once the room has it.
 *
 * @import { Json } from "../../../client.js"
 * @import { Actor, Verdict } from "../../game-system.js"
 * @import { Typed } from "../../typing.js"
 * @typedef {object} Edit Either number is NaN if it depends on an action that is still waiting.
 * @property {string} path
 * @property {number} figure
 * @property {number} change
 * @property {boolean} isOffer Whether these temporary points count only if there are fewer already.
 */

import { hasWriter } from "../../connection.js";
import { changeBy, figuresOf, takesFigure } from "../../health.js";
import { send } from "../../sending.js";
import { t, warn } from "../../text.js";
import { isHitDieHealing } from "./rests.js";
import { ATTRIBUTES, creatureOf, figuresIn, hitDiceOf } from "./sheet.js";
import { expectedFigure, expectFigure } from "./waiting.js";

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
  const movesPoints = value !== undefined && value !== read(actor._source, "hp.value");
  if (isCovered && !isRest && movesPoints && !hasWriter()) {
    warn(t("Outbox.NoMaximum", { name: actor.name }));
  }
  const who = creatureOf(actor);
  if (!who?.sheet) return isCovered ? "drop" : undefined;

  // dnd5e clears the death saves in any update that lifts the points from 0.
  const rises = value > 0 && actor.system.attributes.hp.value === 0;
  // A form sends its unchanged figures too, but an update of one figure alone means it.
  const isAlone = Object.keys(foundry.utils.flattenObject(changed.system ?? {})).length === 1;
  const [pool] = hitDiceOf(actor);
  const dice = pool && { "hd.spent": who.sheet.hit_dice_spent[pool.die] ?? 0 };
  for (const [path, inRoom] of Object.entries({ ...figuresIn(who.sheet), ...dice })) {
    const given = takeOut(changed, path);
    if (given === undefined || isRest || isAdvancement) continue;
    if (rises && path.startsWith("death")) continue;
    const [figure, shown] = [Math.trunc(Number(given)) || 0, read(actor._source, path) ?? 0];
    const entry = typed?.path === `${ATTRIBUTES}.${path}` ? typed : undefined;
    if (!entry && !isAlone && (figure === shown || figure === read(actor, path))) continue;
    const before = expectedFigure(who.id, path, inRoom);
    const wanted = entry?.change === undefined ? figure : before + entry.change;
    const change = entry?.change ?? figure - before;
    const isOffer = path === "hp.temp" && !entry && figure > shown;
    if (change === 0) continue;
    sendEdit(actor, who.id, { path, figure: wanted, change, isOffer }, before).catch(warn);
  }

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

/** @type {(actor: Actor, id: string, edit: Edit, before: number) => Promise<unknown>} */
async function sendEdit(actor, id, edit, before) {
  const { path, figure, isOffer } = edit;
  if (path.startsWith("death") && !game.user.isGM) throw new Error(t("Save.OnlyGm"));
  const [action, args] = actionFor(actor, id, edit);
  if (Object.values(args).some(Number.isNaN)) {
    throw new Error(t("Outbox.NoEdit", { name: actor.name }));
  }
  const after = path === "hp.tempmax" ? figure : Math.max(figure, isOffer ? before : 0);
  return expectFigure(id, path, after, send(action, args));
}

/** @type {(actor: Actor, id: string, edit: Edit) => [string, Json]} */
function actionFor(actor, id, { path, figure, change, isOffer }) {
  const targets = [id];
  if (path === "exhaustion") return ["exhaust", { targets, levels: change }];
  if (path === "hp.temp") {
    const replace = isOffer ? undefined : true;
    return ["grant_temporary", { targets, amount: Math.max(figure, 0), replace }];
  }
  if (path === "hp.tempmax") {
    if (figure === 0) return ["restore_maximum", { targets }];
    return [change > 0 ? "raise_maximum" : "lower_maximum", { targets, amount: Math.abs(change) }];
  }
  if (path === "hd.spent") {
    return ["spend_hit_dice", { actor: id, die: hitDiceOf(actor)[0].die, count: change }];
  }
  const field = path === "death.success" ? "death_successes" : "death_failures";
  return ["edit_character", { target: id, sheet: { [field]: figure } }];
}
