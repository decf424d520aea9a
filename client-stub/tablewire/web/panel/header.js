/** The room's name and clock, the GM's toolbar, and the state of the connection. */

import { TablewireError } from "../client.js";
import { allActions, openForm, startAction } from "./actions.js";
import { h } from "./dom.js";
import { showSeats } from "./seats.js";
import { clockTime, titled } from "./words.js";

/** @import { Session } from "./session.js" */

/** @param {Session} session */
export function header(session) {
  const { room, clock } = session.state;
  const { combat, minutes, running, rate, ...counters } = clock;
  // Beside "Scene 3", a phase called "scene" says nothing.
  const shownCounters = Object.entries(counters).filter(
    ([name, value]) => !name.endsWith("_number") && !Object.hasOwn(counters, value),
  );
  const chips = shownCounters.map(([name, value]) =>
    h("li", { key: name }, typeof value === "number" ? `${titled(name)} ${value}` : titled(value)),
  );
  const pace = rate > 1 ? `, running ×${rate}` : ", running";
  return h(
    "header",
    {},
    h("div", {}, h("h1", {}, room.name), h("p", { class: "hint" }, subtitle(session))),
    h(
      "ul",
      { class: "clock", "aria-label": "Clock" },
      combat && h("li", { class: "combat" }, "Combat"),
      chips,
      h("li", {}, `Time ${clockTime(minutes)}${running ? pace : ""}`),
    ),
    !session.isWatcher && toolbar(session),
  );
}

/** @param {Session} session */
function subtitle({ system, table }) {
  return table.seat.name ? `${system.title} · you are ${table.seat.name}` : system.title;
}

/** @param {Session} session */
function toolbar(session) {
  const { clock } = session.state;
  /** @type {(key: string, label: string, onclick: () => unknown) => import("./dom.js").Child} */
  const button = (key, label, onclick) =>
    h("button", { key, onclick, class: key === "end_round" ? "primary" : null }, label);
  /** @param {string} action */
  const actionButton = (action, key = action) =>
    button(key, titled(action), () => startAction(session, action));
  const toggleClock = () =>
    session.send("run_clock", { running: !clock.running, rate: clock.rate });
  return h(
    "div",
    { class: "toolbar" },
    session.isGm && [
      button("end_round", "End round", () => endRound(session)),
      actionButton(clock.combat ? "end_combat" : "start_combat", "combat"),
      session.drawing
        .tableButtons?.(clock)
        .map((action, index) => actionButton(action, `game ${index}`)),
      actionButton("advance_time"),
      button("clock", clock.running ? "Stop clock" : "Run clock", toggleClock),
    ],
    button("add", "Add character", () => openForm(session, "add_character")),
    session.isGm && button("options", "Options", () => openForm(session, "set_options")),
    button("seats", session.isGm ? "Seats and links" : "Seats", () => showSeats(session)),
    button("all", "All actions", () => allActions(session)),
  );
}

/** @param {Session} session */
function endRound(session) {
  const args = session.guards("end_round");
  const end = () => {
    session.show(null);
    session.send("end_round", args);
  };
  if (!session.table.prompts.length) return end();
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

/**
 * The server sends one code for a link that is reset and a seat that is removed.
 * @param {Error} why
 */
function closeMessage(why) {
  if (!(why instanceof TablewireError && why.code === "revoked")) return why.message;
  return "This link has been reset, or its seat removed; ask the GM or the host for a new one.";
}

/** @param {Session} session */
export function connectionBanner(session) {
  const { online, closed, unsent } = session.table;
  const waiting = unsent.map(({ action, args }) => {
    const names = [args.actor, args.target, args.targets].flat().filter(Boolean);
    const who = names.map((id) => session.nameOf(id)).join(", ");
    return h("li", {}, [titled(action), args.amount, who && `(${who})`].join(" ").trim());
  });
  const offline = [
    h("b", {}, "Offline. "),
    waiting.length ? "Reconnecting. These are unsent, and will go then:" : "Reconnecting…",
    h("ul", {}, waiting),
  ];
  const text = closed ? [h("b", {}, "Disconnected. "), closeMessage(closed)] : offline;
  return h("div", { role: "status" }, !online && h("div", { class: "banner" }, text));
}
