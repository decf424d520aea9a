// node colyseus-server.js at-once | default

import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { actions, cast, targetsOf } from "./rules.js";

const atOnce = process.argv[2] === "at-once";

const Character = schema(
  {
    name: t.string(),
    owner: t.string(),
    externalId: t.string(),
    visibility: t.string(),
    status: t.string(),
    healthWord: t.string(),
    health: t.number(),
    maxHealth: t.number(),
    tempHealth: t.number(),
    energy: t.number(),
    maxEnergy: t.number(),
    tempEnergy: t.number(),
    closerToDeath: t.number(),
    heroPoints: t.number(),
    rations: t.number(),
    daysUnfed: t.number(),
    diesAtZero: t.boolean(),
    shortRestDay: t.number(),
    nightRestDay: t.number(),
    mealDay: t.number(),
    conditions: t.array("string"),
    skills: t.map("number"),
    gear: t.map("number"),
  },
  "Character",
);
const Table = schema({ characters: t.map(Character) }, "Table");

class TableRoom extends Room {
  state = new Table();

  onCreate(shape) {
    if (atOnce) this.patchRate = null;
    for (const [id, { conditions, skills, gear, ...fields }] of Object.entries(cast(shape))) {
      this.state.characters.set(id, new Character(fields));
    }
    for (const [name, apply] of Object.entries(actions)) {
      this.onMessage(name, (client, args) => {
        const targets = targetsOf(args, client.userData.seat, (id) =>
          this.state.characters.get(id),
        );
        if (!targets) return client.send("refused", name);
        for (const who of targets) apply(who, args.amount);
        if (atOnce) this.broadcastPatch();
      });
    }
  }

  onJoin(client) {
    client.userData = { seat: String(this.clients.length - 1) };
  }
}

// Its own keepalive is every 3 s by default, which would cost it more than Tablewire's 10 s.
const transport = new WebSocketTransport({ pingInterval: 10_000 });
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("table", TableRoom);
await server.listen(0, "127.0.0.1");
console.log(`Listening on http://127.0.0.1:${transport.server.address().port}`);
