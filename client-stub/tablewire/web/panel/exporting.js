/** Saving the table's characters, or the library's templates, as a roster. */

import { h } from "./dom.js";
import { messageOf } from "./words.js";

/** @import { Session } from "./session.js" */

const FORMATS = /** @type {const} */ ([
  ["xlsx", "Workbook"],
  ["csv", "CSV"],
]);
// A browser reads the address some time after the click.
const KEEP_ADDRESS_MS = 60_000;

/** @type {(file: Blob, download: string) => void} */
export function saveFile(file, download) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_ADDRESS_MS);
}

/** @param {Session} session */
export function showExport(session) {
  /** @type {string[]} */
  let outcome = [];

  /** @type {(what: string, format: "xlsx" | "csv") => Promise<void>} */
  async function save(what, format) {
    try {
      const templates = what === "templates";
      const { file, count, notices } = await session.table.exportRoster({ templates, format });
      const download = `${session.state.room.name} ${what}.${format}`;
      saveFile(file, download);
      outcome = [`${download} has ${count}.`, ...notices];
    } catch (error) {
      outcome = [messageOf(error)];
    }
    session.redraw();
  }

  /** @type {(what: string, heading: string) => import("./dom.js").Child} */
  const section = (what, heading) => {
    const buttons = FORMATS.map(([format, label]) => {
      const props = { onclick: () => save(what, format), "aria-label": `${label} of the ${what}` };
      return h("button", props, label);
    });
    return h("div", {}, h("h3", {}, heading), h("div", { class: "tiles" }, buttons));
  };
  session.show({
    title: "Export",
    view: () => [
      h(
        "p",
        { class: "hint" },
        "A file to edit, or to import in another room. It holds your secret notes.",
      ),
      section("characters", "The characters at the table"),
      section("templates", "The library's templates"),
      h(
        "div",
        { role: "status" },
        outcome.map((text) => h("p", {}, text)),
      ),
    ],
  });
}
