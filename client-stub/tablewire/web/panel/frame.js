/** What every mounted piece of the panel stands in: a shadow root, the styles and one dialog. */

import { parseLink } from "../client.js";
import { h, render } from "./dom.js";
import { focusFirstBlank, hasFocus, keepingFocus } from "./focus.js";
import { ignoreRepeatedPresses } from "./presses.js";
import { Session } from "./session.js";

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
    const styles = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
    this.#root.replaceChildren(styles, this.element);
    this.styled = new Promise((resolve, reject) => {
      styles.onload = resolve;
      styles.onerror = () => reject(new Error("The table's styles could not be loaded."));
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
