/**
 * What the server's own page adds to a panel. In a tabletop's window there is none of it.
 *
 * @import { Table } from "../client.js"
 * @import { Tool } from "./header.js"
 * @import { Drawing, System } from "./session.js"
 * @typedef {object} PageSetting
 * @property {Promise<{system: System, drawing: Drawing}>} [game] From files that it has already.
 * @property {number} [savedAt] When the table was last live, if it starts from its saved state.
 * @property {Tool[]} [tools] For the menu.
 */

/** @type {WeakMap<Table, PageSetting>} */
export const pageSettings = new WeakMap();
