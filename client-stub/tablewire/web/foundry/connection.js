/**
 * This tab's connection. `tablewire.change` fires when it, or anything on it, changes.
 *
 * @import { Connection } from "../tabletop/seat-connection.js"
 */

import { parseLink } from "../client.js";
import { SeatConnection } from "../tabletop/seat-connection.js";
import { coalescingJob } from "../tabletop/writer.js";
import { linkKey, savedLink, saveLink } from "./settings.js";
import { ID, t, warn } from "./text.js";

/** @type {Connection | null} */
export let current = null;

export const seat = new SeatConnection({
  storage: localStorage,
  key: linkKey,
  link: savedLink,
  lease: () => (game.user.isGM ? `foundry ${game.world.id}`.slice(0, 80) : undefined),
  onChange(connection) {
    current = connection;
    Hooks.callAll("tablewire.change");
  },
  onOpen(table) {
    table.on("event", (event) => Hooks.callAll("tablewire.event", event));
    table.on("historyReplaced", () => Hooks.callAll("tablewire.historyReplaced"));
  },
  async onRefused(link) {
    // Another tab of this browser may have saved a newer link.
    if (savedLink() === link) await saveLink(undefined);
    if (game.user.isGM) warn(t("Connect.Refused"));
    Hooks.callAll("tablewire.refused");
  },
  onUnreachable: (link) => warn(t("Connect.Away", { server: parseLink(link).server })),
  onLost: ({ message }) => warn(t("Connect.Lost", { why: message })),
});

/** The writer is the one tab that writes to Foundry. `activeGM` would match all of a GM's tabs. */
export const isWriter = () => Boolean(current?.table.holdsLease);

/** Only GMs learn of the lease, so other tabs go by whether one is in both Foundry and the room. */
export function hasWriter() {
  const { presence, state } = connected().table;
  const isGmInRoom = presence.seats.some((id) => state.seats[id]?.role === "gm");
  return isWriter() || (isGmInRoom && game.users.some(({ isGM, active }) => isGM && active));
}

/** @param {() => Promise<unknown>} job */
export const writerJob = (job) => coalescingJob(isWriter, job);

export function connected() {
  if (!current) throw new Error(t("Connect.Missing"));
  return current;
}

/** @type {(link: string) => boolean} */
export function isForThisWorld(link) {
  const [{ server, room }, place] = [parseLink(link), game.settings.get(ID, "place")];
  // A saved address may be spelt as it was pasted, with capitals or a default port.
  return room === place.room && new URL(server).href === new URL(place.server ?? "").href;
}
