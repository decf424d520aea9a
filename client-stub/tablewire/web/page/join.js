/**
 * From a link, or a seat that this browser remembers, to the table.
 *
 * @import { Json, Table } from "../client.js"
 * @import { SavedSeat } from "./storage.js"
 * @typedef {object} Arrival
 * @property {Table} table
 * @property {string} [invite] The token of the invite that led there.
 * @property {boolean} [isReturn] Whether the invite reopened a remembered seat, with no question.
 * @property {number} [savedAt] When the table was last live, if it starts from its saved state.
 * @property {SavedSeat[]} [refusedSeats] The remembered seats whose links were refused on the way.
 */

import { formatLink, TablewireError } from "../client.js";
import { render } from "../panel/dom.js";
import { connectPage } from "./connect.js";
import { askName } from "./name-form.js";
import { screen } from "./screen.js";
import { forgetLastState, lastState, savedSeats, server } from "./storage.js";
import { showTable } from "./table.js";

const LINK_REFUSED =
  "This link is wrong or has been reset, or its seat or room is gone; ask the GM for a new one.";

/**
 * @param {HTMLElement} page
 * @param {string} room
 * @param {URLSearchParams} fragment With `new`, an invite asks for a name whoever has sat here.
 */
export async function joinTable(page, room, fragment) {
  const seats = savedSeats().filter((saved) => saved.room === room);
  const token =
    fragment.get("token") ?? seats.find((saved) => saved.seat === fragment.get("seat"))?.token;
  if (!token) throw new Error("This browser has no seat at that table. Ask the GM for the invite.");
  const mayReturn = !fragment.has("new");

  const saved = mayReturn && (await fromLastState(seats, token));
  let unanswered = "";
  if (saved) {
    const shown = await showTable(page, saved);
    if (!shown.isRefused) return;
    unanswered = shown.unanswered;
    forgetLastState({ room, seat: saved.table.seat.id });
    render(page, screen("Joining…"));
  }
  const arrival = await fromServer(page, { room, token, seats, mayReturn, unanswered });
  if ((await showTable(page, arrival)).isRefused) throw arrival.table.closed;
}

/** @type {(seats: SavedSeat[], token: string) => Promise<Arrival | null>} */
async function fromLastState(seats, token) {
  const own = seats.find((saved) => saved.token === token);
  const players = seats.filter(({ role }) => role === "player");
  const invited = players.length === 1 && players[0].invites?.includes(token);
  const seat = own ?? (invited ? players[0] : null);
  const last = seat && lastState(seat);
  if (!seat || !last?.snapshot?.state) return null;
  const table = await connectPage(formatLink({ server, ...seat }), { snapshot: last.snapshot });
  return { table, savedAt: last.at, invite: own ? undefined : token, isReturn: !own };
}

/**
 * @param {HTMLElement} page
 * @param {{room: string, token: string, seats: SavedSeat[], mayReturn: boolean, unanswered: string}} from
 * @returns {Promise<Arrival>}
 */
async function fromServer(page, { room, token, seats, mayReturn, unanswered }) {
  const link = formatLink({ server, room, token });
  const answer = await tryConnect(link);
  if (!(answer instanceof TablewireError)) return { table: answer };

  // A player's seat outlives the invite, but the server does not say whether a refused token was
  // an invite. So the browser remembers the invites that it has used.
  const isInvite = answer.code === "name_required";
  const own = seats.filter(
    ({ role, invites }) => role === "player" && (isInvite || invites?.includes(token)),
  );
  // On a shared device, the form asks whose turn it is with it.
  const asks = isInvite && (own.length > 1 || !mayReturn);
  const refusedSeats = [];
  for (const saved of asks || !mayReturn ? [] : own) {
    const table = await tryConnect(formatLink({ server, ...saved }));
    if (!(table instanceof TablewireError)) {
      return { table, invite: token, isReturn: true, refusedSeats };
    }
    refusedSeats.push(saved);
  }
  if (!isInvite) throw new Error(`${LINK_REFUSED} ${unanswered}`);
  const about = /** @type {Json} */ (answer.room);
  const form = { room, about, link, seats: asks ? own : [], refusedSeats, unanswered };
  return { table: await askName(page, form), invite: token, refusedSeats };
}

/**
 * Only a refusal of the link is given. Any other failure says nothing about it, and is thrown.
 * @param {string} link
 */
async function tryConnect(link) {
  try {
    return await connectPage(link);
  } catch (error) {
    const refusals = ["name_required", "unauthorized"];
    if (error instanceof TablewireError && refusals.includes(error.code)) return error;
    throw error;
  }
}
