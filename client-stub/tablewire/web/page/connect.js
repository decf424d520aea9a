/** How the page connects to a room: with the stored outbox, and on `head-start.js`'s socket. */

import { connect, parseLink } from "../client.js";
import { storage } from "./storage.js";

/** @type {{token: string, socket: any, heard: Event[]} | undefined} */
let headStart = /** @type {any} */ (globalThis).headStart;
// If `head-start.js` has not run yet, this tells it that it is too late to help.
Object.assign(globalThis, { headStart: null });

/** @type {typeof connect} */
export function connectPage(link, options) {
  let early = headStart;
  headStart = undefined;
  if (early && early.token !== parseLink(link).token) {
    early.socket.close();
    early = undefined;
  }
  /** @param {string} address */
  function PageSocket(address) {
    if (!early) return new WebSocket(address);
    const { socket, heard } = early;
    early = undefined;
    // By then, the client has put its own handlers on the socket.
    queueMicrotask(() => {
      for (const event of heard) socket[`on${event.type}`]?.(event);
    });
    return socket;
  }
  return connect(link, { WebSocket: PageSocket, storage, ...options });
}
