/** The whole table as one panel, which can be mounted in any element. */

import { ActionBar } from "./action-bar.js";
import { characterCards } from "./characters.js";
import { h } from "./dom.js";
import { dialogFrame, Frame, loadGame } from "./frame.js";
import { connectionBanner, header } from "./header.js";
import { Log } from "./log.js";
import { promptCards } from "./prompts.js";

/**
 * @import { Table } from "../client.js"
 * @import { Session } from "./session.js"
 */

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
  const bar = new ActionBar(session, frame.element);
  let log = new Log(session);
  frame.view = () => view(session, log, bar);

  function restartLog() {
    log = new Log(session);
    session.report("The host has restored this room. The table and the log now show that copy.");
  }

  const stops = [
    table.on("change", session.redraw),
    table.on("event", (event) => log.add(event)),
    table.on("historyReplaced", restartLog),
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

/**
 * @param {Session} session
 * @param {Log} log
 * @param {ActionBar} bar
 */
function view(session, log, bar) {
  const { isWatcher } = session;
  return h(
    "div",
    {
      class: isWatcher ? "panel watching" : "panel",
      tabindex: -1,
      onkeydown: isWatcher ? null : bar.onKey,
    },
    connectionBanner(session),
    h(
      "div",
      { class: "body" },
      h(
        "div",
        { class: "play", tabindex: -1 },
        header(session),
        promptCards(session),
        characterCards(session),
      ),
      log.view(),
    ),
    h("div", { class: "problems", role: "alert" }, problems(session)),
    !isWatcher && log.latest(),
    !isWatcher && bar.view(),
    dialogFrame(session),
  );
}

/** @param {Session} session */
function problems(session) {
  const dismiss = () => {
    session.problems = [];
    session.redraw();
  };
  const texts = session.problems.map(({ text }) => h("p", {}, text));
  const button = h("button", { class: "quiet", onclick: dismiss }, "Dismiss");
  return texts.length > 0 && h("div", { class: "row spread" }, h("div", {}, texts), button);
}
