/**
 * Requests to the server's lobby.
 *
 * @import { Json } from "../client.js"
 */

import { randomKey, TablewireError } from "../client.js";
import { server } from "./storage.js";

const PATIENCE_MS = { toConnect: 5000, toAnswer: 20_000 };
const UNREACHABLE = { code: "disconnected", message: "The server is not answering." };
const NO_ANSWER = {
  code: "timeout",
  message: "The server stopped answering, so this may or may not have been done.",
};

/**
 * Run `use` on one connection, and close it afterwards.
 * @template T
 * @param {(ask: (request: Json) => Promise<Json>) => Promise<T>} use It asks one thing at a time.
 * @returns {Promise<T>}
 */
export async function withLobby(use) {
  const socket = new WebSocket(`ws${server.slice(4)}/lobby`);
  /** @type {(event: string, ms: number, failure: {code: string, message: string}) => Promise<any>} */
  const next = (event, ms, failure) =>
    new Promise((resolve, reject) => {
      const fail = () => reject(new TablewireError(failure));
      const timer = setTimeout(fail, socket.readyState > WebSocket.OPEN ? 0 : ms);
      socket.onclose = fail;
      socket.addEventListener(event, resolve, { once: true });
      socket.addEventListener(event, () => clearTimeout(timer), { once: true });
    });
  /** @param {Json} request */
  async function ask(request) {
    socket.send(JSON.stringify({ ...request, id: randomKey() }));
    const answer = JSON.parse((await next("message", PATIENCE_MS.toAnswer, NO_ANSWER)).data);
    if (answer.type !== "ack") throw new TablewireError(answer);
    return answer.result;
  }
  try {
    await next("open", PATIENCE_MS.toConnect, UNREACHABLE);
    return await use(ask);
  } finally {
    socket.close();
  }
}

/** @param {Json} request */
export const askLobby = (request) => withLobby((ask) => ask(request));
