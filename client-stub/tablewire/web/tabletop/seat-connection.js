/**
 * One tab's connection to its seat. After a reload it starts from a saved copy of the room, so that
 * a hit can be aimed, and kept, while the server is out of reach.
 *
 * @import { Json, Options, Table } from "../client.js"
 * @typedef {{table: Table, system: Json}} Connection `system` is the game's entry in `/systems`.
 * @typedef {object} Tabletop
 * @property {Storage} storage Private to this browser.
 * @property {() => string} key Tells this user and campaign from the browser's others.
 * @property {() => string | undefined} link
 * @property {() => string | undefined} lease The name of the lease, for a GM.
 * @property {(connection: Connection | null) => void} onChange
 * @property {(table: Table) => void} onOpen
 * @property {(link: string) => unknown} onRefused
 * @property {(link: string) => void} onUnreachable Called once.
 * @property {(error: Error) => void} onLost Only another link will help.
 */

import { connect, parseLink, TablewireError } from "../client.js";

const RETRY_MS = 5000;
const SAVE_MS = 2000;

/** @type {(link: string, options?: Options) => Promise<Connection>} */
export async function open(link, options) {
  const table = await connect(link, options);
  try {
    return { table, system: await systemOf(table) };
  } catch (error) {
    table.close();
    throw error;
  }
}

/** @type {(table: Table) => Promise<Json>} */
async function systemOf({ link, state }) {
  const systems = await (await fetch(`${parseLink(link).server}/systems`)).json();
  return systems[state.room.system];
}

export class SeatConnection {
  /** @type {Connection | null} */
  #current = null;
  #tabletop;
  // Of several connections that are being opened at once, the last asked for wins.
  #attempts = 0;
  #saidUnreachable = false;
  #copyKey = "";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #saving;

  /** @param {Tabletop} tabletop */
  constructor(tabletop) {
    this.#tabletop = tabletop;
    globalThis.addEventListener?.("pagehide", () => this.#saveCopy());
  }

  /** Connect with the saved link, and keep trying for as long as the server cannot be reached. */
  async resume() {
    const link = this.#tabletop.link();
    if (this.#current && this.#current.table.link === link) return;
    this.leave();
    if (!link) return;
    const attempt = this.#attempts;
    try {
      const opened = await this.#open(link);
      if (attempt === this.#attempts) this.#adopt(opened);
      else opened.table.close();
    } catch (error) {
      if (attempt !== this.#attempts) return;
      const refusal = error instanceof TablewireError ? error : null;
      if (refusal?.code === "bad_link") return this.#tabletop.onLost(refusal);
      if (refusal?.code === "unauthorized") return void (await this.#tabletop.onRefused(link));
      this.#sayUnreachable(link);
      setTimeout(() => attempt === this.#attempts && this.resume(), RETRY_MS);
    }
  }

  /** Disconnect, and forget the copy of the room. */
  leave() {
    const old = this.#current;
    this.#attempts += 1;
    this.#current = null;
    if (old) this.#tabletop.storage.removeItem(this.#copyKey);
    old?.table.close();
    this.#tabletop.onChange(null);
  }

  /** @type {(link: string) => Promise<Connection>} */
  async #open(link) {
    const { storage } = this.#tabletop;
    this.#copyKey = `tablewire copy ${this.#tabletop.key()}`;
    const options = { storage, lease: this.#tabletop.lease() };
    const copy = JSON.parse(storage.getItem(this.#copyKey) ?? "null");
    if (copy?.link !== link) return open(link, options);
    const table = await connect(link, { ...options, snapshot: copy.snapshot });
    const connection = { table, system: copy.system };
    setTimeout(() => table.stale && !table.closed && this.#sayUnreachable(link), RETRY_MS);
    // The server may have been upgraded since the copy was made.
    table
      .waitFor(() => table.online, Number.POSITIVE_INFINITY)
      .then(async () => Object.assign(connection, { system: await systemOf(table) }))
      .catch(() => {});
    return connection;
  }

  /** @param {Connection} connection */
  #adopt(connection) {
    const { table } = connection;
    this.#current = connection;
    const changed = () => {
      if (this.#current !== connection) return;
      if (table.closed) {
        this.leave();
        // With the copy gone, a second try learns whether the link is refused.
        return table.stale ? this.resume() : this.#tabletop.onLost(table.closed);
      }
      this.#saving ??= setTimeout(() => this.#saveCopy(), SAVE_MS);
      this.#tabletop.onChange(connection);
    };
    this.#tabletop.onOpen(table);
    table.on("change", changed);
    changed();
  }

  #saveCopy() {
    clearTimeout(this.#saving);
    this.#saving = undefined;
    if (!this.#current || this.#current.table.stale) return;
    const { table, system } = this.#current;
    // A bestiary would fill the storage, and no hit needs it.
    const library = table.seat.role === "gm" ? { templates: {}, encounters: {} } : undefined;
    const snapshot = { ...table.snapshot, state: { ...table.state, library } };
    try {
      const copy = JSON.stringify({ link: table.link, system, snapshot });
      this.#tabletop.storage.setItem(this.#copyKey, copy);
    } catch {
      this.#tabletop.storage.removeItem(this.#copyKey);
    }
  }

  /** @param {string} link */
  #sayUnreachable(link) {
    if (!this.#saidUnreachable) this.#tabletop.onUnreachable(link);
    this.#saidUnreachable = true;
  }
}
