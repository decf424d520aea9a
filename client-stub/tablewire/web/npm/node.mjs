/** The client as Node gets it. Node has no WebSocket of its own before version 22. */

import { WebSocket } from "ws";
import { connect as connectWith } from "./client.js";

export * from "./client.js";

export const connect = (link, options = {}) =>
  connectWith(link, { ...options, WebSocket: options.WebSocket ?? WebSocket });
