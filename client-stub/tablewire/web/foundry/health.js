/**
 * Damage and healing that begin in Foundry: in the token HUD, a bar, a sheet or a macro.
 *
 * @import { Json } from "../client.js"
 * @import { Typed } from "./typing.js"
 * @typedef {{value: number, temp: number, max: number}} Figures
 */

import { titled } from "../panel/words.js";
import { barOf, characterOf, selectedTokens, storedBarOf } from "./characters.js";
import { connected } from "./connection.js";
import { askForm, chosenIn, formRow, selectOf } from "./dialogs.js";
import { gameSystem } from "./game-system.js";
import { send } from "./sending.js";
import { barPath } from "./settings.js";
import { ID, t, warn } from "./text.js";
import { takeTyped, watchTyping } from "./typing.js";

const ICONS = { damage: "fa-solid fa-heart-crack", heal: "fa-solid fa-kit-medical" };

/** @type {Map<string, Figures & {unanswered: number}>} By actor, while `changeBy` is waiting. */
const expected = new Map();

/** @param {string} action */
const labelOf = (action) => t(action === "damage" ? "Action.Damage" : "Action.Heal");

export function watchHealth() {
  Hooks.on("renderTokenHUD", (hud, element) => {
    const token = hud.document;
    if (!characterOf(token.actor)) return;
    const column = element.querySelector(".col.right") ?? element;
    const { bar, visibility } = connected().table.state.characters[characterOf(token.actor) ?? ""];
    if (bar && visibility !== "full") {
      const textContent = `${bar.value} / ${bar.max}`;
      const className = "tablewire-figures";
      column.append(Object.assign(document.createElement("output"), { textContent, className }));
    }
    for (const [action, icon] of Object.entries(ICONS)) {
      const button = Object.assign(document.createElement("button"), { type: "button" });
      button.className = "control-icon";
      button.ariaLabel = button.dataset.tooltip = labelOf(action);
      button.append(Object.assign(document.createElement("i"), { className: icon }));
      const actors = () => [token, ...selectedTokens()].map(({ actor }) => actor);
      button.onclick = () => changeHealth(action, actors()).catch(warn);
      column.append(button);
    }
  });

  Hooks.on("modifyTokenAttribute", onBarTyped);
  Hooks.on("preUpdateActor", onActorEdited);
  watchTyping();
}

/**
 * @param {Actor.ModifyTokenAttributeData} typed
 * @param {unknown} _updates
 * @param {Actor.Implementation} [actor] Foundry passes it since v13, though the typings lack it.
 */
function onBarTyped({ attribute, value, isDelta }, _updates, actor) {
  if (!actor || !characterOf(actor)) return true;
  if (![barPath(), `${barPath()}.value`].includes(attribute)) return true;
  if (isDelta) changeBy(actor, value);
  else bringTo(actor, value);
  return false;
}

/**
 * A sheet, a macro, or a game system with bars of its own changes the actor directly.
 * @type {(actor: Actor.Implementation, changed: Json, options: Json) => void}
 */
function onActorEdited(actor, changed, options) {
  if (ID in options) return;
  const typed = takeTyped();
  // An import replaces the whole actor, and the room's figures are then written over it.
  if (!characterOf(actor) || !barOf(actor) || options.recursive === false) return;
  if (gameSystem().isTransformed?.(actor, changed)) return;
  const verdict = gameSystem().onEdit?.(actor, changed, options, typed);
  const path = `system.${barPath()}`;
  const bar = /** @type {Json | undefined} */ (foundry.utils.getProperty(changed, path));
  if (bar?.value !== undefined && verdict !== "keep") {
    if (!verdict) onNewValue(actor, bar.value, typed?.path === `${path}.value` ? typed : undefined);
    delete bar.value;
  }
  // A sheet submits again as it closes, so its box must not go on holding what has been sent.
  if (
    typed?.path.startsWith(path) &&
    foundry.utils.getProperty(changed, typed.path) === undefined
  ) {
    typed.input.value = String(foundry.utils.getProperty(actor, typed.path) ?? "");
  }
}

