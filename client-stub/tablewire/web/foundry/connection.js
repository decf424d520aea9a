/**
 * This tab's connection. `tablewire.change` fires when it, or anything on it, changes.
 *
 * @import { Json, Table } from "../client.js"
 * @typedef {{table: Table, system: Json}} Connection `system` is the game's entry in `/systems`.
 */

import { connect, parseLink, TablewireError } from "../client.js";
import { askForm, formRow } from "./dialogs.js";
import { moveWorld, savedLink, saveLink } from "./settings.js";
import { escaped, ID, t, warn } from "./text.js";

const RETRY_MS = 5000;
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** @type {Connection | null} */
export let current = null;
// Of several connections that are being opened at once, the last asked for wins.
let attempts = 0;
let warnedUnreachable = false;

/** The writer is the one tab that writes to Foundry. `activeGM` would match all of a GM's tabs. */
export const isWriter = () => Boolean(current?.table.holdsLease);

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

/** Connect with the saved link, and keep trying for as long as the server cannot be reached. */
export async function resume() {
  const [link, attempt] = [savedLink(), ++attempts];
  if (current && current.table.link === link) return;
  setCurrent(null);
  if (!link) return;
  try {
    const opened = await open(link);
    if (attempt === attempts) setCurrent(opened);
    else opened.table.close();
  } catch (error) {
    if (attempt !== attempts) return;
    const code = error instanceof TablewireError ? error.code : "disconnected";
    if (code === "bad_link") return warn(error);
    if (code === "unauthorized") {
      // Another tab of this browser may have saved a newer link.
      if (savedLink() === link) await saveLink(undefined);
      if (game.user.isGM) warn(t("Connect.Refused"));
      return;
    }
    if (!warnedUnreachable) warn(t("Connect.Away", { server: parseLink(link).server }));
    warnedUnreachable = true;
    setTimeout(() => attempt === attempts && resume(), RETRY_MS);
  }
}

export async function askForLink() {
  const hint = t(game.user.isGM ? "Connect.HintGm" : "Connect.HintPlayer");
  const input = '<input name="link" type="password" autocomplete="off" required autofocus>';
  const content = `${formRow(t("Connect.Label"), input)}<p class="hint">${escaped(hint)}</p>`;
  const form = await askForm(t("Title"), content, t("Connect.Button"));
  if (!form) return;
  const link = String(form.get("link"));
  const moving = !isForThisWorld(link);
  if (moving && !game.user.isGM) throw new Error(t("Connect.OtherRoom"));
  // Without a name, an invite pasted by a GM makes no seat.
  const { table } = await open(link, game.user.isGM ? undefined : game.user.name).catch((error) => {
    throw error.code === "name_required" ? new Error(t("Connect.NeedsGmLink")) : error;
  });
  table.close();
  if (game.user.isGM && table.seat.role !== "gm") throw new Error(t("Connect.NeedsGmLink"));
  if (moving) {
    const { server, room } = parseLink(link);
    setCurrent(null);
    await moveWorld({ server, room }, table.seq);
  }
  await saveLink(table.link);
  await resume();
  ui.notifications?.info(escaped(t("Connect.Done", { room: table.state.room.name })));
}

/** @type {(link: string, name?: string) => Promise<Connection>} */
async function open(link, name) {
  const { server } = parseLink(link);
  const { protocol, hostname } = new URL(server);
  if (location.protocol === "https:" && protocol === "http:" && !LOOPBACK.test(hostname)) {
    throw new TablewireError({ code: "bad_link", message: t("Connect.Insecure", { server }) });
  }
  const lease = game.user.isGM ? `foundry ${game.world.id}`.slice(0, 80) : undefined;
  // The panel keeps what people enter. What the module sends by itself, it works out afresh.
  const table = await connect(link, { name, lease, storage: localStorage, keep: false });
  try {
    const systems = await (await fetch(`${server}/systems`)).json();
    return { table, system: systems[table.state.room.system] };
  } catch (error) {
    table.close();
    throw error;
  }
}

/** @param {Connection | null} next */
function setCurrent(next) {
  const old = current;
  current = next;
  old?.table.close();
  const changed = () => {
    if (current !== next) return;
    const why = next?.table.closed;
    if (why) {
      current = null;
      warn(t("Connect.Lost", { why: why.message }));
    }
    Hooks.callAll("tablewire.change");
  };
  next?.table.on("event", (event) => Hooks.callAll("tablewire.event", event));
  next?.table.on("historyReplaced", () => Hooks.callAll("tablewire.historyReplaced"));
  next?.table.on("change", changed);
  changed();
}
