/** Saving a recap as a file. */

import { h } from "./dom.js";
import { saveFile } from "./exporting.js";
import { messageOf } from "./words.js";

/**
 * @import { Child } from "./dom.js"
 * @import { Session } from "./session.js"
 */

const FORMATS = /** @type {const} */ ([
  ["markdown", "Markdown", "md"],
  ["csv", "CSV", "csv"],
  ["json", "JSON", "json"],
]);
// Without it, Excel reads a file in the computer's own code page.
const BYTE_ORDER_MARK = "\uFEFF";

/**
 * @param {Session} session
 * @param {() => {name: string, fight?: number, since?: Date, until?: Date}} subject
 * @returns {() => Child} The view.
 */
export function recapDownloads(session, subject) {
  // A file is made to be passed on, so a GM's secrets go into one only when asked for.
  let players = session.isGm;
  let outcome = "";

  /** @type {(format: "markdown" | "csv" | "json", suffix: string) => Promise<void>} */
  async function save(format, suffix) {
    outcome = "Reading the log…";
    session.redraw();
    try {
      const { name, ...bounds } = subject();
      const version = session.isGm && !players ? " (GM)" : "";
      const file = `${session.state.room.name} ${name}${version}.${suffix}`;
      const recap = await session.table.recap({ ...bounds, players, format });
      const text = typeof recap === "string" ? recap : JSON.stringify(recap, null, 2);
      saveFile(new Blob([format === "csv" ? BYTE_ORDER_MARK : "", text]), file);
      outcome = `Saved as ${file}`;
    } catch (error) {
      outcome = messageOf(error);
    }
    session.redraw();
  }

  const onchange = () => {
    players = !players;
    session.redraw();
  };
  const buttons = FORMATS.map(([format, label, suffix]) =>
    h("button", { onclick: () => save(format, suffix), "aria-label": `Download ${label}` }, label),
  );
  return () =>
    h(
      "div",
      { class: "downloads" },
      session.isGm &&
        h(
          "label",
          { class: "tick" },
          h("input", { type: "checkbox", checked: players, onchange }),
          "Players' version, without your secrets",
        ),
      h("div", { class: "row" }, "Download", buttons),
      h("p", { class: "hint", role: "status" }, outcome),
    );
}
