import { createRequire } from "node:module";
import { actions, cast, targetsOf } from "./rules.js";

// Its entry points are folders, which only `require` resolves.
const require = createRequire(import.meta.url);
const { ActivePlayers, INVALID_MOVE } = require("boardgame.io/core");
const { Origins, Server } = require("boardgame.io/server");

function move(apply) {
  return ({ G, playerID }, args) => {
    const find = (id) => (Object.hasOwn(G.characters, id) ? G.characters[id] : undefined);
    const targets = targetsOf(args, playerID, find);
    if (!targets) return INVALID_MOVE;
    for (const who of targets) apply(who, args.amount);
  };
}

const table = {
  name: "table",
  deltaState: true,
  // The turn never ends here, so its undo stack would grow with every move.
  disableUndo: true,
  setup: (_, shape) => ({ characters: cast(shape) }),
  turn: { activePlayers: ActivePlayers.ALL },
  moves: { damage: move(actions.damage), heal: move(actions.heal) },
};

const server = Server({ games: [table], origins: [Origins.LOCALHOST] });
// `port` goes straight to `listen`, which is the only way to keep it on loopback.
const { appServer } = await server.run({ port: { host: "127.0.0.1", port: 0 } });
console.log(`Listening on http://127.0.0.1:${appServer.address().port}`);
