/** From the server to Foundry, of only what a watcher may know. */

import { PublicConnection } from "../tabletop/public-connection.js";
import { updateActors } from "./actors.js";
import { postCards } from "./chat.js";
import { connected, isWriter, writerJob } from "./connection.js";
import { ID } from "./text.js";

const publish = writerJob(async () => {
  const watcher = await publicConnection.beside(connected().table);
  await updateActors(watcher);
  await postCards(watcher);
});

const publicConnection = new PublicConnection(publish);

export function startPublishing() {
  Hooks.on("tablewire.change", () => (isWriter() ? publish() : publicConnection.close()));
  // A linked character may be waiting for its token, or have just joined a fight.
  Hooks.on("createToken", publish);
  Hooks.on("createCombatant", publish);
  // Somebody may have typed over a maximum, or changed the actor that unlinked tokens follow.
  Hooks.on("updateActor", (_, changed, options) => {
    if ("system" in changed && !(ID in options)) publish();
  });
  Hooks.on("updateItem", (_, _changed, options) => void (ID in options || publish()));
}
