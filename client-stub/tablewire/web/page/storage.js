/**
 * The seats that this browser has taken, so that coming back needs no second invite.
 * Storage can be switched off or full, and the page must work without it.
 *
 * @typedef {object} SavedSeat
 * @property {string} room
 * @property {string} roomName
 * @property {string} [system] The room's game.
 * @property {string} seat
 * @property {string} name
 * @property {string} role
 * @property {string} token
 * @property {string[]} [invites] The invite tokens that have led to it.
 * @typedef {{at: number, snapshot: import("../client.js").Snapshot}} LastState
 */

import { parseLink, randomKey } from "../client.js";

/** The server's address as this browser reaches it, with any proxy's path prefix. */
export const server = new URL(".", location.href).href.replace(/\/$/, "");

// One key a seat, so that two tabs never overwrite each other's.
const SEAT = `tablewire ${server} seat `;
const JOIN = `tablewire ${server} join `;
const STATE = `tablewire ${server} state `;
const OUTBOX = `tablewire ${server} outbox `;
// A browser gives a site about 5 million characters, and the outbox must always find room.
const LAST_STATES = { most: 4, characters: 400_000 };

/** @type {<T>(use: () => T) => T | undefined} */
export const ignoringErrors = (use) => {
  try {
    return use();
  } catch {
    return undefined;
  }
};

export const storage = ignoringErrors(() => localStorage);

/** @returns {SavedSeat[]} */
export function savedSeats() {
  const entries = ignoringErrors(() => Object.entries(localStorage)) ?? [];
  return entries
    .filter(([key]) => key.startsWith(SEAT))
    .flatMap(([, text]) => ignoringErrors(() => JSON.parse(text)) ?? []);
}

/**
 * @param {import("../client.js").Table} table
 * @param {string} [invite] The invite that led here, if one did.
 * @returns {boolean} Whether it could be saved.
 */
export function saveSeat({ state, seat, link }, invite) {
  const { token } = parseLink(link);
  const { id, name, role } = seat;
  const room = state.room.id;
  const before = savedSeats().find((saved) => saved.room === room && saved.seat === id);
  const invites = new Set(before?.invites);
  if (invite) invites.add(invite);
  const saved = {
    room,
    roomName: state.room.name,
    system: state.room.system,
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
    forgetLastState({ room, seat });
    const prefixes = [`${JOIN}${room} `, `${OUTBOX}${room} ${seat} `];
    for (const key of Object.keys(localStorage)) {
      if (prefixes.some((prefix) => key.startsWith(prefix))) localStorage.removeItem(key);
    }
  });
}

/** @type {(key: string) => LastState | undefined} */
const readState = (key) => ignoringErrors(() => JSON.parse(localStorage[key]));

/** @param {{room: string, seat: string}} saved */
export const lastState = ({ room, seat }) => readState(`${STATE}${room} ${seat}`);

/** @param {{room: string, seat: string | null}} saved */
export function forgetLastState({ room, seat }) {
  ignoringErrors(() => localStorage.removeItem(`${STATE}${room} ${seat}`));
}

/**
 * @param {import("../client.js").Table} table
 * @param {number} at When the table was last known to be so.
 */
export function saveLastState({ snapshot }, at) {
  /** @type {any} */
  const state = { ...snapshot.state };
  // A GM's library can be megabytes, and is of no use offline.
  if (state.library) state.library = { templates: {}, encounters: {} };
  const place = { room: state.room.id, seat: snapshot.seat.id };
  const text = JSON.stringify({ at, snapshot: { ...snapshot, state } });
  forgetLastState(place);
  ignoringErrors(() => {
    // The seat may have been forgotten in another tab.
    const isSaved = localStorage.getItem(`${SEAT}${place.room} ${place.seat}`);
    if (!isSaved || text.length > LAST_STATES.characters) return;
    const others = Object.keys(localStorage).filter((key) => key.startsWith(STATE));
    if (others.length >= LAST_STATES.most) {
      others.sort((one, other) => (readState(one)?.at ?? 0) - (readState(other)?.at ?? 0));
      localStorage.removeItem(others[0]);
    }
    localStorage.setItem(`${STATE}${place.room} ${place.seat}`, text);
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
