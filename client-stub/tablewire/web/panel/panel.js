/** The whole table as one panel, which can be mounted in any element. */

import { ActionBar } from "./action-bar.js";
import { watchForCalls } from "./alerts.js";
import { inTableOrder } from "./arrangement.js";
import { characterCard, details, glance } from "./characters.js";
import { h } from "./dom.js";
import { dialogFrame, Frame, loadGame } from "./frame.js";
import { header } from "./header.js";
import { keyHandler } from "./keys.js";
import { Library } from "./library.js";
import { Log } from "./log.js";
import { noCharacterYet } from "./newcomers.js";
import { notices } from "./notices.js";
import { promptCards } from "./prompts.js";
import { Roster } from "./roster.js";
import { turnStrip } from "./turns.js";

/**
 * @import { Table } from "../client.js"
 * @import { Child } from "./dom.js"
 * @import { Session } from "./session.js"
 * @typedef {{session: Session, bar: ActionBar, roster: Roster, library: Library, log: Log}} Parts
 */

// Beyond a small party, a glance tells nothing.
const MOST_ALLIES = 8;
// Nobody scrolls a watcher's screen, so more cards are drawn smaller, and then as bars.
const MOST_LARGE_CARDS = 3;
const MOST_CARDS = 10;

/**
 * Draw a table inside `element`, in a shadow root: no style leaks in or out. The panel fills the
 * element's height if it has one, and lays itself out by the element's width.
 * @param {HTMLElement} element
 * @param {Table} table
 * @returns {Promise<{focus: () => Promise<void>, unmount: () => void}>} `focus` waits until the
 *   panel is on the screen. Unmounting leaves the table connected.
 */
export async function mountPanel(element, table) {
  const frame = new Frame(element, table, await loadGame(table));
  const { session } = frame;
  const [bar, roster] = [new ActionBar(session, frame.element), new Roster(session, frame.element)];
  const library = new Library(session, frame.element);
  const parts = { session, bar, roster, library, log: new Log(session) };
  const onkeydown = session.isWatcher ? null : keyHandler(parts);
  frame.view = () => {
    const shape = session.narrow ? "narrow" : "roomy";
    const props = { class: `panel ${shape} ${table.seat.role}`, tabindex: -1, onkeydown };
    return h(
      "div",
      props,
      header(session),
      screen(parts),
      parts.log.announcer(),
      dialogFrame(session),
    );
  };

  function restartLog() {
    parts.log = new Log(session);
    session.report("The host has restored this room. The table and the log now show that copy.");
  }

  // A log can only start from the room's present seq, which a saved state does not have.
  let wasStale = table.stale;
  function onChange() {
    if (wasStale && !table.stale) {
      wasStale = false;
      parts.log = new Log(session);
    }
    session.redraw();
  }

  const sizes = new ResizeObserver(([{ contentRect }]) => {
    if (!contentRect.width) return;
    session.width = contentRect.width;
    session.redraw();
  });
  sizes.observe(frame.element);
  session.width = element.clientWidth || innerWidth;
  const stops = [
    table.on("change", onChange),
    session.outbox.watch(),
    table.on("event", (event) => parts.log.add(event)),
    table.on("historyReplaced", restartLog),
    watchForCalls(table),
    () => sizes.disconnect(),
  ];
  frame.draw();
  return {
    focus: () => frame.styled.then(() => frame.focus()),
    unmount() {
      for (const stop of stops) stop();
      frame.clear();
    },
  };
}

/** @type {(parts: Parts) => Child} */
function screen(parts) {
  if (parts.session.isWatcher) return watching(parts);
  return parts.session.narrow ? phone(parts) : laptop(parts);
}

/** @type {(...content: Child[]) => Child} */
const play = (...content) => h("div", { class: "play", tabindex: -1 }, content);

/** @type {(parts: Parts) => Child} */
function laptop({ session, bar, roster, library, log }) {
  const side = h(
    "div",
    { class: "side" },
    details(session),
    log.view(),
    promptCards(session, bar.typed),
  );
  const list = session.pane === "library" ? library.view() : roster.view();
  return [
    h("div", { class: "body" }, play(turnStrip(session), list), side),
    bar.view(notices(session)),
  ];
}

/** @type {(parts: Parts) => Child} */
function phone({ session, bar, roster, library, log }) {
  const { pane } = session;
  const content = [
    pane === "own" && ownCharacters(session),
    pane === "table" && roster.view(),
    pane === "library" && library.view(),
    log.view({ hidden: pane !== "log" }),
  ];
  return [
    h("div", { class: "body" }, play(turnStrip(session), content, promptCards(session, bar.typed))),
    bar.view(notices(session, log.latest())),
    tabs(session, log),
  ];
}

/** @type {(parts: Parts) => Child} */
function watching({ session, log }) {
  const { characters } = session.state;
  const ids = inTableOrder(session).filter((id) => !characters[id].benched);
  const inFull = ids.filter((id) => characters[id].sheet);
  const drawn = inFull.length <= MOST_CARDS ? inFull : [];
  const isOfNote = (/** @type {string} */ id) =>
    characters[id].owner || characters[id].health_word !== "dead";
  const look = drawn.length > MOST_LARGE_CARDS ? "characters many" : "characters";
  const cards = h(
    "section",
    { class: look, "aria-label": "Characters", tabindex: 0 },
    !ids.length && h("p", { class: "vacant" }, "Nobody is at the table yet."),
    drawn.map((id) => characterCard(session, id)),
    glance(
      session,
      ids.filter((id) => !drawn.includes(id) && isOfNote(id)),
    ),
  );
  return [
    h("div", { class: "body" }, play(turnStrip(session), cards), log.view()),
    notices(session),
  ];
}

/** @param {Session} session */
function ownCharacters(session) {
  const allies = inTableOrder(session).filter((id) => {
    const who = session.state.characters[id];
    return who.owner && !session.owns(who) && !who.benched;
  });
  return h(
    "section",
    { class: "characters own", "aria-label": "Your characters", key: "own", tabindex: 0 },
    !session.own.length && noCharacterYet(session),
    session.own.map((id) => characterCard(session, id)),
    glance(session, allies.length <= MOST_ALLIES ? allies : []),
  );
}

/** @type {(session: Session, log: Log) => Child} */
function tabs(session, log) {
  /** @type {(pane: Session["pane"], label: string, mark?: Child) => Child} */
  const tab = (pane, label, mark) => {
    const props = {
      "aria-current": session.pane === pane && "true",
      onclick: () => session.open(pane),
    };
    return h("button", props, label, mark);
  };
  const fresh = log.hasUnseen && h("i", { class: "dot", role: "img", "aria-label": "new" });
  return h(
    "nav",
    { class: "tabs", "aria-label": "Screens" },
    !session.isGm && tab("own", "Me"),
    tab("table", session.isGm ? "Table" : "Party"),
    session.isGm && tab("library", "Library"),
    tab("log", "Log", fresh),
  );
}
