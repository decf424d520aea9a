/** The requests that have had no answer: sent again after a reconnect, and shared between tabs. */

import { TablewireError } from "./errors.js";
import { ackOf } from "./frames.js";
import { randomKey } from "./links.js";
import { StoredOutbox } from "./stored-outbox.js";

/**
 * @import { Ack, Json, Recovered, Waiting } from "../client.js"
 * @import { Progress } from "./stored-outbox.js"
 */

/**
 * @typedef {object} Request
 * @property {Json} message
 * @property {string} frame
 * @property {(ack: Json) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {number} since
 * @property {number} [approvedAt] When it was released.
 * @property {number} [sentAt] When any tab last sent it.
 * @property {string} [sentBy] Which tab that was.
 * @property {Waiting["held"]} [held]
 * @property {boolean} [kept] Whether it belongs in the storage.
 * @property {boolean} [once] Whether it is given up with the socket.
 * @property {boolean} [adopted] Whether another tab or an earlier visit asked for it.
 * @property {boolean} [behindOld] Whether it was already waiting when an earlier one was held.
 * @property {"action" | "probe"} [onSocket] What has been sent for it on the present socket.
 */

const OUTBOX_MS = {
  // A kept action that has waited for this long may no longer be wanted.
  old: 10 * 60_000,
  // One that another tab has just sent is left to that tab.
  otherTab: 3000,
};
const CANCELLED = { code: "cancelled", message: "It was cancelled before it was sent." };
export const NOT_RESENT = {
  code: "disconnected",
  message: "The connection was lost before an answer.",
};

export class Requests {
  /** @type {Recovered[]} */
  recovered = [];

  /** @type {Request[]} */
  #unanswered = [];
  #tab = randomKey();
  /** @type {StoredOutbox | null} Opened once the seat is known. */
  #stored = null;
  /** @type {((frame: string) => void) | null} Null unless a socket has been welcomed. */
  #write = null;
  #hasEnded = false;

  get isEmpty() {
    return this.#unanswered.length === 0;
  }

  get areAllHeld() {
    return this.#unanswered.every(({ held }) => held);
  }

  /** @returns {Waiting[]} */
  get outbox() {
    return this.#unanswered
      .filter(({ message }) => message.type === "action" && !message.preview)
      .map(({ message: { id, action, args }, since, sentBy, held = null }) => {
        return { id, action, args, since, sent: Boolean(sentBy), held };
      });
  }

  get hasStorage() {
    return this.#stored !== null;
  }

