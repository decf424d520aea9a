/**
 * @import { Json } from "../client.js"
 * @import { Request } from "./requests.js"
 */

// A refusal is kept this long for the tab that asked, which may be asleep.
const REFUSAL_MS = 24 * 3600_000;

/**
 * One seat's unanswered actions in a Web Storage, which its tabs share. Each action has a key of its
 * own, so that no tab overwrites another's. The storage may be full or switched off at any moment.
 *
 * @typedef {Pick<Request, "since" | "approvedAt" | "sentAt" | "sentBy" | "held">} Progress
 * @typedef {{message: Json, order: number, progress?: Progress, refusal?: Json, at?: number}} Entry
 */
export class StoredOutbox {
  #storage;
  #prefix;
  /** @type {WeakMap<Request, number>} Orders the actions of one millisecond. */
  #orders = new WeakMap();
  #lastOrder = 0;

  /**
   * @param {Storage} storage
   * @param {string} name
   */
  constructor(storage, name) {
    this.#storage = storage;
    this.#prefix = `tablewire ${name} `;
  }

  /** @param {string | null} key */
  owns(key) {
    return Boolean(key?.startsWith(this.#prefix));
  }

  /** @param {Request} request */
  hasWritten(request) {
    return this.#orders.has(request);
  }

  /** @type {(id: string) => Entry | null} */
  read(id) {
    try {
      const entry = JSON.parse(this.#storage.getItem(this.#prefix + id) ?? "null");
      return entry?.message?.id === id ? entry : null;
    } catch {
      return null;
    }
  }

  /** @returns {Map<string, Entry>} By id, oldest first. */
  readAll() {
    const keys = Array.from({ length: this.#storage.length }, (_, at) => this.#storage.key(at));
    const entries = keys
      .filter((key) => this.owns(key))
      .flatMap((key) => this.read(String(key).slice(this.#prefix.length)) ?? [])
      .sort((one, other) => one.order - other.order);
    for (const { message, at } of entries) {
      if (at && Date.now() - at > REFUSAL_MS) this.remove(message.id);
    }
    return new Map(entries.map((entry) => [entry.message.id, entry]));
  }

  /** @param {Request} request */
  write(request) {
    const { since, approvedAt, sentAt = 0, sentBy = "", held = null } = request;
    const message = JSON.parse(request.frame);
    const order = this.#orders.get(request) ?? this.read(message.id)?.order ?? ++this.#lastOrder;
    const progress = { since, approvedAt, sentAt, sentBy, held };
    if (this.#put({ message, order, progress })) this.#orders.set(request, order);
  }

  /** @type {(id: string, refusal: Json) => void} */
  leaveRefusal(id, refusal) {
    if (this.read(id)) this.#put({ message: { id }, order: 0, refusal, at: Date.now() });
  }

  /** @param {string} id */
  remove(id) {
    this.#storage.removeItem(this.#prefix + id);
  }

  /** @param {Entry} entry */
  #put(entry) {
    try {
      this.#storage.setItem(this.#prefix + entry.message.id, JSON.stringify(entry));
      return true;
    } catch {
      // An earlier copy would say that the action has not left, when it may have.
      this.remove(entry.message.id);
      return false;
    }
  }
}
