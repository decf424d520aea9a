/** @import { Json } from "../client.js" */

/** `code` is one of the protocol's, or `bad_link`, `cancelled`, `disconnected` or `timeout`. */
export class TablewireError extends Error {
  /** @param {{code: string, message: string, field?: string, reason?: string, room?: Json}} error */
  constructor({ code, message, field, reason, room }) {
    super(message);
    this.name = "TablewireError";
    this.code = code;
    this.field = field;
    this.reason = reason;
    if (room) this.room = room;
  }
}