  get hasUnstoredActions() {
    return this.outbox.some(({ id }) => !this.#stored?.read(id));
  }

  /** @type {(storage: Storage, name: string) => void} */
  storeIn(storage, name) {
    this.#stored ??= new StoredOutbox(storage, name);
    this.#readStored();
  }

  /** @param {string | null} key */
  storesUnder(key) {
    return Boolean(this.#stored?.owns(key));
  }

  /** @param {Request} request */
  add(request) {
    this.#unanswered.push(request);
    if (this.#write && !request.held) this.#send(request);
    else this.#update(request, {});
  }

  /**
   * @param {Json} answer
   * @returns {boolean} Whether a request was waiting for it.
   */
  take(answer) {
    const request = this.#requestWith(answer.id);
    if (request?.onSocket === "probe") {
      this.#onProbeAnswered(request, answer.code === "id_reused");
      this.#flush();
    } else if (request) this.#settle(request, answer);
    return Boolean(request);
  }

  /** @param {string} id */
  cancel(id) {
    this.#readStored();
    const request = this.#requestWith(id);
    const possible = request?.message.type === "action" && !request.sentBy;
    if (request && possible) this.#settle(request, CANCELLED);
    this.#flush();
    return possible;
  }

  /** @param {string} id */
  release(id) {
    this.#readStored();
    const request = this.#requestWith(id);
    if (request?.held) this.#update(request, { held: null, approvedAt: Date.now() });
    this.#flush();
  }

  /** @param {(frame: string) => void} write */
  resume(write) {
    this.#write = write;
    this.#flush();
  }

  pause() {
    this.#write = null;
    for (const request of this.#unanswered) request.onSocket = undefined;
    for (const request of this.#unanswered.filter(({ once }) => once)) {
      this.#settle(request, NOT_RESENT);
    }
  }

  /** @param {Error} why */
  end(why) {
    this.#hasEnded = true;
    for (const { reject } of this.#unanswered.splice(0)) reject(why);
  }

  followStored() {
    this.#readStored();
    this.#flush();
  }

  /** Spare the next visit its wait for this tab. */
  handOver() {
    this.#readStored();
    for (const request of this.#unanswered) {
      if (request.sentBy === this.#tab) this.#update(request, { sentAt: 0 });
    }
  }

  /** Take in what other tabs, and earlier visits, have done to the stored outbox. */
  #readStored() {
    if (!this.#stored || this.#hasEnded) return;
    const entries = this.#stored.readAll();
    for (const request of this.#unanswered.filter(({ kept }) => kept)) {
      const entry = entries.get(request.message.id);
      entries.delete(request.message.id);
      if (entry?.progress) Object.assign(request, entry.progress);
      else if (request.adopted) this.#unanswered.splice(this.#unanswered.indexOf(request), 1);
      else if (entry) this.#settle(request, entry.refusal);
      else if (this.#stored.hasWritten(request)) {
        // Another tab has had its ack, which a resend fetches again.
        Object.assign(request, { kept: false, held: null, sentBy: this.#tab });
      }
    }
    for (const { message, progress } of entries.values()) {
      if (progress && !this.#requestWith(message.id)) this.#adopt(message, progress);
    }
  }

  /** @type {(message: Json, progress: Progress) => void} */
  #adopt(message, progress) {
    const { id, action, args } = message;
    /** @param {{ack: Ack} | {error: Error}} outcome */
    const note = (outcome) => {
      this.recovered = [...this.recovered, { id, action, args, ...outcome }];
    };
    const later = this.#unanswered.findIndex(({ since }) => since > progress.since);
    this.#unanswered.splice(later < 0 ? this.#unanswered.length : later, 0, {
      ...progress,
      message,
      frame: JSON.stringify(message),
      kept: true,
      adopted: true,
      resolve: (ack) => note({ ack: ackOf(ack) }),
      reject: (error) => note({ error }),
    });
  }

  /** @param {string} id */
  #requestWith(id) {
    return this.#unanswered.find(({ message }) => message.id === id);
  }

  /** @type {(request: Request, changes: Partial<Request>) => void} */
  #update(request, changes) {
    Object.assign(request, changes);
    if (request.kept) this.#stored?.write(request);
  }

  /** @param {Request} request */
  #send(request) {
    this.#update(request, { onSocket: "action", sentAt: Date.now(), sentBy: this.#tab });
    this.#write?.(request.frame);
  }

  /** Send, in order, whatever is free to go and has not gone on this socket. */
  #flush() {
    if (!this.#write) return;
    /** @type {(time: number, ms: number) => boolean} */
    const isWithin = (time, ms) => Math.abs(Date.now() - time) <= ms;
    let afterOld = false;
    let afterNewlyOld = false;
    for (const request of this.#unanswered) {
      const { kept, since, approvedAt = since, sentAt = 0, sentBy } = request;
      if (!request.onSocket && !request.held) {
        request.behindOld ||= kept && afterNewlyOld;
        if (sentBy && sentBy !== this.#tab && isWithin(sentAt, OUTBOX_MS.otherTab)) continue;
        if (kept && !isWithin(approvedAt, OUTBOX_MS.old)) {
          afterNewlyOld = true;
          if (sentBy) this.#probe(request);
          else this.#update(request, { held: "old" });
        } else if (!(request.behindOld && afterOld)) this.#send(request);
      }
      afterOld ||= request.held === "old" || request.onSocket === "probe";
    }
  }

  /**
   * Find out whether an old action landed, without making it land. An action that does not exist
   * is refused as `id_reused` exactly if its id has been accepted.
   * @param {Request} request
   */
  #probe(request) {
    request.onSocket = "probe";
    this.#write?.(JSON.stringify({ type: "action", id: request.message.id, action: "" }));
  }

  /** @type {(request: Request, landed: boolean) => void} */
  #onProbeAnswered(request, landed) {
    if (landed) this.#send(request);
    else this.#update(request, { onSocket: undefined, sentBy: undefined, held: "old" });
  }

  /** @type {(request: Request, answer: any) => void} */
  #settle(request, answer) {
    this.#unanswered.splice(this.#unanswered.indexOf(request), 1);
    const { id } = request.message;
    // The tab that asked can get an ack again by resending, but must not resend what was refused.
    if (request.adopted && answer.type !== "ack") this.#stored?.leaveRefusal(id, answer);
    else if (request.kept) this.#stored?.remove(id);
    if (answer.type === "ack") request.resolve(answer);
    else request.reject(new TablewireError(answer));
  }
}
