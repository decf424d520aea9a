/** The table page's panel, in a Foundry window. */

import { mountPanel } from "../panel/panel.js";
import { current } from "./connection.js";

export class TableWindow extends foundry.applications.api.ApplicationV2 {
  /** @override */
  static DEFAULT_OPTIONS = {
    id: "tablewire-window",
    classes: ["tablewire-window"],
    window: { title: "TABLEWIRE.Title", resizable: true },
    // Any narrower, and the panel takes a phone's layout, with toolbars that scroll sideways.
    position: { width: 860, height: 680 },
  };

  /** @type {{table: unknown, element: HTMLElement, unmount: () => void} | null} */
  #mounted = null;

  /** A new seat, or a new room, needs a new panel. */
  followConnection() {
    if (this.rendered && current && current.table !== this.#mounted?.table) this.render();
  }

  /** @override */
  async _renderHTML() {
    if (current && current.table !== this.#mounted?.table) {
      const element = Object.assign(document.createElement("div"), {
        className: "tablewire-panel",
      });
      // Foundry cannot see an input inside a shadow root, and would take typing for its hotkeys.
      element.addEventListener("keydown", (event) => event.stopPropagation());
      const { table } = current;
      const panel = await mountPanel(element, table);
      this.#mounted?.unmount();
      this.#mounted = { table, element, ...panel };
    }
    return this.#mounted?.element;
  }

  /**
   * @override
   * @param {HTMLElement | undefined} element
   * @param {HTMLElement} content
   */
  _replaceHTML(element, content) {
    if (element && element.parentNode !== content) content.replaceChildren(element);
  }

  /** @override */
  _onClose() {
    this.#mounted?.unmount();
    this.#mounted = null;
  }
}
