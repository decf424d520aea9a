/**
 * Players can read what a tabletop stores. So the writer opens a second connection as a watcher,
 * and publishes only what that one is sent.
 *
 * @import { Table } from "../client.js"
 */

import { connect, formatLink, parseLink } from "../client.js";

export class PublicConnection {
  /** @type {Table | null} */
  #watcher = null;
  #onNews;

  /** @param {() => unknown} onNews Called when there may be more to publish. */
  constructor(onNews) {
    this.#onNews = onNews;
  }

  /**
   * Give a watcher of a GM's room. It is a new one if the room's history has been replaced.
   * @param {Table} table
   */
  async beside(table) {
    const link = formatLink({ ...parseLink(table.link), token: table.state.room.watch_token });
    if (this.#watcher?.link === link && !this.#watcher.closed) return this.#watcher;
    this.close();
    const watcher = await connect(link);
    let { seq } = watcher;
    watcher.on("change", () => {
      if (watcher.seq !== seq) this.#onNews();
      seq = watcher.seq;
    });
    watcher.on("historyReplaced", () => {
      watcher.close();
      this.#onNews();
    });
    this.#watcher = watcher;
    return watcher;
  }

  close() {
    this.#watcher?.close();
    this.#watcher = null;
  }
}
