/** A sheet of names and QR codes, to print and cut up. */

import { h, render } from "./dom.js";
import { linkWith, loopbackWarning, newLinksOf, noteNewLink, qrImage } from "./share.js";
import { messageOf } from "./words.js";

/**
 * @import { Child } from "./dom.js"
 * @import { Session } from "./session.js"
 */

/**
 * Offer to print links that have just been made, as by an import. One since reset has no token.
 * @type {(session: Session, links: {seat: string, token?: string}[]) => void}
 */
export function showLinkSheet(session, links) {
  for (const { seat, token } of links) if (token) noteNewLink(session, seat, token);
  chooseSeatsToPrint(
    session,
    links.map(({ seat }) => seat),
  );
}

/**
 * @param {Session} session
 * @param {string[]} [ticked] By default, the seats whose links are at hand.
 */
export function chooseSeatsToPrint(session, ticked = [...newLinksOf(session).keys()]) {
  const known = newLinksOf(session);
  const chosen = new Set(ticked);
  const others = () =>
    Object.keys(session.state.seats).filter((id) => id !== session.table.seat.id);
  const players = () => others().filter((seat) => session.state.seats[seat].role === "player");
  /** @param {string} seat */
  const nameOf = (seat) => session.state.seats[seat].name;
  let [busy, problem] = [false, ""];

  /** @param {string} seat */
  function choice(seat) {
    const onchange = () => {
      if (!chosen.delete(seat)) chosen.add(seat);
      session.redraw();
    };
    const box = h("input", { type: "checkbox", checked: chosen.has(seat), onchange });
    const note = known.has(seat) && h("span", { class: "hint" }, "new link");
    return h("label", { class: "choice", key: seat }, box, nameOf(seat), " ", note);
  }

  /** @param {string[]} seats */
  function choose(seats) {
    chosen.clear();
    for (const seat of seats) chosen.add(seat);
    session.redraw();
  }

  /** @param {string[]} seats */
  async function print(seats) {
    if (busy) return;
    // A browser opens a window only during the click, and nobody is cut off if it will not.
    const sheet = window.open("");
    [busy, problem] = [Boolean(sheet), sheet ? "" : "Allow pop-ups for this page, and try again."];
    session.redraw();
    if (!sheet) return;
    sheet.document.body.textContent = "Making the sheet…";
    try {
      const cards = await Promise.all(seats.map((seat) => card(session, seat)));
      drawSheet(sheet, session.state.room.name, cards);
    } catch (error) {
      sheet.close();
      problem = messageOf(error);
    }
    busy = false;
    session.redraw();
  }

  function view() {
    if (!others().length) return h("p", {}, "Nobody else has a seat yet. Add or import some.");
    const seats = others().filter((seat) => chosen.has(seat));
    const toReset = seats.filter((seat) => !known.has(seat));
    const warning = h(
      "p",
      { class: "notice" },
      h("b", {}, `This cuts off ${toReset.map(nameOf).join(", ")}. `),
      "A link cannot be shown twice, so each gets a new one, and must scan it to come back.",
    );
    const resets = `Reset ${toReset.length} ${toReset.length === 1 ? "seat" : "seats"} and print`;
    const label = toReset.length ? resets : "Print";
    const props = { class: toReset.length ? "harm" : "primary", disabled: !seats.length };
    return [
      loopbackWarning(linkWith(session, "")),
      h(
        "div",
        { class: "row" },
        h("p", {}, "Whose codes?"),
        h("button", { class: "quiet", onclick: () => choose(players()) }, "All players"),
        h("button", { class: "quiet", onclick: () => choose([]) }, "None"),
      ),
      h("div", { class: "choices" }, others().map(choice)),
      toReset.length > 0 && warning,
      h("p", { class: "problem", role: "alert" }, problem),
      h("button", { ...props, onclick: () => print(seats) }, busy ? "Making the sheet…" : label),
    ];
  }
  session.show({ title: "Print names and QR codes", view });
}

/** @type {(session: Session, seat: string) => Promise<Child>} */
async function card(session, seat) {
  const { table } = session;
  const { name } = session.state.seats[seat];
  let token = newLinksOf(session).get(seat)?.token;
  if (!token) {
    // Sent on a later visit, it would cut a player off with no sheet to show for it.
    token = (await table.act("reset_seat", { seat }, { keep: false })).result.token;
    if (!token) throw new Error(`The link for ${name} was lost; print again to make another.`);
    noteNewLink(session, seat, token);
  }
  const link = linkWith(session, token);
  const plays = Object.values(session.state.characters).filter(({ owner }) => owner === seat);
  return h(
    "li",
    {},
    h("h2", {}, name),
    h("p", {}, plays.map((who) => who.name).join(", ")),
    qrImage(await table.qrCode(link), `${name}'s link as a QR code`),
    h("p", {}, `Scan to join ${session.state.room.name}. Keep it to yourself.`),
    h("small", {}, link),
  );
}

/** @type {(sheet: Window, room: string, cards: Child[]) => void} */
function drawSheet(sheet, room, cards) {
  const { document: page } = sheet;
  const onclick = () => sheet.print();
  const href = new URL("link-sheet.css", import.meta.url).href;
  page.documentElement.lang = "en";
  page.title = `${room}: links`;
  page.body.replaceChildren();
  render(page.body, [
    h("header", {}, h("h1", {}, room), h("button", { onclick }, "Print")),
    h("main", {}, h("ul", {}, cards)),
  ]);
  const styles = { rel: "stylesheet", href, onload: onclick };
  page.head.append(Object.assign(page.createElement("link"), styles));
}
