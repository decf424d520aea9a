/** Foundry's world time moves the room's clock, if the GM has asked for that. */

import { followClock } from "../tabletop/clock.js";
import { connected, isWriter, writerJob } from "./connection.js";
import { ID } from "./text.js";

export function watchWorldTime() {
  Hooks.on("updateWorldTime", follow);
  Hooks.on("tablewire.change", follow);
}

const follow = writerJob(async () => {
  const { pairing } = game.settings.get(ID, "clock");
  const minute = Math.floor(game.time.worldTime / 60);
  const isWanted = game.settings.get(ID, "worldTime");
  const next = isWanted ? await followClock(connected().table, minute, pairing) : null;
  if (isWriter() && JSON.stringify(next) !== JSON.stringify(pairing ?? null)) {
    await game.settings.set(ID, "clock", { pairing: next });
  }
});
