/** The round, whose turn it is, and Next. */

import { openForm } from "./actions.js";
import { inTableOrder } from "./arrangement.js";
import { h } from "./dom.js";
import { makeField } from "./fields.js";
import { messageOf } from "./words.js";

/**
 * @import { Child } from "./dom.js"
 * @import { Tool } from "./header.js"
 * @import { Session } from "./session.js"
 */

/** @param {Session} session The living who have had no turn in this round, in order. */
export function yetToAct({ turns, state }) {
  const isWaiting = (/** @type {string} */ id) => turns.acted[id] !== state.clock.round;
  return turns.order.filter((id) => isWaiting(id) && state.characters[id]?.health_word !== "dead");
}

/** @param {Session} session */
export function turnStrip(session) {
  const { combat } = session.state.clock;
  const isOwn = session.own.includes(session.turns.current ?? "");
  const next = nextTool(session);
  /** @type {(tool: Tool, index: number) => Child} */
  const button = ({ label, run }, index) => h("button", { key: index, onclick: run }, label);
  return h(
    "div",
    {
      class: `turn${combat ? " combat" : ""}${isOwn ? " yours" : ""}`,
      role: "group",
      "aria-label": "Turn",
      tabindex: -1,
    },
    h("p", { class: "round" }, combat ? `Round ${session.round}` : "No fight"),
    h("p", { class: "whose" }, combat ? whoseTurn(session, isOwn) : readiness(session)),
    session.showsTools && h("div", { class: "toolbar" }, turnTools(session).map(button)),
    next &&
      h(
        "button",
        { class: "primary next", onclick: next.run, "aria-keyshortcuts": "n" },
        next.label,
      ),
  );
}

/** @param {Session} session */
function readiness({ turns, state }) {
  const living = Object.values(state.characters).filter((who) => who.health_word !== "dead");
  const down = living.filter((who) => who.health_word === "down").length;
  const ready = turns.order.length > 0 && `${turns.order.length} in the order`;
  const counts = [ready || `${living.length - down} standing`, down > 0 && `${down} down`];
  const lines = counts.filter(Boolean).map((text) => h("span", { class: "tally" }, text));
  return living.length > 0 && lines;
}

/** @type {(session: Session, isOwn: boolean) => Child} */
function whoseTurn(session, isOwn) {
  const { current, order } = session.turns;
  if (!order.length) return h("span", {}, "No turn order");
  const [following] = yetToAct(session);
  if (!current && session.isGm && following) {
    return [h("b", {}, session.nameOf(following)), " ", h("span", {}, "is next")];
  }
  const name = current && session.nameOf(current);
  const now = isOwn ? `Your turn${session.own.length > 1 ? `: ${name}` : ""}` : name;
  const then = session.own.includes(following) ? "you" : following && session.nameOf(following);
  return [
    h("b", {}, now ?? "Waiting for the GM"),
    " ",
    h("span", {}, then ? `then ${then}` : "last in this round"),
  ];
}

/** @type {(session: Session) => Tool | null} What moves the fight on, for this seat. */
export function nextTool(session) {
  const { current, order } = session.turns;
  if (!session.isGm) {
    const isOwn = session.own.includes(current ?? "");
    if (isOwn) return { label: "End my turn", run: () => sendOnce(session, "next_turn") };
    return ownInitiative(session);
  }
  if (!session.state.clock.combat) {
    return { label: "Start combat", run: () => sendOnce(session, "start_combat") };
  }
  if (!order.length) return { label: "End round", run: () => endRound(session, "end_round") };
  const pass = yetToAct(session).length ? sendOnce : endRound;
  return { label: "Next", run: () => pass(session, "next_turn") };
}

/** @type {(session: Session) => Tool | null} For a player who is not yet in a fight's order. */
function ownInitiative(session) {
  const { hasTurns, own, turns, state } = session;
  const isStarting = hasTurns && (state.clock.combat || turns.order.length > 0);
  const targets = fighters(session).filter((id) => own.includes(id) && !turns.order.includes(id));
  if (!isStarting || !targets.length || !session.may("roll_initiative")) return null;
  const schemas = { targets: { items: { "x-names": "character", "x-only": own } } };
  const run = () => openForm(session, "roll_initiative", { targets }, { schemas });
  return { label: "Roll initiative", run };
}