/** @type {(actor: Actor.Implementation, given: any, typed?: Typed) => void} */
function onNewValue(actor, given, typed) {
  // A box that was left empty does not mean 0.
  const figure = Number.parseFloat(given);
  if (typed?.change !== undefined) changeBy(actor, typed.change);
  else if (typed) bringTo(actor, figure);
  else if (figure !== storedBarOf(actor)?.value) {
    // A program has worked it out from the actor's own figure.
    changeBy(actor, figure - Number(barOf(actor)?.value));
    actor.render();
  }
}

/**
 * Give the room's figures, as they will be once this tab's changes have landed. The actor's own are
 * out of date if the character's are secret.
 * @type {(actor: Actor.Implementation) => Figures}
 */
export function figuresOf(actor) {
  const inRoom = connected().table.state.characters[characterOf(actor) ?? ""]?.bar;
  const { value = Number.NaN, max = Number.NaN } = inRoom ?? barOf(actor) ?? {};
  return expected.get(actor.uuid) ?? { value, max, temp: inRoom?.temp ?? 0 };
}

/** @param {Actor.Implementation} actor */
export const healthOf = (actor) => figuresOf(actor).value;

/**
 * Say whether `figuresOf` allows for all that is waiting, and warn if not. Whoever types a figure
 * has counted the waiting hits in, and the difference would deal them again.
 * @param {Actor.Implementation} actor
 */
export function takesFigure(actor) {
  const id = characterOf(actor);
  const waiting = connected().table.unsent.filter(({ args }) => args.targets?.includes(id));
  if (waiting.length <= (expected.get(actor.uuid)?.unanswered ?? 0)) return true;
  warn(t("Outbox.NoFigure", { name: actor.name }));
  return false;
}

/** @type {(actor: Actor.Implementation, figure: number) => void} */
export function bringTo(actor, figure) {
  if (takesFigure(actor)) changeBy(actor, figure - healthOf(actor));
}

/** @type {(figures: Figures, change: number) => Figures} */
function changedBy({ value, temp, max }, change) {
  const soaked = Math.min(Math.max(-change, 0), temp);
  return { value: Math.min(Math.max(value + soaked + change, 0), max), temp: temp - soaked, max };
}

/** @type {(actor: Actor.Implementation, change: number) => void} */
export function changeBy(actor, change) {
  // A bar also takes "-50%", which need not come out whole.
  const amount = Math.round(Math.abs(change));
  if (!amount) return;
  const unanswered = (expected.get(actor.uuid)?.unanswered ?? 0) + 1;
  const figures = changedBy(figuresOf(actor), Math.sign(change) * amount);
  expected.set(actor.uuid, { ...figures, unanswered });
  // Whoever gives a bare figure has allowed for resistances already.
  const isExact = change < 0 && "defences" in connected().system.actions.damage.args.properties;
  changeHealth(change < 0 ? "damage" : "heal", [actor], {
    amount,
    ...(isExact && { defences: [] }),
  })
    .catch(warn)
    .finally(() => {
      const left = expected.get(actor.uuid);
      if (left && --left.unanswered === 0) expected.delete(actor.uuid);
    });
}

/**
 * Send `damage` or `heal`, asking first for whatever the game needs and `args` lack.
 * @param {string} action
 * @param {(Actor.Implementation | null)[]} actors
 * @param {Json} [args]
 */
export async function changeHealth(action, actors, args = {}) {
  const { system } = connected();
  const targets = [...new Set(actors.flatMap((actor) => characterOf(actor) ?? []))];
  if (!targets.length) throw new Error(t("Link.NotLinked"));
  const { properties, required } = system.actions[action].args;
  /** @type {string[]} */
  const choices = required.filter((/** @type {string} */ n) => properties[n].enum && !args[n]);
  const all = { ...args, targets };
  if (args.amount === undefined || choices.length) {
    const amount = `<input name="amount" type="number" min="0" step="1" required autofocus
      value="${args.amount === undefined ? "" : Number(args.amount)}">`;
    const rows = choices.map((name) => {
      const values = properties[name].enum.map((/** @type {string} */ v) => [v, titled(v)]);
      return formRow(titled(name), selectOf(name, values));
    });
    const content = formRow(t("Action.Amount"), amount) + rows.join("");
    const form = await askForm(labelOf(action), content, labelOf(action));
    if (!form) return null;
    const chosen = Object.fromEntries(choices.map((name) => [name, chosenIn(form, name)]));
    Object.assign(all, chosen, { amount: Number(form.get("amount")) });
  }
  return send(action, all);
}
