/**
 * From the server to Foundry. Every player can read what Foundry stores, so the writer opens a
 * second connection as a watcher and publishes only what that one is sent.
 *
 * @import { Table } from "../client.js"
 */

import { connect, formatLink, parseLink } from "../client.js";
import { updateActors } from "./actors.js";
import { postCards } from "./chat.js";
import { chore } from "./chores.js";
import { connected, isWriter } from "./connection.js";
import { ID } from "./text.js";

/** @type {Table | null} */
let audience = null;

export function startPublishing() {
  Hooks.on("tablewire.change", () => {
    if (isWriter()) return publish();
    audience?.close();
    audience = null;
  });
  // A linked character may be waiting for its token, or have just joined a fight.
  Hooks.on("createToken", publish);
  Hooks.on("createCombatant", publish);
  // Somebody may have typed over a maximum, or changed the actor that unlinked tokens follow.
  Hooks.on("updateActor", (_, changed, options) => {
    if ("system" in changed && !(ID in options)) publish();
  });
}

const publish = chore(async () => {
  const { table } = connected();
  const link = formatLink({ ...parseLink(table.link), token: table.state.room.watch_token });
  if (audience?.link !== link || audience.closed) {
    audience?.close();
    const opened = await connect(link);
    let seq = opened.seq;
    opened.on("change", () => {
      if (opened.seq !== seq) publish();
      seq = opened.seq;
    });
    audience = opened;
  }
  const watcher = audience;
  await updateActors(watcher.state);
  await postCards(watcher);
});
