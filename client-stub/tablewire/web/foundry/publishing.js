/**
 * From the server to Foundry. Every player can read what Foundry stores, so the writer opens a
 * second connection as a watcher and publishes only what that one is sent.
 *
 * @import { Table } from "../client.js"
 */

import { connect, formatLink, parseLink } from "../client.js";
import { updateActors } from "./actors.js";
import { postCards } from "./chat.js";
import { connected, isWriter } from "./connection.js";
import { coalescingJob } from "./jobs.js";
import { ID } from "./text.js";

/** @type {Table | null} */
let watchConnection = null;

export function startPublishing() {
  Hooks.on("tablewire.change", () => {
    if (isWriter()) return publish();
    watchConnection?.close();
    watchConnection = null;
  });
  // A linked character may be waiting for its token, or have just joined a fight.
  Hooks.on("createToken", publish);
  Hooks.on("createCombatant", publish);
  // Somebody may have typed over a maximum, or changed the actor that unlinked tokens follow.
  Hooks.on("updateActor", (_, changed, options) => {
    if ("system" in changed && !(ID in options)) publish();
  });
}

const publish = coalescingJob(async () => {
  const { table } = connected();
  const link = formatLink({ ...parseLink(table.link), token: table.state.room.watch_token });
  if (watchConnection?.link !== link || watchConnection.closed) {
    watchConnection?.close();
    const opened = await connect(link);
    let seq = opened.seq;
    opened.on("change", () => {
      if (opened.seq !== seq) publish();
      seq = opened.seq;
    });
    // A new connection makes `postCards` find its place in the new history.
    opened.on("historyReplaced", () => {
      opened.close();
      publish();
    });
    watchConnection = opened;
  }
  const watcher = watchConnection;
  await updateActors(watcher.state);
  await postCards(watcher);
});
