/**
 * The seats that this browser has taken, so that coming back needs no second invite.
 * Storage can be switched off or full, and the page must work without it.
 *
 * @typedef {object} SavedSeat
 * @property {string} room
 * @property {string} roomName
 * @property {string} seat
 * @property {string} name
 * @property {string} role
 * @property {string} token
 * @property {string[]} [invites] The invite tokens that have led to it.
 */

import { randomKey } from "../client.js";

/** The server's address as this browser reaches it, with any proxy's path prefix. */
export const server = new URL(".", location.href).href.replace(/\/$/, "");

// One key a seat, so that two tabs never overwrite each other's.
const SEAT = `tablewire ${server} seat `;
const JOIN = `tablewire ${server} join `;

/** @type {<T>(use: () => T) => T | undefined} */
const ignoringErrors = (use) => {
  try {
    return use();
  } catch {
    return undefined;
  }
};

/** @returns {SavedSeat[]} */
export function savedSeats() {
  const entries = ignoringErrors(() => Object.entries(localStorage)) ?? [];
  return entries
    .filter(([key]) => key.startsWith(SEAT))
    .flatMap(([, text]) => ignoringErrors(() => JSON.parse(text)) ?? []);
}

/**
 * @param {import("../client.js").Table} table
 * @param {string} token
 * @param {string} [invite] The invite that led here, if one did.
 * @returns {boolean} Whether it could be saved.
 */
export function saveSeat({ state, seat }, token, invite) {
  const { id, name, role } = seat;
  const room = state.room.id;
  const before = savedSeats().find((saved) => saved.room === room && saved.seat === id);
  const invites = new Set(before?.invites);
  if (invite) invites.add(invite);
  const saved = {
    room,
    roomName: state.room.name,
    seat: id,
    name,
    role,
    token,
    invites: [...invites],
  };
  const stored = ignoringErrors(() => {
    localStorage.setItem(`${SEAT}${room} ${id}`, JSON.stringify(saved));
    return true;
  });
  return stored ?? false;
}

/**
 * The room's join keys go too, since a join key and the invite together would reopen the seat.
 * @param {SavedSeat} saved
 */
export function forgetSeat({ room, seat }) {
  ignoringErrors(() => {
    localStorage.removeItem(`${SEAT}${room} ${seat}`);
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(`${JOIN}${room} `)) localStorage.removeItem(key);
    }
  });
}

/** @param {{room: string, seat: string | null}} saved */
export function addressOf({ room, seat }) {
  return `#${new URLSearchParams({ room, seat: seat ?? "" })}`;
}

/**
 * The join key is saved before the hello, so that a lost welcome makes no second seat.
 * @param {string} room
 * @param {string} name
 */
export function joinKey(room, name) {
  const storageKey = `${JOIN}${room} ${name.toLowerCase()}`;
  const key = ignoringErrors(() => localStorage.getItem(storageKey)) ?? randomKey();
  ignoringErrors(() => localStorage.setItem(storageKey, key));
  return key;
}

/**
 * The host key is kept for this tab only.
 * @param {string | null} given
 */
export function hostKey(given) {
  const storageKey = `tablewire ${server} host`;
  if (given) ignoringErrors(() => sessionStorage.setItem(storageKey, given));
  return given ?? ignoringErrors(() => sessionStorage.getItem(storageKey)) ?? "";
}
