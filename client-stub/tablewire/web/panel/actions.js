/** Starting an action: at once if it needs only what is picked and typed, or else by its form. */

import { TablewireError } from "../client.js";
import { h } from "./dom.js";
import { ActionForm, isPhysicalRoll } from "./form.js";
import { setupFor } from "./form-setups.js";
import { named, PICK_IS_GONE, titled } from "./words.js";

/**
 * @import { Json } from "../client.js"
 * @import { FormSetup } from "./form.js"
 * @import { Button, Session } from "./session.js"
 * @typedef {{args: Json, each?: {role: string, ids: string[]}}} Roles `each` is for an action that
 *   takes one character, when several are picked: it is sent for each of them.
 */

/**
 * Open an action's form. The picks play no part.
 * @param {Session} session
 * @param {string} action
 * @param {Json} [initial]
 * @param {FormSetup} [setup]
 */
export function openForm(session, action, initial = {}, setup = {}) {
  session.show(
    new ActionForm(session, action, { ...setupFor(session, action), initial, ...setup }),
  );
}

/**
 * Use an action on the picked characters.
 * @param {Session} session
 * @param {Button} button
 * @param {{text: string, clear: () => void}} [typed] What is in the amount box.
 */
export async function startAction(session, button, typed) {
  if (button.opens) return button.opens(session);
  const { action, label = titled(action) } = button;
  const { properties, required } = session.system.actions[action].args;
  const clearsPicks = takesPicks(session, action);
  if (clearsPicks && session.lostPicks) return session.refuse(PICK_IS_GONE);
  const stranger = session.picked.find((id) => !session.own.includes(id));
  if (isForOwnOnly(session, action) && stranger) {
    const name = session.nameOf(stranger);
    return session.refuse(`${label} is for your own character, and ${name} is picked.`);
  }
  const amount = typed?.text ? argsFromAmount(session, action, typed.text) : {};
  if (!amount) {
    return session.refuse(
      `${label} has no use for the ${typed?.text} in the amount. Clear it first.`,
    );
  }
  const { args: roles, each } = rolesFromPicks(session, button);
  const args = { ...roles, ...amount, ...button.args, ...session.guards(action) };
  /** @type {(args: Json) => {action: string, args: Json}[]} */
  const requests = (given) =>
    each
      ? each.ids.map((id) => ({ action, args: { ...given, [each.role]: id } }))
      : [{ action, args: given }];
  const isOnlyActor = !session.isGm && session.own.length === 1 && args.actor;
  const ask = () =>
    openForm(session, action, args, {
      clearsPicks,
      title: label,
      fixed: { ...button.args, ...(isOnlyActor && { actor: args.actor }) },
      ...(button.when && { schemas: fitTargets(session, button, args) }),
      onSent: typed?.clear,
      ...(each && {
        requests,
        hides: [
          each.role,
          ...Object.keys(properties).filter((name) => isPhysicalRoll(properties[name])),
        ],
        notice: () => h("p", {}, `For each of ${named(each.ids.map((id) => session.nameOf(id)))}.`),
      }),
    });

  const [first] = requests(args);
  const lacksArgs = required.some((/** @type {string} */ name) => first.args[name] === undefined);
  // A figure that goes to an arg of another name is shown there first.
  const isGuess = Object.keys(amount).some((name) => name !== "amount");
  if (button.asks || lacksArgs || isGuess || hasActorAndTarget(session, action)) return ask();
  const restorePicks = clearsPicks ? session.picks.take() : null;
  typed?.clear();
  const sending = requests(args).map(async (request) => {
    const what = session.describe(request);
    try {
      await session.act(action, request.args);
    } catch (error) {
      if (!each) restorePicks?.();
      // An arg can be optional in general and needed in this room.
      const needsMore = error instanceof TablewireError && error.code === "bad_args";
      if (needsMore && !session.dialog) ask();
      else if (!needsMore || !each) session.report(error, what);
    }
  });
  await Promise.all(sending);
}

/**
 * A button's form lists only the targets that it can work for, and any that is picked.
 * @type {(session: Session, button: Button, args: Json) => Json}
 */
function fitTargets(session, { action, when }, { target }) {
  const { state } = session;
  if (!hasActorAndTarget(session, action)) return {};
  const fits = (/** @type {string} */ id) => id === target || when?.(state.characters[id], state);
  return { target: { "x-only": Object.keys(state.characters).filter(fits) } };
}

/** @type {(session: Session, action: string) => boolean} */
export const takesPicks = (session, action) =>
  ["actor", "target", "targets"].some((role) => role in session.argsOf(action));

/** @type {(session: Session, action: string) => boolean} */
export function hasActorAndTarget(session, action) {
  const args = session.argsOf(action);
  return "actor" in args && ("target" in args || "targets" in args);
}

/** @type {(session: Session, action: string) => boolean} Whether a player's reaches nobody else. */
export function isForOwnOnly(session, action) {
  const { permission, targeting } = session.system.actions[action];
  if (session.isGm || targeting || !takesPicks(session, action)) return false;
  return permission === "own" || (permission === "actor" && !hasActorAndTarget(session, action));
}

/**
 * Give the typed amount to the arg that it must be meant for, or null if there is none.
 * @type {(session: Session, action: string, text: string) => Json | null}
 */
function argsFromAmount(session, action, text) {
  const { properties, required } = session.system.actions[action].args;
  const names = Object.keys(properties).filter((name) => !isPhysicalRoll(properties[name]));
  const numbers = names.filter((name) => /integer|number/.test(String(properties[name].type)));
  const dice = names.find((name) => properties[name]["x-dice"]);
  const number = [
    ...numbers.filter((name) => name === "amount"),
    ...numbers.filter((name) => required.includes(name)),
    ...numbers.filter((name) => name === "pool"),
  ][0];
  if (/^\d+$/.test(text) && number) return { [number]: Number(text) };
  return dice ? { [dice]: text } : null;
}

/**
 * A player acts with their own character. For a GM, the first of several picks acts on the others,
 * and on a single pick acts whoever has the turn.
 * @type {(session: Session, button: Button) => Roles}
 */
function rolesFromPicks(session, { action, when }) {
  const { picked, own, isGm, state } = session;
  const properties = session.argsOf(action);
  if (hasActorAndTarget(session, action)) {
    const { current } = session.turns;
    const ownActors = [...picked, current, ...(own.length === 1 ? own : [])];
    const byGm = picked.length > 1 ? picked[0] : picked.includes(current ?? "") ? null : current;
    const actor = (isGm ? byGm : ownActors.find((id) => own.includes(id ?? ""))) ?? undefined;
    const others = picked.length > 1 ? picked.filter((id) => id !== actor) : picked;
    const aim = "targets" in properties ? { targets: others } : { target: others[0] };
    const isClear = others.length === 1 || (others.length > 1 && "targets" in properties);
    return { args: { actor, ...(isClear && aim) } };
  }
  const fit = session.chosen.filter((id) => !when || when(state.characters[id], state));
  const ids = fit.length ? fit : session.chosen;
  const role = ["targets", "actor", "target"].find((name) => name in properties);
  if (!role || !ids.length) return { args: {} };
  if (role === "targets") return { args: { targets: ids } };
  return ids.length > 1 ? { args: {}, each: { role, ids } } : { args: { [role]: ids[0] } };
}
