/**
 * Pasting a link, which for a GM may give the world another room.
 *
 * @import { Table } from "../client.js"
 */

import { parseLink } from "../client.js";
import { open } from "../tabletop/seat-connection.js";
import { isForThisWorld, seat } from "./connection.js";
import { askForm, checkbox, formRow, paragraph } from "./dialogs.js";
import { carryCombats, isFollowedIn, startedCombats } from "./progress.js";
import { enterRoom, leaveRoom, saveLink, worldsRoom } from "./settings.js";
import { escaped, inform, t } from "./text.js";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

export async function askForLink() {
  const hint = t(game.user.isGM ? "Connect.HintGm" : "Connect.HintPlayer");
  const input = '<input name="link" type="password" autocomplete="off" required autofocus>';
  const content = `${formRow(t("Connect.Label"), input)}<p class="hint">${escaped(hint)}</p>`;
  const form = await askForm(t("Title"), content, t("Connect.Button"));
  if (!form) return;
  const link = String(form.get("link"));
  const moving = !isForThisWorld(link);
  if (moving && !game.user.isGM) throw new Error(t("Connect.OtherRoom"));
  const table = await tryLink(link);
  if (moving && !(await moveWorld(table))) return;
  await saveLink(table.link);
  await seat.resume();
  inform(t("Connect.Done", { room: table.state.room.name }));
}

/** @type {(link: string) => Promise<Table>} It is closed again. */
async function tryLink(link) {
  const { server } = parseLink(link);
  const { protocol, hostname } = new URL(server);
  if (location.protocol === "https:" && protocol === "http:" && !LOOPBACK.test(hostname)) {
    throw new Error(t("Connect.Insecure", { server }));
  }
  // Without a name, an invite pasted by a GM makes no seat.
  const name = game.user.isGM ? undefined : game.user.name;
  const { table } = await open(link, { name }).catch((error) => {
    throw error.code === "name_required" ? new Error(t("Connect.NeedsGmLink")) : error;
  });
  table.close();
  if (game.user.isGM && table.seat.role !== "gm") throw new Error(t("Connect.NeedsGmLink"));
  return table;
}

/** @type {(table: Table) => Promise<boolean>} False if the GM would rather stay. */
async function moveWorld({ link, state, seq }) {
  const { server, room } = parseLink(link);
  let fightsOn = true;
  if (worldsRoom()) {
    const isNewFight = startedCombats().some((combat) => !isFollowedIn(room, combat));
    const content =
      paragraph(t("Move.Question", { room: state.room.name })) +
      (isNewFight ? checkbox("fight", t("Move.Fight")) : "");
    const form = await askForm(t("Move.Title"), content, t("Move.Button"), t("Move.Stay"));
    if (!form) return false;
    fightsOn = form.has("fight");
    await leaveRoom();
  }
  await carryCombats(room, state.clock.round, fightsOn);
  await enterRoom({ server, room }, seq);
  return true;
}
