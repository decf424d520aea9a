/** Starting an action: at once if it needs only the picked characters, or else by its form. */

import { TablewireError } from "../client.js";
import { h } from "./dom.js";
import { ActionForm } from "./form.js";
import { PICK_IS_GONE, plainDescription, titled } from "./words.js";

/**
 * @import { Json } from "../client.js"
 * @import { Session } from "./session.js"
 */

const ROLES = ["actor", "target", "targets"];

/**
 * @param {Session} session
 * @param {string} action
 * @param {Json} [args]
 * @param {{fixed?: boolean}} [options] With `fixed`, `args` are sent as they are and not shown.
 */
export function openForm(session, action, args = {}, { fixed = false } = {}) {
  const initial = { ...argsFromPicks(session, action), ...args };
  const clearsPicks = !fixed && takesPicks(session, action, args);
  session.show(new ActionForm(session, action, { initial, fixed: fixed ? args : {}, clearsPicks }));
}

/** @type {(session: Session, action: string) => Promise<unknown>} */
export async function startAction(session, action) {
  const clearsPicks = takesPicks(session, action);
  session.problems = [];
  if (clearsPicks && session.lostPicks) return session.report(PICK_IS_GONE);
  const { properties, required } = session.system.actions[action].args;
  const args = { ...argsFromPicks(session, action), ...session.guards(action) };
  const hasActorAndTarget =
    "actor" in properties && ("target" in properties || "targets" in properties);
  if (
    hasActorAndTarget ||
    required.some((/** @type {string} */ name) => args[name] === undefined)
  ) {
    return openForm(session, action);
  }
  const restorePicks = clearsPicks ? session.clearPicks() : null;
  try {
    return await session.table.act(action, args);
  } catch (error) {
    restorePicks?.();
    // An arg can be optional in general and needed in this room.
    const needsMoreArgs = error instanceof TablewireError && error.code === "bad_args";
    return needsMoreArgs && !session.dialog ? openForm(session, action) : session.report(error);
  }
}

/** @param {Session} session */
export function allActions(session) {
  const rows = Object.entries(session.system.actions)
    .filter(([action]) => !["undo", "amend"].includes(action) && session.may(action))
    .map(([action, { description }]) =>
      h(
        "li",
        { key: action },
        h("button", { onclick: () => openForm(session, action) }, titled(action)),
        h("p", { class: "hint" }, plainDescription(description).split(/(?<=\.) /)[0]),
      ),
    );
  session.show({ title: "All actions", view: () => h("ul", { class: "menu" }, rows) });
}

/**
 * Whether the action has a role that `args` leave to the picks.
 * @type {(session: Session, action: string, args?: Json) => boolean}
 */
function takesPicks(session, action, args = {}) {
  const { properties } = session.system.actions[action].args;
  return ROLES.some((role) => role in properties && !(role in args));
}

/**
 * Fill the action's roles from those picked. A player acts with their own character; of several
 * that the GM picks, the first acts.
 * @type {(session: Session, action: string) => Json}
 */
function argsFromPicks(session, action) {
  const { properties } = session.system.actions[action].args;
  const { chosen, own, isGm } = session;
  const actsOn = "target" in properties || "targets" in properties;
  /** @type {string | undefined} */
  let actor;
  if ("actor" in properties) {
    if (!isGm)
      actor = chosen.find((id) => own.includes(id)) ?? (own.length === 1 ? own[0] : undefined);
    else if (actsOn ? chosen.length > 1 : chosen.length === 1) actor = chosen[0];
  }
  const others = chosen.length > 1 ? chosen.filter((id) => id !== actor) : chosen;
  const roles = {
    actor,
    target: others.length === 1 ? others[0] : undefined,
    targets: others.length ? others : undefined,
  };
  return Object.fromEntries(Object.entries(roles).filter(([name, id]) => id && name in properties));
}
