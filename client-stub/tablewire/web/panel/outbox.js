/**
 * The state of the connection, and the actions that have had no answer yet.
 *
 * @import { Table, View, Waiting } from "../client.js"
 */

import { titled } from "./words.js";

/** @type {WeakMap<Table, number>} */
const lastLive = new WeakMap();

/** @type {(table: Table, time: number) => void} For a table that starts from a saved state. */
export function noteLastLive(table, time) {
  lastLive.set(table, time);
}

/** @type {(state: View, waiting: Waiting[]) => string} For a table that has closed for good. */
export function unansweredText(state, waiting) {
  /** @param {boolean} sent */
  const list = (sent) =>
    waiting
      .filter((each) => each.sent === sent)
      .map(({ action, args }) => {
        const ids = [args.actor, args.target, args.targets].flat().filter(Boolean);
        const who = ids.map((id) => state.characters[id]?.name).join(", ");
        return [titled(action), args.amount, who && `(${who})`].filter(Boolean).join(" ");
      })
      .join("; ");
  const [unsent, unsure] = [list(false), list(true)];
  return [unsent && `Not sent: ${unsent}.`, unsure && `May not have landed: ${unsure}.`]
    .filter(Boolean)
    .join(" ");
}
