/** From a link, or a seat that this browser remembers, to the table. */

import { connect, formatLink, parseLink, TablewireError } from "../client.js";
import { h, render } from "../panel/dom.js";
import { mountPanel } from "../panel/panel.js";
import { messageOf } from "../panel/words.js";
import { screen } from "./screen.js";
import { addressOf, forgetSeat, joinKey, savedSeats, saveSeat, server } from "./storage.js";

/**
 * @import { Table } from "../client.js"
 * @import { SavedSeat } from "./storage.js"
 * @typedef {object} JoinResult
 * @property {Table} table
 * @property {string} [invite] The token of the invite that led there.
 * @property {SavedSeat[]} [refusedSeats] The remembered seats whose links were refused on the way.
 */

const LINK_REFUSED =
  "This link is wrong or has been reset, or its seat or room is gone; ask the GM for a new one.";

/**
 * @param {HTMLElement} page
 * @param {string} room
 * @param {URLSearchParams} fragment
 */
export async function joinTable(page, room, fragment) {
  render(page, screen("Joining…"));
  const { table, invite, refusedSeats = [] } = await connectToRoom(page, room, fragment);
  if (table.seat.id) {
    const removed = seatsAt(room).filter(({ seat }) => !(seat in table.state.seats));
    for (const saved of [...refusedSeats, ...removed]) forgetSeat(saved);
    // The token leaves the address bar where it can, so that sharing a screen does not share a seat.
    const saved = saveSeat(table, parseLink(table.link).token, invite);
    const address = saved ? addressOf({ room, seat: table.seat.id }) : new URL(table.link).hash;
    history.replaceState(null, "", address);
  }
  addEventListener("beforeunload", (event) => table.unsent.length && event.preventDefault());
  table.on("change", () => showTitle(table));
  showTitle(table);
  const container = document.createElement("div");
  const panel = await mountPanel(container, table);
  render(page, null);
  page.append(container);
  await panel.focus();
}

/** @param {Table} table */
function showTitle({ prompts, state }) {
  document.title = `${prompts.length ? `(${prompts.length}) ` : ""}${state.room.name} · Tablewire`;
}

/**
 * @param {HTMLElement} page
 * @param {string} room
 * @param {URLSearchParams} fragment
 * @returns {Promise<JoinResult>}
 */
async function connectToRoom(page, room, fragment) {
  const seats = seatsAt(room);
  const token =
    fragment.get("token") ?? seats.find((saved) => saved.seat === fragment.get("seat"))?.token;
  if (!token) throw new Error("This browser has no seat at that table. Ask the GM for the invite.");
  const link = formatLink({ server, room, token });
  const answer = await tryConnect(link);
  if (typeof answer !== "string") return { table: answer };

  // A player's seat outlives the invite, but the server does not say whether a refused token was
  // an invite. So the browser remembers the invites that it has used.
  const isInvite = answer === "name_required";
  const own = seats.filter(
    ({ role, invites }) => role === "player" && (isInvite || invites?.includes(token)),
  );
  const refusedSeats = [];
  for (const saved of own) {
    const table = await tryConnect(formatLink({ server, ...saved }));
    if (typeof table !== "string") return { table, invite: token, refusedSeats };
    refusedSeats.push(saved);
  }
  if (!isInvite) throw new Error(LINK_REFUSED);
  return { table: await askName(page, room, link, refusedSeats), invite: token, refusedSeats };
}

/** @param {string} room */
const seatsAt = (room) => savedSeats().filter((saved) => saved.room === room);

/**
 * Any other failure is thrown, since it says nothing about the link.
 * @param {string} link
 * @returns {Promise<Table | "name_required" | "unauthorized">}
 */
async function tryConnect(link) {
  try {
    return await connect(link);
  } catch (error) {
    const code = error instanceof TablewireError ? error.code : "";
    if (code === "name_required" || code === "unauthorized") return code;
    throw error;
  }
}

/** @param {SavedSeat[]} refusedSeats */
function secondSeatWarning(refusedSeats) {
  const names = [...new Set(refusedSeats.map(({ name }) => name))].join(" and ");
  return h(
    "p",
    { class: "notice", id: "warning" },
    `You had a seat here as ${names}, but its link was reset or the seat was removed. `,
    "To get your characters back, ask the GM for a new link. ",
    "Going on here makes a new seat, without them.",
  );
}

/**
 * @param {HTMLElement} page
 * @param {string} room
 * @param {string} invite
 * @param {SavedSeat[]} refusedSeats
 * @returns {Promise<Table>}
 */
function askName(page, room, invite, refusedSeats) {
  const wasSeated = refusedSeats.length > 0;
  return new Promise((resolve) => {
    let busy = false;
    /** @param {SubmitEvent & {target: HTMLFormElement}} event */
    const submit = (event) => {
      event.preventDefault();
      if (busy) return;
      busy = true;
      const name = String(new FormData(event.target).get("name")).trim();
      connect(invite, { name, joinKey: joinKey(room, name) }).then(resolve, (error) => {
        busy = false;
        show(messageOf(error));
      });
    };
    const input = h("input", {
      name: "name",
      required: true,
      autocomplete: "nickname",
      "aria-describedby": wasSeated && "warning",
    });
    const show = (problem = "") => {
      const form = h(
        "form",
        { class: "stack", onsubmit: submit },
        h("label", { class: "field" }, h("span", {}, "Your name"), input),
        h("p", { class: "problem", role: "alert" }, problem),
        h("button", { class: "primary" }, wasSeated ? "Take a new seat" : "Take a seat"),
      );
      render(
        page,
        screen("You are invited to a table", wasSeated && secondSeatWarning(refusedSeats), form),
      );
    };
    show();
    page.querySelector("input")?.focus();
  });
}
