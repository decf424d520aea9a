// Colyseus's own SDK, as nothing else decodes its patches.

import { Client } from "@colyseus/sdk";
import { TARGET } from "./rules.js";

export async function seat(address, shape, heard) {
  const sdk = new Client(address);
  let gm;
  for (let number = 0; number < shape.clients; number++) {
    const room = await (gm ? sdk.joinById(gm.roomId) : sdk.create("table", shape));
    gm ??= room;
    if (!room.state?.characters?.size) {
      await new Promise((resolve) => room.onStateChange.once(resolve));
    }
    let known = room.state.characters.get(TARGET).health;
    room.onStateChange((state) => {
      const { health } = state.characters.get(TARGET);
      // A room's first patch may only repeat the state that came on joining.
      if (health !== known) heard.health(number, health);
      known = health;
    });
    heard.canPing(() => room.ping(() => {}));
    room.onMessage("refused", (name) => heard.failure(`${name} was refused`));
    room.onDrop((code) => heard.failure(`a connection dropped with ${code}`));
    room.onLeave((code) => heard.failure(`a connection closed with ${code}`));
    room.connection.transport.ws.addEventListener("message", ({ data }) => {
      heard.bytes(data.byteLength);
    });
  }
  return (action, args) => gm.send(action, args);
}
