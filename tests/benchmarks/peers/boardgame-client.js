// boardgame.io's messages over a bare socket: its own client runs each move again, and would
// hold the server back.

import { io } from "socket.io-client";
import { TARGET } from "./rules.js";

const HEALTH = `/G/characters/${TARGET}/health`;

export async function seat(address, shape, heard) {
  const lobby = `${address}/games/table`;
  const { matchID } = await post(`${lobby}/create`, {
    numPlayers: shape.clients,
    setupData: shape,
  });
  let gm;
  let stateID;
  for (let number = 0; number < shape.clients; number++) {
    const playerID = String(number);
    const player = { playerID, playerName: `Player ${number}` };
    const { playerCredentials: credentials } = await post(`${lobby}/${matchID}/join`, player);
    const options = { transports: ["websocket"], forceNew: true, reconnection: false };
    const socket = io(`${address}/table`, options);
    gm ??= { socket, playerID, credentials };
    socket.on("connect_error", (error) => heard.failure(error.message));
    socket.on("disconnect", (reason) => heard.failure(`a connection closed: ${reason}`));
    socket.on("patch", (_match, _before, after, patch) => {
      stateID = after;
      heard.health(number, patch.find((op) => op.path === HEALTH)?.value);
    });
    socket.emit("sync", matchID, playerID, credentials, shape.clients);
    stateID = await new Promise((resolve) => {
      socket.once("sync", (_match, { state }) => resolve(state._stateID));
    });
    socket.io.engine.on("data", (data) => heard.bytes(data.length));
  }
  return (type, args) => {
    const { socket, playerID, credentials } = gm;
    const action = { type: "MAKE_MOVE", payload: { type, args: [args], playerID, credentials } };
    socket.emit("update", action, stateID, matchID, playerID);
  };
}

async function post(url, body) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.json();
}
