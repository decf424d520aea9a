/** The whole table as one panel, which can be mounted in any element. */

import { parseLink } from "../client.js";
import { ActionBar } from "./action-bar.js";
import { characterCards } from "./characters.js";
import { h, render } from "./dom.js";
import { focusFirstBlank, hasFocus, keepingFocus } from "./focus.js";
import { connectionBanner, header } from "./header.js";
import { Log } from "./log.js";
import { ignoreRepeatedPresses } from "./presses.js";
import { promptCards } from "./prompts.js";
import { Session } from "./session.js";

/**
 * @import { Table } from "../client.js"
 * @import { Dialog } from "./session.js"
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
  const { server } = parseLink(table.link);
  const system = (await (await fetch(`${server}/systems`)).json())[table.state.room.system];
  // A game whose drawing is missing or broken still has the common bar.
  const drawing = system.drawing
    ? await import(`${server}/${system.drawing}`).catch(() => ({}))
    : {};

  const root = element.shadowRoot ?? element.attachShadow({ mode: "open" });
  const frame = Object.assign(document.createElement("div"), { className: "frame", hidden: true });
  const sheets = ["base.css", "panel.css", "short.css", "characters.css"].map(stylesheet);
  root.replaceChildren(...sheets, frame);
  const loads = sheets.map((sheet) => new Promise((done) => sheet.addEventListener("load", done)));
  const styled = Promise.all(loads).then(() => {
    frame.hidden = false;
  });
  ignoreRepeatedPresses(frame);

  let due = false;
  const session = new Session(table, system, drawing, () => {
    if (!due) queueMicrotask(draw);
    due = true;
  });
  const bar = new ActionBar(session, frame);
  let log = new Log(session);
  /** @type {Dialog | null} */
  let shown = null;

  function draw() {
    due = false;
    keepingFocus(root, () => {
      render(frame, view(session, log, bar));
      syncDialog();
    });
  }

  function syncDialog() {
    const dialog = /** @type {HTMLDialogElement} */ (frame.querySelector("dialog"));
    if (session.dialog === shown || !dialog.isConnected) return;
    shown = session.dialog;
    if (shown) {
      if (!dialog.open) dialog.showModal();
      focusFirstBlank(dialog);
    } else {
      dialog.close();
      // The button that opened it may have gone meanwhile.
      if (!hasFocus(root)) focus();
    }
  }

  function focus() {
    /** @type {HTMLElement} */ (frame.querySelector(".play")).focus({ preventScroll: true });
  }

  function restartLog() {
    log = new Log(session);
    session.report("The host has restored this room. The table and the log now show that copy.");
  }

  const stops = [
    table.on("change", session.redraw),
    table.on("event", (event) => log.add(event)),
    table.on("historyReplaced", restartLog),
  ];
  draw();
  return {
    focus: () => styled.then(focus),
    unmount() {
      for (const stop of stops) stop();
      root.replaceChildren();
    },
  };
}

/** @param {string} name */
function stylesheet(name) {
  const href = new URL(name, import.meta.url).href;
  return Object.assign(document.createElement("link"), { rel: "stylesheet", href });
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

/** @param {Session} session */
function dialogFrame(session) {
  const { dialog } = session;
  const close = () => session.show(null);
  // Escape closes the element itself, and by the time of the event it may be open again.
  /** @param {{target: HTMLDialogElement}} event */
  const onclose = ({ target }) => {
    if (!target.open) close();
  };
  return h(
    "dialog",
    { "aria-labelledby": "dialog-title", onclose },
    dialog &&
      h(
        "div",
        { class: "stack", key: dialog.title },
        h(
          "div",
          { class: "row spread" },
          h("h2", { id: "dialog-title" }, dialog.title),
          h("button", { class: "quiet close", onclick: close }, "Close"),
        ),
        dialog.view(),
      ),
  );
}
