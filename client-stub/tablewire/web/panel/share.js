/** Links to copy, and QR codes. */

import { formatLink, parseLink } from "../client.js";
import { h } from "./dom.js";

/**
 * @import { Json } from "../client.js"
 * @import { Child } from "./dom.js"
 * @import { Session } from "./session.js"
 */

// The blank border that a scanner needs, in modules.
const QUIET_ZONE = 4;

/** @type {(session: Session, token: string) => string} */
export function linkWith({ table, state }, token) {
  const own = parseLink(table.link);
  return formatLink({ ...own, server: state.room.public_url ?? own.server, token });
}

/** @type {(label: string, link: string, hint: string) => Child} */
export function linkRow(label, link, hint) {
  const id = label.toLowerCase().replaceAll(" ", "-");
  const button = h("button", { onclick: copy, "aria-label": `Copy ${label}` }, "Copy");
  return h(
    "div",
    { class: "field", key: link },
    h("label", { for: id }, label),
    h("div", { class: "link" }, h("input", { id, readonly: true, value: link }), button),
    h("p", { class: "hint" }, hint, " ", h("b", { role: "status" })),
  );
}

/** @param {{target: HTMLElement}} event */
async function copy({ target }) {
  const row = /** @type {HTMLElement} */ (target.closest(".field"));
  const input = /** @type {HTMLInputElement} */ (row.querySelector("input"));
  let copied = true;
  try {
    await navigator.clipboard.writeText(input.value);
  } catch {
    // A plain-http page has no clipboard object.
    input.select();
    copied = document.execCommand("copy");
  }
  row.querySelector("b")?.replaceChildren(copied ? "Copied." : "Selected: copy it by hand.");
}

/** @type {(rows: string[], label: string) => Child} */
export function qrImage(rows, label) {
  const size = rows.length + 2 * QUIET_ZONE;
  const squares = rows.flatMap((row, y) =>
    [...row].map((bit, x) => (bit === "1" ? `M${x + QUIET_ZONE} ${y + QUIET_ZONE}h1v1h-1z` : "")),
  );
  const props = { class: "qr", viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": label };
  return h("svg", props, h("path", { d: squares.join("") }));
}

/** @type {(session: Session, result: Json) => void} */
export function showSeatLink(session, { seat, token }) {
  const hint = "Give this to them alone. It is shown only now.";
  session.queueDialog({
    title: `A link for ${session.state.seats[seat]?.name}`,
    view: () => linkRow("Seat link", linkWith(session, token), hint),
  });
}
