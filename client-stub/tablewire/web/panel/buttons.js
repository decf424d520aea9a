/** Which actions can work for the picked characters, and the list of all actions. */

import { hasActorAndTarget, isForOwnOnly, startAction, takesPicks } from "./actions.js";
import { h } from "./dom.js";
import { ARRANGING_BUTTONS } from "./groups.js";
import { folded, named, plainDescription, titled } from "./words.js";

/**
 * @import { Character } from "../client.js"
 * @import { Button, Session } from "./session.js"
 * @typedef {Parameters<typeof startAction>[2]} Typed
 */

// The log has these, with the entry filled in.
const NOT_LISTED = ["undo", "amend"];

/** @param {Character} who */
const isAlive = (who) => who.health_word !== "dead";
/** @param {Character} who */
const isUp = (who) => who.status === "up";

/** @type {(session: Session) => Button[]} */
export function quickButtons(session) {
  const own = (session.drawing.characterButtons ?? []).map((button) =>
    typeof button === "string" ? { action: button } : button,
  );
  return [...own, ...commonButtons(session)].filter((button) => canWork(session, button));
}

/** @type {(session: Session) => Button[]} */
function commonButtons(session) {
  /** @type {Button[]} */
  const buttons = [{ action: "add_condition", label: "Condition" }];
  return session.showsTools ? buttons : [...buttons, ...ARRANGING_BUTTONS];
}

/** @param {Session} session Where there is room, these stand above the list. */
export const arrangingButtons = (session) =>
  ARRANGING_BUTTONS.filter((button) => canWork(session, button));

/** @type {(session: Session, button: Button) => boolean} */
function canWork(session, { action, when = isAlive }) {
  if (!session.may(action)) return false;
  if (!takesPicks(session, action)) return true;
  const { state, isGm, own, picked, chosen } = session;
  /** @param {string[]} ids */
  const suitsOne = (ids) => ids.some((id) => when(state.characters[id], state));
  if (isGm) return suitsOne(picked);
  if (isForOwnOnly(session, action) && picked.some((id) => !own.includes(id))) return false;
  if (!hasActorAndTarget(session, action)) return suitsOne(chosen.length ? chosen : own);
  const { targeting } = session.system.actions[action];
  if (targeting && state.room.options.players_may_target !== "visible") return false;
  const { canAct = isUp } = session.drawing;
  const hasActor = own.some((id) => canAct(state.characters[id]));
  return hasActor && suitsOne(picked.length ? picked : Object.keys(state.characters));
}

/** @type {(session: Session, typed?: Typed) => void} */
export function allActions(session, typed) {
  let search = "";
  const actions = Object.keys(session.system.actions).filter(
    (action) => !NOT_LISTED.includes(action) && session.may(action),
  );
  const found = () => actions.filter((action) => folded(titled(action)).includes(folded(search)));
  /** @param {string} action */
  const start = (action) => {
    session.show(null);
    startAction(
      session,
      { action, asks: true },
      takesPicks(session, action) || action === "roll" ? typed : undefined,
    );
  };
  /** @param {string} action */
  const row = (action) => {
    if (session.narrow) {
      // The search box would raise a phone's keyboard over the list.
      const props = { key: action, "data-first": true, onclick: () => start(action) };
      return h("button", props, titled(action));
    }
    const [sentence] = plainDescription(session.system.actions[action].description).split(
      /(?<=\.) /,
    );
    const button = h("button", { onclick: () => start(action) }, titled(action));
    return h("li", { key: action }, button, h("p", { class: "hint" }, sentence));
  };
  /** @type {(heading: string, forPicks: boolean) => import("./dom.js").Child} */
  const section = (heading, forPicks) => {
    const rows = found()
      .filter((action) => takesPicks(session, action) === forPicks)
      .map(row);
    const list = session.narrow
      ? h("div", { class: "tiles" }, rows)
      : h("ul", { class: "menu" }, rows);
    return rows.length > 0 && h("div", { key: forPicks }, h("h3", {}, heading), list);
  };
  const box = h("input", {
    type: "search",
    "aria-label": "Find an action",
    placeholder: "Find an action",
    "data-first": !session.narrow,
    oninput(/** @type {{target: HTMLInputElement}} */ { target }) {
      search = target.value;
      session.redraw();
    },
    onkeydown(/** @type {KeyboardEvent} */ event) {
      const [first] = found().sort((a, b) => a.length - b.length);
      if (event.key !== "Enter" || !search || !first) return;
      event.preventDefault();
      start(first);
    },
  });
  const names = () => named(session.chosen.map((id) => session.nameOf(id))) || "characters";
  session.show({
    title: "All actions",
    view: () => [box, section(`For ${names()}`, true), section("For the table", false)],
  });
}
