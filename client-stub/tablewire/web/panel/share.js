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
const OWN_MACHINE = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;
const LOST_LINK = "It was made, but the connection dropped before it got here. No older one works.";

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

/** @type {(rows: string[], label: string) => Child} With no rows yet, it holds its place. */
export function qrImage(rows, label) {
  if (!rows.length) return h("div", { class: "qr blank" });
  const size = rows.length + 2 * QUIET_ZONE;
  const squares = rows.flatMap((row, y) =>
    [...row].map((bit, x) => (bit === "1" ? `M${x + QUIET_ZONE} ${y + QUIET_ZONE}h1v1h-1z` : "")),
  );
  const props = { class: "qr", viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": label };
  return h("svg", props, h("path", { d: squares.join("") }));
}

/**
 * A view of any link as a QR code, which it fetches once.
 * @param {Session} session
 * @returns {(link: string, label: string) => Child}
 */
export function qrView(session) {
  /** @type {Map<string, string[]>} */
  const codes = new Map();
  return (link, label) => {
    if (!codes.has(link)) {
      codes.set(link, []);
      session.table
        .qrCode(link)
        .then((rows) => codes.set(link, rows), session.report.bind(session))
        .then(session.redraw);
    }
    return qrImage(codes.get(link) ?? [], label);
  };
}

/** @param {string} link */
export function loopbackWarning(link) {
  const { hostname, port } = new URL(link);
  if (!OWN_MACHINE.test(hostname)) return null;
  const command = `tablewire serve --host 0.0.0.0 --public-url http://ADDRESS:${port || 8722}`;
  return h(
    "div",
    { class: "notice" },
    h(
      "p",
      {},
      h("b", {}, "These links work only on this computer. "),
      "For phones, restart the server with:",
    ),
    h("code", {}, command),
    h("p", { class: "hint" }, "ADDRESS is the server's on your network, such as 192.168.1.20."),
  );
}

/**
 * Show what came of `add_seat` or `reset_seat`. Call it as soon as the ack comes: if the seat is
 * this one, the server is about to close the connection.
 * @param {Session} session
 * @param {Json} result It has no token if the first ack was lost.
 */
export function showSeatLink(session, { seat, token }) {
  const name = session.state.seats[seat]?.name;
  const isOwn = seat === session.table.seat.id;
  if (token && isOwn) session.table.useToken(token);
  if (token) noteNewLink(session, seat, token);
  const qr = qrView(session);
  const again = () => {
    session.show(null);
    makeLink(session, "reset_seat", { seat });
  };
  const lost = () => [
    h("p", { class: "notice" }, h("b", {}, "The link was lost; make another. "), LOST_LINK),
    h("button", { class: "primary", onclick: again }, "Make another link"),
  ];
  const hint = isOwn
    ? "This browser keeps it. Your other devices need it too."
    : "Give this to them alone. It cannot be shown again after you leave this page.";
  const made = () => {
    const link = linkWith(session, token);
    return [
      qr(link, `${name}'s link as a QR code`),
      linkRow("Seat link", link, hint),
      loopbackWarning(link),
    ];
  };
  session.queueDialog({ title: `A link for ${name}`, view: token ? made : lost });
}

/** @type {(session: Session, action: string, args: Json) => Promise<void>} */
export async function makeLink(session, action, args) {
  try {
    showSeatLink(session, (await session.act(action, args)).result);
  } catch (error) {
    session.report(error);
  }
}

/** @type {WeakMap<Session, Map<string, {token: string, seq: number}>>} */
const newLinks = new WeakMap();

/**
 * The server stores only hashes, so these are all the seats' tokens that can be shown or printed.
 * @param {Session} session
 */
export function newLinksOf(session) {
  const known = newLinks.get(session);
  if (known) return known;
  /** @type {Map<string, {token: string, seq: number}>} */
  const links = new Map();
  newLinks.set(session, links);
  session.table.on("historyReplaced", () => links.clear());
  session.table.on("event", ({ kind, seq, data }) => {
    if (kind === "seat_reset" && seq > (links.get(data.seat)?.seq ?? 0)) links.delete(data.seat);
  });
  return links;
}

/** @type {(session: Session, seat: string, token: string) => void} */
export function noteNewLink(session, seat, token) {
  newLinksOf(session).set(seat, { token, seq: session.table.seq });
}
