/** The links of a room that has just been made, or whose GM link has been reset. */

import { connect, formatLink } from "../client.js";
import { h, render } from "../panel/dom.js";
import { linkRow, loopbackWarning, qrImage } from "../panel/share.js";
import { box, screen } from "./screen.js";
import { saveSeat, server } from "./storage.js";

/** @type {(page: HTMLElement, title: string, made: import("../client.js").Json) => Promise<void>} */
export async function showRoomLinks(page, title, made) {
  /** @type {(kind: string, at?: string) => string} */
  const link = (kind, at = made.public_url ?? server) =>
    formatLink({ server: at, room: made.room, token: made[`${kind}_token`] });
  const yours = box(
    "For you",
    h("a", { class: "button primary", href: link("gm", server) }, "Open the table"),
    linkRow("GM link", link("gm"), "Keep a copy, and keep it to yourself."),
  );
  const forScreens = box(
    "For a screen or a stream",
    linkRow("Watch link", link("watch"), "The table, with no controls and no secrets."),
    linkRow("Overlay link", `${link("watch")}&overlay`, "The party's bars, to lay over a video."),
  );
  /** @param {string[]} qr */
  function show(qr) {
    const forPlayers = box(
      "For the players",
      linkRow("Invite link", link("invite"), "Each player opens this and types a name."),
      qrImage(qr, "The invite link as a QR code"),
    );
    const columns = [h("div", { class: "stack" }, yours, forScreens), forPlayers];
    const back = h("p", {}, h("a", { href: "." }, "Back to the front page"));
    const body = h("div", { class: "columns" }, columns);
    render(page, screen(title, loopbackWarning(link("invite")), body, back));
  }
  show([]);
  scrollTo(0, 0);
  page.querySelector("a")?.focus();
  // A failure here costs only the QR code, which the table's Seats dialog also shows.
  const table = await connect(link("gm", server)).catch(() => null);
  if (!table) return;
  saveSeat(table);
  show(await table.qrCode(link("invite")).catch(() => []));
  table.close();
}
