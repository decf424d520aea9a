/**
 * Damage and healing that begin in Foundry: in the token HUD, a bar, a sheet or a macro.
 *
 * @import { Json } from "../client.js"
 */

import { titled } from "../panel/words.js";
import { barOf, characterOf, selectedTokens } from "./characters.js";
import { connected } from "./connection.js";
import { askForm, chosenIn, formRow, selectOf } from "./dialogs.js";
import { barPath } from "./settings.js";
import { ID, t, warn } from "./text.js";

const ICONS = { damage: "fa-solid fa-heart-crack", heal: "fa-solid fa-kit-medical" };

/** @param {string} action */
const labelOf = (action) => t(action === "damage" ? "Action.Damage" : "Action.Heal");

export function watchHealth() {
  Hooks.on("renderTokenHUD", (hud, element) => {
    const token = hud.document;
    if (!characterOf(token.actor)) return;
    for (const [action, icon] of Object.entries(ICONS)) {
      const button = Object.assign(document.createElement("button"), { type: "button" });
      button.className = "control-icon";
      button.ariaLabel = button.dataset.tooltip = labelOf(action);
      button.append(Object.assign(document.createElement("i"), { className: icon }));
      const actors = () => [token, ...selectedTokens()].map(({ actor }) => actor);
      button.onclick = () => changeHealth(action, actors()).catch(warn);
      (element.querySelector(".col.right") ?? element).append(button);
    }
  });

  Hooks.on("modifyTokenAttribute", onBarTyped);
  Hooks.on("preUpdateActor", onActorEdited);
}

/**
 * @param {Actor.ModifyTokenAttributeData} typed
 * @param {unknown} _updates
 * @param {Actor.Implementation} [actor] Foundry passes it since v13, though the typings lack it.
 */
function onBarTyped({ attribute, value, isDelta }, _updates, actor) {
  const id = characterOf(actor);
  if (!actor || !id || ![barPath(), `${barPath()}.value`].includes(attribute)) return true;
  // The actor's own bar is out of date if the character's figures are secret.
  const bar = connected().table.state.characters[id].bar ?? barOf(actor);
  changeBy(actor, isDelta ? value : value - Number(bar?.value));
  return false;
}

/**
 * A sheet, or a game system with bars of its own, changes the actor directly.
 * @type {(actor: Actor.Implementation, changed: object, options: object) => void}
 */
function onActorEdited(actor, changed, options) {
  const bar = /** @type {Json} */ (foundry.utils.getProperty(changed, `system.${barPath()}`));
  if (ID in options || bar?.value === undefined || !characterOf(actor)) return;
  // A box that was left empty does not mean 0.
  changeBy(actor, Number.parseFloat(bar.value) - Number(barOf(actor)?.value));
  delete bar.value;
}

/** @type {(actor: Actor.Implementation, change: number) => void} */
function changeBy(actor, change) {
  // A bar also takes "-50%", which need not come out whole.
  const amount = Math.round(Math.abs(change));
  if (amount) changeHealth(change < 0 ? "damage" : "heal", [actor], { amount }).catch(warn);
}

/**
 * Send `damage` or `heal`, asking first for whatever the game needs and `args` lack.
 * @param {string} action
 * @param {(Actor.Implementation | null)[]} actors
 * @param {Json} [args]
 */
export async function changeHealth(action, actors, args = {}) {
  const { table, system } = connected();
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
  return table.act(action, all);
}
