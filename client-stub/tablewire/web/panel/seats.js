/** The dialog that lists the seats and the room's links. */

import { parseLink } from "../client.js";
import { h } from "./dom.js";
import { chooseSeatsToPrint } from "./link-sheet.js";
import { linkRow, linkWith, loopbackWarning, makeLink, qrView } from "./share.js";

/**
 * @import { Child } from "./dom.js"
 * @import { Session } from "./session.js"
 */

const RESET_LINKS = "The invite and the watch link stop working, and so does a stream's overlay.";

/** @param {Session} session */
export function showSeats(session) {
  const qr = qrView(session);

  function gmLinks() {
    const { invite_token, watch_token } = session.state.room;
    const [invite, watch] = [linkWith(session, invite_token), linkWith(session, watch_token)];
    return [
      loopbackWarning(invite),
      h(
        "div",
        { class: "invitation" },
        qr(invite, "The invite link as a QR code"),
        h(
          "div",
          { class: "stack" },
          linkRow("Invite link", invite, "Each player opens this and types a name."),
          linkRow("Watch link", watch, "The table, with no controls and no secrets."),
        ),
      ),
      linkRow("Overlay link", `${watch}&overlay`, "The party's bars, to lay over a video."),
    ];
  }

  const gmButtons = h(
    "div",
    { class: "row" },
    h("button", { onclick: () => addSeat(session) }, "Add seat"),
    h("button", { onclick: () => chooseSeatsToPrint(session) }, "Print QR codes"),
    h("button", { onclick: () => resetLinks(session) }, "Reset links"),
  );
  const ownLink = () => linkWith(session, parseLink(session.table.link).token);
  session.show({
    title: session.isGm ? "Seats and links" : "Seats",
    view: () => [
      session.isGm && [gmLinks(), gmButtons],
      h(
        "ul",
        { class: "seats" },
        Object.keys(session.state.seats).map((seat) => seatRow(session, seat)),
      ),
      session.table.presence.watchers > 0 &&
        h("p", { class: "hint" }, `${session.table.presence.watchers} watching`),
      linkRow("Your link", ownLink(), "Opens your seat on another device. Keep it to yourself."),
    ],
  });
}

/** @type {(session: Session, seat: string) => Child} */
function seatRow(session, seat) {
  const { name, role } = session.state.seats[seat];
  const isHere = session.table.presence.seats.includes(seat);
  const isOwn = seat === session.table.seat.id;
  const plays = charactersOf(session, seat).join(", ");
  /** @type {(label: string, start: typeof resetSeat) => Child} */
  const button = (label, start) => {
    const onclick = () => start(session, seat);
    return h("button", { class: "quiet", onclick, "aria-label": `${label}: ${name}` }, label);
  };
  const facts = [isOwn ? "You" : isHere ? "Here" : "Away", role === "gm" && "GM"];
  facts.push(plays ? `plays ${plays}` : role !== "gm" && "no character");
  return h(
    "li",
    { key: seat, class: isHere && "here" },
    h("div", {}, h("b", {}, name), h("p", { class: "hint" }, facts.filter(Boolean).join(" · "))),
    session.isGm && [button("New link", resetSeat), !isOwn && button("Remove", removeSeat)],
  );
}

/** @type {(session: Session, seat: string) => string[]} */
function charactersOf({ state }, seat) {
  return Object.values(state.characters).flatMap((who) => (who.owner === seat ? who.name : []));
}

/**
 * A small form. It closes as it is sent, and a refusal is shown at the table.
 * @type {(session: Session, title: string, body: Child, verb: string, send: (form: FormData) => unknown) => void}
 */
function ask(session, title, body, verb, send) {
  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const form = new FormData(event.target);
    session.show(null);
    send(form);
  };
  const back = h("button", { type: "button", onclick: () => showSeats(session) }, "Back");
  const buttons = h("div", { class: "row" }, h("button", { class: "primary" }, verb), back);
  session.show({ title, view: () => h("form", { class: "stack", onsubmit }, body, buttons) });
}

/** @type {(name: string, label: string) => Child} */
const checkbox = (name, label) =>
  h("label", { class: "choice" }, h("input", { type: "checkbox", name }), label);

/** @param {Session} session */
function addSeat(session) {
  const input = h("input", { name: "name", required: true, maxlength: 80, autocomplete: "off" });
  const body = [
    h("label", { class: "field" }, h("span", {}, "Name"), input),
    checkbox("gm", "Another GM, who sees and may do everything"),
  ];
  ask(session, "Add seat", body, "Add seat", (form) => {
    const role = form.has("gm") ? "gm" : "player";
    makeLink(session, "add_seat", { name: String(form.get("name")).trim(), role });
  });
}

/** @type {(session: Session, seat: string) => void} */
function resetSeat(session, seat) {
  const { name } = session.state.seats[seat];
  const effect =
    seat === session.table.seat.id
      ? "Your link stops working on your other devices. This browser keeps the new one."
      : `${name}'s link stops working on every device. The seat keeps its characters.`;
  const body = [
    h("p", {}, effect),
    checkbox("invite", "Reset the invite too, so that a lost phone cannot join again"),
    h("p", { class: "hint" }, `If so: ${RESET_LINKS} Other seats stay.`),
  ];
  ask(session, `New link for ${name}`, body, "Make a new link", (form) => {
    // The invite goes first, so that there is no moment at which it lets the phone back in.
    if (form.has("invite")) session.send("reset_links", {});
    makeLink(session, "reset_seat", { seat });
  });
}

/** @type {(session: Session, seat: string) => void} */
function removeSeat(session, seat) {
  const { name } = session.state.seats[seat];
  const plays = charactersOf(session, seat).join(", ");
  const body = [
    h("p", {}, `${name}'s link stops working. This cannot be undone.`),
    plays && h("p", {}, `The GM takes over ${plays}.`),
  ];
  ask(session, `Remove ${name}'s seat`, body, "Remove seat", () =>
    session.send("remove_seat", { seat }),
  );
}

/** @param {Session} session */
function resetLinks(session) {
  const body = h("p", {}, `${RESET_LINKS} Everyone who has a seat keeps it.`);
  ask(session, "Reset links", body, "Reset links", () => {
    session.send("reset_links", {});
    showSeats(session);
  });
}
