/** What every mounted piece of the panel stands in: a shadow root, the styles and one dialog. */

import { parseLink } from "../client.js";
import { h, render } from "./dom.js";
import { focusFirstBlank, hasFocus, keepingFocus } from "./focus.js";
import { pageSettings } from "./page-setting.js";
import { ignoreRepeatedPresses } from "./presses.js";
import { Session } from "./session.js";
import { PART_MISSING } from "./words.js";

/**
 * @import { Table } from "../client.js"
 * @import { Child } from "./dom.js"
 * @import { Dialog, Drawing, System } from "./session.js"
 */

/**
 * @param {Table} table
 * @returns {Promise<{system: System, drawing: Drawing}>}
 */
export async function loadGame(table) {
  const game = pageSettings.get(table)?.game;
  if (game) return game;
  const { server } = parseLink(table.link);
  const system = (await (await fetch(`${server}/systems`)).json())[table.state.room.system];
  // A game whose drawing is missing or broken still has the common bar.
  const drawing = system.drawing
    ? await import(`${server}/${system.drawing}`).catch(() => ({}))
    : {};
  return { system, drawing };
}

export class Frame {
  element = Object.assign(document.createElement("div"), { className: "frame", hidden: true });
  /** @type {() => Child} What is drawn. It must include `dialogFrame`. */
  view = () => dialogFrame(this.session);
  #root;
  #due = false;
  /** @type {Dialog | null} */
  #shown = null;

  /**
   * @param {HTMLElement} host
   * @param {Table} table
   * @param {{system: System, drawing: Drawing}} game
   */
  constructor(host, table, { system, drawing }) {
    this.#root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
    const href = new URL("styles.css", import.meta.url).href;
    const sheet = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
    this.#root.replaceChildren(sheet, this.element);
    this.styled = new Promise((resolve, reject) => {
      sheet.onload = resolve;
      sheet.onerror = () => reject(new Error(PART_MISSING));
    }).then(() => {
      this.element.hidden = false;
    });
    ignoreRepeatedPresses(this.element);
    this.session = new Session(table, system, drawing, () => {
      if (!this.#due) queueMicrotask(() => this.draw());
      this.#due = true;
    });
  }

  draw() {
    this.#due = false;
    keepingFocus(this.#root, () => {
      render(this.element, this.view());
      this.#syncDialog();
    });
  }

  focus() {
    /** @type {HTMLElement | null} */ (this.element.querySelector(".play"))?.focus({
      preventScroll: true,
    });
  }

  clear() {
    this.#root.replaceChildren();
  }

  #syncDialog() {
    const dialog = /** @type {HTMLDialogElement} */ (this.element.querySelector("dialog"));
    if (this.session.dialog === this.#shown || !dialog.isConnected) return;
    this.#shown = this.session.dialog;
    if (this.#shown) {
      if (!dialog.open) dialog.showModal();
      focusFirstBlank(dialog);
    } else {
      dialog.close();
      // The button that opened it may have gone meanwhile.
      if (!hasFocus(this.#root)) this.focus();
    }
  }
}

/** @param {Session} session */
export function dialogFrame(session) {
  const { dialog } = session;
  const close = () => session.show(null);
  // Escape closes the element itself, and by the time of the event it may be open again.
  /** @param {{target: HTMLDialogElement}} event */
  const onclose = ({ target }) => {
    if (!target.open) close();
  };
  return h(
    "dialog",
    { key: "dialog", class: dialog?.wide && "wide", "aria-labelledby": "dialog-title", onclose },
    dialog &&
      h(
        "div",
        { class: "dialog", key: dialog.title },
        h(
          "div",
          { class: "row spread" },
          h("h2", { id: "dialog-title" }, dialog.title),
          h("button", { class: "quiet close", onclick: close }, "Close"),
        ),
        h("div", { class: "stack content" }, dialog.view()),
      ),
  );
}