/** @type {(session: Session) => Tool[]} */
export function turnTools(session) {
  const { combat } = session.state.clock;
  const last = combat
    ? { label: "End combat", run: () => sendOnce(session, "end_combat") }
    : { label: "End round", run: () => endRound(session, "end_round") };
  if (!session.hasTurns) return [last];
  return [
    { label: "Roll initiative", run: () => rollInitiative(session) },
    { label: "Type initiative", run: () => typeInitiative(session) },
    last,
  ];
}

/** @type {(session: Session, action: string, args?: object) => void} */
function sendOnce(session, action, args = session.guards(action)) {
  // A second press with the same guards would be refused as stale, which is true but alarming.
  const press = JSON.stringify({ action, args });
  const isWaiting = session.table.unsent.some((unsent) => JSON.stringify(unsent) === press);
  if (!isWaiting) session.send(action, args);
}

/** @type {(session: Session, action: string) => void} */
function endRound(session, action) {
  // One fight's guard is of no use to the whole room's round.
  const { fight_rounds: _, ...args } = session.guards(action);
  if (!session.table.prompts.length) return sendOnce(session, action, args);
  const end = () => {
    session.show(null);
    sendOnce(session, action, args);
  };
  const waiting = () =>
    session.table.prompts.map(({ character, prompt }) =>
      h("li", { key: prompt.id }, h("b", {}, session.nameOf(character)), `: ${prompt.text}`),
    );
  session.show({
    title: "Some choices are still open",
    view: () => [
      h("ul", { class: "stack" }, waiting()),
      h(
        "div",
        { class: "row" },
        h("button", { onclick: () => session.show(null) }, "Wait for them"),
        h("button", { class: "primary", onclick: end }, "End the round anyway"),
      ),
    ],
  });
}

/** @param {Session} session */
function fighters(session) {
  const { characters } = session.state;
  return inTableOrder(session).filter(
    (id) => characters[id].health_word !== "dead" && !characters[id].benched,
  );
}

/** @param {Session} session For the picked, or else for all who are not yet in the order. */
export function rollInitiative(session) {
  const lacking = fighters(session).filter((id) => !session.turns.order.includes(id));
  const targets = [session.picked, lacking, fighters(session)].find((ids) => ids.length);
  openForm(session, "roll_initiative", { targets }, { clearsPicks: true });
}

/**
 * A box for each character, for the totals that people call out.
 * @param {Session} session
 * @param {string} [first] Whose box has the focus.
 */
export function typeInitiative(session, first) {
  let problem = "";
  const schema = { ...session.argsOf("set_initiative").value, description: "" };
  const context = { state: session.state, changed: session.redraw };
  const ids = [...new Set([...(first ? [first] : []), ...fighters(session)])];
  const fields = ids.map((target) => {
    const { name, initiative } = session.state.characters[target];
    return {
      target,
      field: makeField("value", schema, context, { label: name, current: () => initiative }),
    };
  });
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    try {
      const typed = fields.map(({ target, field }) => ({ target, value: field.read() }));
      for (const args of typed) if (args.value !== undefined) session.send("set_initiative", args);
      session.show(null);
    } catch (error) {
      problem = messageOf(error);
      session.redraw();
    }
  };
  session.show({
    title: "Type initiative",
    view: () =>
      h(
        "form",
        { class: "action", onsubmit },
        h(
          "div",
          { class: "stack fields" },
          h("p", { class: "hint" }, "The highest goes first. A blank takes one out of the order."),
          h(
            "div",
            { class: "boxes-by-name" },
            fields.map(({ field }) => field.view()),
          ),
        ),
        h(
          "div",
          { class: "outcome" },
          h("p", { class: "problem", role: "alert" }, problem),
          h("button", { class: "primary" }, "Set the order"),
        ),
      ),
  });
}
