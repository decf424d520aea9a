/** The whole table as one panel, which can be mounted in any element. */

import { parseLink } from "../client.js";
import { ActionBar } from "./action-bar.js";
import { characterCards } from "./characters.js";
import { h, render } from "./dom.js";
import { connectionBanner, header } from "./header.js";
import { Log } from "./log.js";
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
 * @returns {Promise<{unmount: () => void}>} Unmounting leaves the table connected.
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
  root.replaceChildren(...["base.css", "panel.css", "characters.css"].map(stylesheet), frame);
  root.querySelector("link:last-of-type")?.addEventListener("load", () => {
    frame.hidden = false;
  });

  let due = false;
  const session = new Session(table, system, drawing, () => {
    if (!due) queueMicrotask(draw);
    due = true;
  });
  const [log, bar] = [new Log(session), new ActionBar(session, frame)];
  /** @type {Dialog | null} */
  let shown = null;

  function draw() {
    due = false;
    render(frame, view(session, log, bar));
    const dialog = /** @type {HTMLDialogElement} */ (frame.querySelector("dialog"));
    if (session.dialog !== shown && dialog.isConnected) {
      shown = session.dialog;
      if (!shown) return dialog.close();
      if (!dialog.open) dialog.showModal();
      focusFirstBlank(dialog);
    }
  }

  const stops = [table.on("change", session.redraw), table.on("event", (event) => log.add(event))];
  draw();
  return {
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
    { class: isWatcher ? "panel watching" : "panel", onkeydown: isWatcher ? null : bar.onKey },
    connectionBanner(session),
    h(
      "div",
      { class: "body" },
      h("div", { class: "play" }, header(session), promptCards(session), characterCards(session)),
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
  return h(
    "dialog",
    { "aria-labelledby": "dialog-title", oncancel: close },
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

/** @param {HTMLDialogElement} dialog */
function focusFirstBlank(dialog) {
  const controls = /** @type {HTMLInputElement[]} */ ([
    ...dialog.querySelectorAll("input, select, button:not(.close)"),
  ]);
  (controls.find((control) => control.required && !control.value) ?? controls[0])?.focus();
}
