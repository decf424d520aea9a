/**
 * Linking the selected tokens to new or existing characters, in one dialog.
 *
 * @typedef {{token: TokenDocument.Implementation, actor: Actor.Implementation}} Unlinked
 */

import { actorOf, barOf, characterOf, selectedTokens } from "./characters.js";
import { connected, isWriter } from "./connection.js";
import { askForm, chosenIn, formRow, selectOf } from "./dialogs.js";
import { seatsOwning } from "./seating.js";
import { factsOf, newSheet, systemsMaximum } from "./sheets.js";
import { t, warn } from "./text.js";

/** A token that is deleted in favour of a copy, as when a transformation ends, keeps its character. */
export function watchReplacements() {
  Hooks.on("deleteToken", ({ id, uuid }, options) => {
    const heir = /** @type {any} */ (options).replacements?.[id ?? ""];
    if (!heir || !isWriter()) return;
    const { table } = connected();
    for (const [target, who] of Object.entries(table.state.characters)) {
      if (!who.external_id?.startsWith(`${uuid}.`)) continue;
      const external_id = who.external_id.replace(uuid, heir);
      table.act("edit_character", { target, external_id }).catch(warn);
    }
  });
}

export async function linkSelected() {
  const { table, system } = connected();
  /** @type {Map<string, Unlinked>} */
  const byActor = new Map();
  for (const token of selectedTokens()) {
    const { actor } = token;
    if (actor && !characterOf(actor)) byActor.set(actor.uuid, { token, actor });
  }
  const unlinked = [...byActor.values()];
  if (!unlinked.length) throw new Error(t("Link.Nothing"));

  /** @type {[string, string][]} */
  const free = Object.entries(table.state.characters)
    .filter(([, who]) => !actorOf(who))
    .map(([id, { name }]) => [id, name]);
  const offered = new Set();
  const rows = unlinked.map((one, row) => {
    const sameName = free.find(([id, name]) => name === one.token.name && !offered.has(id))?.[0];
    offered.add(sameName);
    const select = selectOf(`character${row}`, [["", t("Link.New")], ...free], sameName);
    const needsMax = !healthOf(one) && system.sheet.required.length > 0;
    const max = `<input name="max${row}" type="number" min="1" step="1">`;
    return formRow(one.token.name, select) + (needsMax ? formRow(t("Link.MaxHealth"), max) : "");
  });
  const form = await askForm(t("Link.Title"), rows.join(""), t("Link.Button"));
  if (!form) return;
  for (const [row, one] of unlinked.entries()) {
    await link(one, chosenIn(form, `character${row}`), Number(form.get(`max${row}`))).catch(warn);
  }
}

/** @type {(one: Unlinked, target: string, typedMax: number) => Promise<unknown>} */
function link(one, target, typedMax) {
  const { token, actor } = one;
  const { table } = connected();
  const [owner] = seatsOwning(actor);
  if (target) {
    const sheet = factsOf(actor);
    return table.act("edit_character", { target, external_id: actor.uuid, owner, sheet });
  }
  const health = healthOf(one) ?? (typedMax ? { value: typedMax, max: typedMax } : null);
  const seen = actor.hasPlayerOwner ? "full" : "summary";
  return table.act("add_character", {
    name: token.name,
    external_id: actor.uuid,
    owner,
    visibility: token.hidden ? "hidden" : seen,
    sheet: newSheet(actor, health),
  });
}

/** @type {(one: Unlinked) => {value: number, max: number} | null} */
function healthOf({ token, actor }) {
  const shown = token.getBarAttribute("bar1");
  // A system may count temporary points into a token's bar, or show something else there.
  const derived = systemsMaximum(actor);
  const bar = shown?.type === "bar" && derived === undefined ? shown : barOf(actor);
  const max = Math.floor(Number(derived ?? bar?.max));
  if (!bar || !(max >= 1)) return null;
  return { max, value: Math.min(Math.max(Math.floor(Number(bar.value)) || 0, 0), max) };
}
