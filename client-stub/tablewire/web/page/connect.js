/** How the page connects to a room: with the stored outbox, and on `head-start.js`'s socket. */

import { connect } from "../client.js";
import { storage } from "./storage.js";

/** @type {WebSocket | undefined} */
let early = /** @type {any} */ (globalThis).earlySocket;
// If `head-start.js` has not run yet, this tells it that it is too late to help.
Object.assign(globalThis, { earlySocket: null });

/** @param {string} address */
function PageSocket(address) {
  const socket = early;
  early = undefined;
  if (socket?.url !== address || socket.readyState > WebSocket.OPEN) return new WebSocket(address);
  if (socket.readyState === WebSocket.OPEN) {
    queueMicrotask(() => socket.dispatchEvent(new Event("open")));
  }
  return socket;
}

/** @type {typeof connect} */
export const connectPage = (link, options) =>
  connect(link, { WebSocket: PageSocket, storage, ...options });
