/** The dialog that lists the seats and the room's links. */

import { parseLink } from "../client.js";
import { openForm } from "./actions.js";
import { h } from "./dom.js";
import { linkRow, linkWith, qrImage } from "./share.js";

/**
 * @import { Child } from "./dom.js"
 * @import { Session } from "./session.js"
 */

/** @param {Session} session */
export function showSeats(session) {
  /** @type {{link: string, rows: string[]}} */
  let qr = { link: "", rows: [] };

  function gmLinks() {
    const { invite_token, watch_token } = session.state.room;
    const invite = linkWith(session, invite_token);
    if (qr.link !== invite) {
      const asked = { link: invite, rows: /** @type {string[]} */ ([]) };
      qr = asked;
      session.table
        .qrCode(invite)
        .then((rows) => Object.assign(asked, { rows }), session.report.bind(session))
        .then(session.redraw);
    }
    return [
      linkRow("Invite link", invite, "Each player opens this and types a name."),
      qr.rows.length > 0 && qrImage(qr.rows, "The invite link as a QR code"),
      linkRow("Watch link", linkWith(session, watch_token), "A read-only display."),
      h(
        "div",
        { class: "row" },
        h("button", { onclick: () => openForm(session, "add_seat") }, "Add seat"),
        h("button", { onclick: () => openForm(session, "reset_links") }, "Reset links"),
      ),
    ];
  }

  const ownLink = linkWith(session, parseLink(session.table.link).token);
  session.show({
    title: session.isGm ? "Seats and links" : "Seats",
    view: () => [
      h(
        "ul",
        {},
        Object.keys(session.state.seats).map((seat) => seatRow(session, seat)),
      ),
      session.table.presence.watchers > 0 &&
        h("p", { class: "hint" }, `${session.table.presence.watchers} watching`),
      session.isGm && gmLinks(),
      linkRow("Your link", ownLink, "Opens your seat on another device. Keep it to yourself."),
    ],
  });
}

/** @type {(session: Session, seat: string) => Child} */
function seatRow(session, seat) {
  const { name, role } = session.state.seats[seat];
  const here = session.table.presence.seats.includes(seat) ? "here" : "away";
  /** @type {(label: string, action: string) => Child} */
  const button = (label, action) => {
    const onclick = () => openForm(session, action, { seat });
    return h("button", { class: "quiet", onclick, "aria-label": `${label}: ${name}` }, label);
  };
  return h(
    "li",
    { class: "row seat", key: seat },
    h(
      "p",
      {},
      h("b", {}, name),
      h("span", { class: "hint" }, ` ${role === "gm" ? "GM" : role}, ${here}`),
    ),
    session.isGm &&
      seat !== session.table.seat.id && [
        button("New link", "reset_seat"),
        button("Remove", "remove_seat"),
      ],
  );
}
