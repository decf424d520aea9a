/** A room's events in order, with none missed or repeated across reconnects. */

/** @import { Json, TableEvent } from "../client.js" */

/**
 * @typedef {object} EventReader
 * @property {(bounds: Json) => Promise<{events: TableEvent[], more: boolean}>} history
 * @property {() => boolean} isHeard Whether missed events are worth fetching.
 * @property {(event: TableEvent) => void} onEvent
 * @property {() => void} onReplaced
 * @property {(error: Error) => void} onFailure
 */

export class EventStream {
  /** @type {{seq: number, at: string} | undefined} The latest entry that we know of. */
  seen;

  #reader;
  #historyReplacements = 0;
  /** Keeps events in order: new ones wait until those missed while offline are delivered. */
  #delivery = Promise.resolve();

  /** @param {EventReader} reader */
  constructor(reader) {
    this.#reader = reader;
  }

  /** @type {(seq: number, events: TableEvent[]) => void} */
  add(seq, events) {
    if (!events.length) return;
    if (this.seen) this.seen = { seq, at: events[0].at };
    this.#deliver(() => events);
  }

  /** @type {(applied: number, latest: number) => void} */
  catchUp(applied, latest) {
    // The server vouches only for `seen`: the histories may have parted after that entry.
    const after = this.seen?.seq ?? applied;
    if (after < latest) this.#deliverFromHistory(() => this.#eventsBetween(after, latest + 1));
  }

  /** @param {number} latest */
  startAfresh(latest) {
    this.#historyReplacements += 1;
    this.#delivery = this.#delivery.then(this.#reader.onReplaced);
    // The new history's seqs do not match the old one's, so what was missed is found by its time.
    const time = this.seen?.at;
    if (time) this.#deliverFromHistory(() => this.#eventsLaterThan(time, latest + 1));
  }

  /** @param {() => Promise<TableEvent[]>} read Its result is void if the history is replaced. */
  #deliverFromHistory(read) {
    if (!this.#reader.isHeard()) return;
    const replacements = this.#historyReplacements;
    this.#deliver(async () => {
      const events = await read();
      return replacements === this.#historyReplacements ? events : [];
    });
  }

  /** @param {() => TableEvent[] | Promise<TableEvent[]>} fetch */
  #deliver(fetch) {
    this.#delivery = this.#delivery.then(fetch).then((events) => {
      for (const event of events) this.#reader.onEvent(event);
    }, this.#reader.onFailure);
  }

  /**
   * @param {number} after
   * @param {number} before
   * @returns {Promise<TableEvent[]>}
   */
  async #eventsBetween(after, before) {
    const { events, more } = await this.#reader.history({ after, before, limit: 500 });
    if (!more) return events;
    return events.concat(await this.#eventsBetween(events[events.length - 1].seq, before));
  }

  /**
   * @param {string} time
   * @param {number} before
   * @returns {Promise<TableEvent[]>}
   */
  async #eventsLaterThan(time, before) {
    const { events, more } = await this.#reader.history({ before, limit: 500 });
    const later = events.filter(({ at }) => Date.parse(at) > Date.parse(time));
    if (!more || later.length < events.length) return later;
    return (await this.#eventsLaterThan(time, events[0].seq)).concat(later);
  }
}
