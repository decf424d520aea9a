/** The room's name and clock, and the tools that are not for any one character. */

import { openForm, startAction } from "./actions.js";
import { isOn, toggleAlert } from "./alerts.js";
import { h } from "./dom.js";
import { showFights } from "./fights.js";
import { inDanger } from "./form-setups.js";
import { showImport } from "./importing.js";
import { showKeys } from "./keys.js";
import { pageSettings } from "./page-setting.js";
import { showSeats } from "./seats.js";
import { turnTools } from "./turns.js";
import { clockTime, titled } from "./words.js";

/**
 * @import { Child } from "./dom.js"
 * @import { Session } from "./session.js"
 * @typedef {{label: string, run: () => unknown}} Tool
 */

const CORE_CLOCK = ["round", "combat", "combat_round", "minutes", "running", "rate"];
// These count only so that two taps can be told from one.
const IS_GUARD = /_number$|_rounds$/;

/** @param {Session} session */
export function header(session) {
  const { table, system, isWatcher, narrow } = session;
  const you = table.seat.name && `you are ${table.seat.name}`;
  const subtitle = narrow && you ? you : [system.title, you].filter(Boolean).join(" · ");
  /** @type {(tool: Tool, index: number) => Child} */
  const button = ({ label, run }, index) => h("button", { key: index, onclick: run }, label);
  const menu = { label: "Menu", run: () => showMenu(session) };
  const keys = h(
    "button",
    { onclick: () => showKeys(session), "aria-label": "Keys", title: "Keys (?)" },
    "?",
  );
  return h(
    "header",
    {},
    h("div", { class: "title" }, h("h1", {}, session.state.room.name), h("p", {}, subtitle)),
    session.isGm && !narrow && panes(session),
    clockChips(session),
    session.showsTools && h("div", { class: "toolbar" }, timeTools(session).map(button)),
    !isWatcher &&
      h(
        "div",
        { class: "toolbar" },
        [...(narrow ? [] : [seatsTool(session)]), menu].map(button),
        !narrow && keys,
      ),
  );
}

/** @param {Session} session */
function panes(session) {
  /** @type {(pane: Session["pane"], label: string) => Child} */
  const button = (pane, label) => {
    const isShown = (session.pane === "library") === (pane === "library");
    return h(
      "button",
      { "aria-current": isShown && "true", onclick: () => session.open(pane) },
      label,
    );
  };
  const props = { class: "toolbar panes", "aria-label": "Screens" };
  return h("nav", props, button("table", "Table"), button("library", "Library"));
}

/** @param {Session} session */
function clockChips(session) {
  const { clock } = session.state;
  const own = Object.entries(clock).filter(
    ([name]) => !CORE_CLOCK.includes(name) && !IS_GUARD.test(name),
  );
  // Beside "Scene 3", a phase called "scene" says nothing.
  const chips = own
    .filter(([, value]) => !own.some(([name]) => name === value))
    .map(([name, value]) =>
      h(
        "li",
        { key: name },
        typeof value === "string" ? titled(value) : `${titled(name)} ${value}`,
      ),
    );
  const pace = clock.rate > 1 ? `, running ×${clock.rate}` : ", running";
  const isStalled = !clock.running && session.drawing.needsClock?.(clock);
  const time = `Time ${clockTime(clock.minutes)}${clock.running ? pace : ""}`;
  const run = h("button", { onclick: () => toggleClock(session) }, "Run clock");
  return h(
    "ul",
    { class: "clock", "aria-label": "Clock" },
    !(isStalled && session.narrow) && [chips, h("li", { key: "time" }, time)],
    isStalled &&
      h(
        "li",
        { key: "stalled", class: "stalled" },
        "Clock stopped",
        session.isGm && !session.showsTools && run,
      ),
  );
}

/** @param {Session} session */
function toggleClock(session) {
  const { running, rate } = session.state.clock;
  if (running || !inDanger(session).length) session.send("run_clock", { running: !running, rate });
  else openForm(session, "run_clock", { rate }, { fixed: { running: true } });
}

/** @type {(session: Session) => Tool[]} */
function timeTools(session) {
  const { clock } = session.state;
  /** @param {string} action Whatever ends something says first whom that will affect. */
  const gameTool = (action) => ({
    label: titled(action),
    run() {
      const lacksTargets = "targets" in session.argsOf(action) && !session.picks.ids.size;
      if (lacksTargets) openForm(session, action, { targets: party(session) });
      else startAction(session, { action, asks: true });
    },
  });
  return [
    { label: clock.running ? "Stop clock" : "Run clock", run: () => toggleClock(session) },
    { label: "Advance time", run: () => openForm(session, "advance_time") },
    ...(session.drawing.tableButtons?.(clock) ?? []).map(gameTool),
  ];
}

/** @param {Session} session The players' living characters. */
function party({ state: { characters } }) {
  return Object.keys(characters).filter((id) => {
    const { owner, benched, health_word } = characters[id];
    return owner && !benched && health_word !== "dead";
  });
}

/** @type {(session: Session) => Tool} */
const seatsTool = (session) => ({
  label: session.isGm ? "Seats and links" : "Seats",
  run: () => showSeats(session),
});

/** @param {Session} session */
function showMenu(session) {
  const { isGm, narrow } = session;
  /** @type {(heading: string, tools: (Tool | false)[]) => Child} */
  const section = (heading, tools) => {
    const buttons = tools.flatMap((tool) => {
      if (!tool) return [];
      const onclick = () => {
        session.show(null);
        tool.run();
      };
      return h("button", { key: tool.label, onclick }, tool.label);
    });
    return h("div", {}, h("h3", {}, heading), h("div", { class: "tiles" }, buttons));
  };
  /** @type {(kind: "sound" | "vibration", label: string) => Child} */
  const alert = (kind, label) => {
    const onchange = () => {
      toggleAlert(kind);
      session.redraw();
    };
    return h(
      "label",
      { class: "choice" },
      h("input", { type: "checkbox", checked: isOn(kind), onchange }),
      label,
    );
  };
  session.show({
    title: "Menu",
    view: () => [
      isGm &&
        !session.showsTools && [
          section("The fight", turnTools(session)),
          section("Time", timeTools(session)),
        ],
      section("The room", [
        narrow && { label: "Add character", run: () => openForm(session, "add_character") },
        narrow && seatsTool(session),
        { label: "Fights and recaps", run: () => showFights(session) },
        isGm && { label: "Import", run: () => showImport(session) },
        isGm && { label: "Options", run: () => openForm(session, "set_options") },
        { label: "Keys", run: () => showKeys(session) },
        ...(pageSettings.get(session.table)?.tools ?? []),
      ]),
      h(
        "div",
        {},
        h("h3", {}, isGm ? "When a choice waits" : "When it is your turn, or a choice waits"),
        h(
          "div",
          { class: "tiles" },
          alert("sound", "Play a sound"),
          "vibrate" in navigator && alert("vibration", "Vibrate"),
        ),
      ),
    ],
  });
}
