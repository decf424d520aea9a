/**
 * The Tablewire client, for browsers and Node. It has no dependencies.
 *
 * @typedef {Record<string, any>} Json
 * @typedef {{id: string, action: string, text: string, args: Json} & Json} Prompt
 * @typedef {object} Character `bar`, `sheet` and `prompts` are absent from a summary.
 * @property {string} name
 * @property {string | null} owner
 * @property {string | null} external_id
 * @property {"full" | "summary" | "hidden"} visibility
 * @property {string} status
 * @property {"unhurt" | "hurt" | "badly_hurt" | "down" | "dead"} health_word
 * @property {number | null} [initiative]
 * @property {number} [position]
 * @property {string | null} [group]
 * @property {boolean} [benched]
 * @property {boolean} [claimable]
 * @property {string} [note]
 * @property {string} [secret_note]
 * @property {({name: string} & Json)[]} conditions
 * @property {{value: number, max: number, temp: number}} [bar]
 * @property {Json} [sheet]
 * @property {Prompt[]} [prompts]
 * @typedef {object} View
 * @property {{id: string, name: string, system: string, options: Json} & Json} room
 * @property {{round: number, combat: boolean, minutes: number, running: boolean} & Json} clock
 * @property {Record<string, {name: string, role: string}>} seats
 * @property {Record<string, Character>} characters
 * @property {{order: string[], current: string | null, acted: Record<string, number>}} turns
 * @typedef {object} TableEvent
 * @property {number} seq
 * @property {string} at
 * @property {string | null} by
 * @property {string} kind
 * @property {string} text Plain text that holds names: never treat it as markup.
 * @property {string[]} characters
 * @property {Json} data
 * @property {ActionStatus} status
 * @property {{seq: number, status: ActionStatus}[]} [restates] Earlier actions' new status.
 * @typedef {object} ActionStatus
 * @property {"stands" | "amended" | "undone" | "dropped"} state
 * @property {"gm" | "author" | null} undo Who may undo it.
 * @property {boolean} redo Whether undoing it is a redo.
 * @property {boolean} amend Whether the GM may amend it.
 * @typedef {object} Fight `end` and `ended_at` are null while it goes on.
 * @property {number} start
 * @property {number | null} end
 * @property {string} started_at
 * @property {string | null} ended_at
 * @property {number} rounds
 * @typedef {{seq: number, result: Json, duplicate: boolean}} Ack
 * @typedef {{exact: boolean, samples?: number, characters: Record<string, Chances>}} Odds
 * @typedef {object} Chances How one character may end up.
 * @property {Record<string, number>} status The probability of each status.
 * @property {Record<string, number>} value The probability of each value of its bar.
 * @property {Record<string, number>} [expected] The game's own averages, such as `cards_lost`.
 * @property {number} [undecided] The probability that it still has a choice to make.
 * @typedef {{change: View, event: TableEvent, historyReplaced: View}} Notices What `on` gives.
 * @typedef {object} Options
 * @property {string} [name] The new player's name, for an invite.
 * @property {string} [joinKey] A saved secret with which an invite reopens the same seat.
 * @property {string} [lease] A lease for a GM's connection to ask for.
 * @property {number} [heartbeat] Seconds between pings; twice that in silence means reconnecting.
 * @property {any} [WebSocket] The class to use where there is no global one.
 * @property {boolean} [uniqueName] Refuse an invite's name if a seat has it already.
 * @property {Storage} [storage] Where to keep unanswered actions, so that they outlive this page.
 * @property {boolean} [keep] Whether `act` keeps an action there, unless told otherwise.
 * @property {Snapshot} [snapshot] An earlier `table.snapshot`, to start from while connecting.
 * @typedef {{seq: number, seat: Table["seat"], state: View}} Snapshot
 * @typedef {object} Waiting An action that has had no answer.
 * @property {string} id
 * @property {string} action
 * @property {Json} args
 * @property {number} since When it was asked for, as by `Date.now()`.
 * @property {boolean} sent Whether it has left, and so may have landed.
 * @property {"old" | "asked" | null} held Why it waits for `release` or `cancel`.
 * @typedef {{id: string, action: string, args: Json, ack?: Ack, error?: Error}} Recovered
 */

import { TablewireError } from "./client/errors.js";
import { EventStream } from "./client/events.js";
import { ackOf, frameOf, wellFormed, withOpApplied } from "./client/frames.js";
import { formatLink, parseLink, randomKey } from "./client/links.js";
import { NOT_RESENT, Requests } from "./client/requests.js";
import { sendRoster } from "./client/rosters.js";

/** @import { Request } from "./client/requests.js" */

export { formatLink, parseLink, randomKey, TablewireError };

const RETRY_MS = { first: 100, longest: 5000, rateLimited: 1000 };
// Until the first welcome, a wrong address is likelier than a passing fault.
const FIRST_CONNECTION_TRIES = 3;

/**
 * Join a room. This rejects if the first connection fails; after that the table reconnects by
 * itself, until the server sends it away for good. With a `snapshot`, it does not wait.
 * @param {string} link
 * @param {Options} [options]
 */
export async function connect(link, options = {}) {
  const table = new Table(link, options);
  await table.waitFor(() => table.state, Number.POSITIVE_INFINITY);
  return table;
}

/** One seat at a room, or a watcher. `connect` makes one. */
export class Table {
  /** All that this seat may see. A change makes new objects along its path, and alters none. */
  state = /** @type {View} */ (/** @type {unknown} */ (null));
  seq = 0;
  /** @type {{id: string | null, name: string | null, role: string}} */
  seat = { id: null, name: null, role: "watcher" };
  online = false;
  holdsLease = false;
  /** @type {{seats: string[], watchers: number}} */
  presence = { seats: [], watchers: 0 };
  /** @type {Error | null} Why the table has closed for good. */
  closed = null;
  /** Whether `state` is still the snapshot's. */
  stale = false;

  #link;
  #hello;
  #Socket;
  #heartbeatMs;
  #storage;
  #keepsActions;
  /** @type {WebSocket | null} */
  #socket = null;
  #requests = new Requests();
  /** @type {Record<keyof Notices, Set<Function>>} */
  #listeners = { change: new Set(), event: new Set(), historyReplaced: new Set() };
  /** @type {EventStream} */
  #events = new EventStream({
    history: (bounds) => this.history(bounds),
    isHeard: () => this.#listeners.event.size > 0,
    onEvent: (event) => this.#emit("event", event),
    onReplaced: () => this.#emit("historyReplaced", this.state),
    onFailure: (error) => this.#end(error),
  });
  /** @type {TablewireError | null} */
  #farewell = null;
  #failures = 0;
  #silentBeats = 0;
  #lastFrameAt = 0;
  /** @type {any} The heartbeat's timer while there is a socket, and otherwise the next retry's. */
  #timer;
  #stopListening = new AbortController();

  /**
   * @param {string} link
   * @param {Options} options
   */
  constructor(link, options) {
    const { name, joinKey = randomKey(), lease, heartbeat = 5, WebSocket: Socket } = options;
    this.#link = parseLink(link);
    this.#hello = {
      type: "hello",
      protocol: 1,
      name,
      join_key: joinKey,
      lease,
      unique_name: options.uniqueName || undefined,
    };
    this.#storage = options.storage;
    this.#keepsActions = options.keep ?? true;
    this.#heartbeatMs = heartbeat * 1000;
    this.#Socket = Socket ?? globalThis.WebSocket;
    if (!this.#Socket) throw new TypeError("There is no WebSocket here; pass one as an option.");
    const { signal } = this.#stopListening;
    globalThis.addEventListener?.("online", () => this.#open(), { signal });
    globalThis.document?.addEventListener("visibilitychange", () => this.#onVisibilityChange(), {
      signal,
    });
    /** @param {StorageEvent} event */
    const onStorage = ({ key }) => this.#requests.storesUnder(key) && this.#followStored();
    globalThis.addEventListener?.("storage", onStorage, { signal });
    globalThis.addEventListener?.("pagehide", () => this.#requests.handOver(), { signal });
    if (options.snapshot) {
      this.#adoptView(structuredClone(options.snapshot));
      this.stale = true;
    }
    this.#open();
  }

  /** The link for coming back. After an invite, it is the new seat's own. */
  get link() {
    return formatLink(this.#link);
  }

  /** @returns {Snapshot} What to save, to open the table at once next time. It is plain JSON. */
  get snapshot() {
    return { seq: this.seq, seat: this.seat, state: this.state };
  }

  /** The actions that have had no answer yet, oldest first. */
  get unsent() {
    return this.outbox.map(({ action, args }) => ({ action, args }));
  }

  /** @returns {Waiting[]} The same actions, with how far each has got. */
  get outbox() {
    return this.#requests.outbox;
  }

  /** Whether closing the page now would lose an action that has had no answer. */
  get wouldLoseActions() {
    return this.#requests.hasUnstoredActions;
  }

  /** What became of the kept actions of other tabs and earlier visits. */
  get recovered() {
    return this.#requests.recovered;
  }

  /** The open prompts of this seat's characters, or for a GM of all. */
  get prompts() {
    return Object.entries(this.state.characters)
      .filter(([, who]) => this.seat.role === "gm" || (this.seat.id && who.owner === this.seat.id))
      .flatMap(([character, who]) => (who.prompts ?? []).map((prompt) => ({ character, prompt })));
  }

  /**
   * Send an action and wait for its ack, through any reconnects. `state` shows it by then.
   * @param {string} action
   * @param {Json} [args]
   * @param {object} [options]
   * @param {string} [options.id] An id of your own makes it safe to ask again from anywhere.
   * @param {boolean} [options.keep] Whether to keep it in the `storage`.
   * @param {boolean} [options.hold] Whether it waits for `release` or `cancel`.
   * @param {boolean} [options.resend] If false, it rejects with `disconnected` rather than wait for
   *   another connection. It may have landed all the same.
   * @returns {Promise<Ack>}
   */
  async act(
    action,
    args = {},
    { id, keep = this.#keepsActions, hold = false, resend = true } = {},
  ) {
    if (!resend && !this.online) throw this.closed ?? new TablewireError(NOT_RESENT);
    const kept = keep && resend && this.#requests.hasStorage;
    const held = hold ? "asked" : null;
    const message = { type: "action", action, args };
    return ackOf(await this.#request(message, id, { kept, held, once: !resend }));
  }

  /**
   * Take back an action of the `outbox`. Its promise rejects with the code `cancelled`.
   * @param {string} id
   * @returns {boolean} False if it has left already.
   */
  cancel(id) {
    const possible = this.#requests.cancel(id);
    this.#emit("change", this.state);
    return possible;
  }

  /**
   * Let a held action go.
   * @param {string} id
   */
  release(id) {
    this.#requests.release(id);
    this.#emit("change", this.state);
  }

  /**
   * Go on with this seat's new token. Call it as soon as `reset_seat` of your own seat gives one.
   * @param {string} token
   */
  useToken(token) {
    this.#link.token = token;
    if (!this.closed) this.#open();
  }

  /**
   * @param {string} action
   * @param {Json} [args]
   * @returns {Promise<{ops: Json[], events: TableEvent[]}>} What would happen; nothing does.
   */
  async preview(action, args = {}) {
    return (await this.#request({ type: "action", action, args, preview: true })).result;
  }

  /**
   * @param {string} action
   * @param {Json} [args]
   * @param {{repeat?: number, wholeRound?: boolean, only?: string[]}} [how]
   * @returns {Promise<Odds>} How likely each outcome is; nothing happens.
   */
  async odds(action, args = {}, { repeat, wholeRound, only } = {}) {
    const request = { type: "odds", action, args, repeat, whole_round: wholeRound, only };
    return (await this.#request(request)).result;
  }

  /**
   * @param {{after?: number, before?: number, limit?: number}} [bounds]
   * @returns {Promise<{events: TableEvent[], more: boolean}>} Oldest first.
   */
  async history(bounds = {}) {
    return (await this.#request({ type: "history", ...bounds })).result;
  }

  /**
   * @param {number} seq
   * @returns {Promise<{seq: number, at: string, action: string, args: Json}>} For a GM, a logged
   *   action with its args as amended. For an amend, it is the action that was amended.
   */
  async pastAction(seq) {
    return (await this.#request({ type: "past_action", seq })).result;
  }

  /**
   * @param {number} seq
   * @returns {Promise<View>} `state` as it was after that seq, with the secrecy that held then.
   */
  async viewAt(seq) {
    return (await this.#request({ type: "view_at", seq })).result.state;
  }

  /** @returns {Promise<Fight[]>} Oldest first. */
  async fights() {
    return (await this.#request({ type: "fights" })).result.fights;
  }

  /**
   * The story of the fight that held a seq, of a stretch of time, or else of the latest fight.
   * @template {"json" | "markdown" | "csv"} [Format="json"]
   * @param {{fight?: number, since?: Date, until?: Date, players?: boolean, format?: Format}} [options]
   *   With `players`, it holds only what every player may see.
   * @returns {Promise<Format extends "json" ? Json : string>}
   */
  async recap(options = {}) {
    const offset = -Math.round((options.since ?? new Date()).getTimezoneOffset());
    const { result } = await this.#request({ ...options, type: "recap", utc_offset: offset });
    return result.recap ?? result.text;
  }

  /**
   * @param {string} text
   * @returns {Promise<string[]>} For a GM, the text as a QR code: rows of 0 and 1.
   */
  async qrCode(text) {
    return (await this.#request({ type: "qr_code", text })).result.rows;
  }

  /**
   * For a GM, add all that a roster lists, or nothing.
   * @param {Blob} file Pasted cells are `new Blob([text])`.
   * @param {Json} [options] The request's own: `templates`, `dry_run`, `skip_existing`, `group`,
   * `visibility`, and an `id` as for `act`.
   * @returns {Promise<Json>} The report, with its `seq` unless it is a dry run.
   */
  async importRoster(file, options = {}) {
    return sendRoster((fields, id) => this.#request(fields, id), file, options);
  }

  /**
   * @param {{templates?: boolean, format?: "csv" | "tsv" | "xlsx"}} [options]
   * @returns {Promise<{file: Blob, count: number, notices: string[]}>} For a GM.
   */
  async exportRoster(options = {}) {
    const { result } = await this.#request({ ...options, type: "export_roster" });
    const bytes = Uint8Array.from(atob(result.data), (byte) => byte.charCodeAt(0));
    return { file: new Blob([bytes]), count: result.count, notices: result.notices };
  }

  /**
   * Listen for `change`, of anything on this object, or for each `event`, with none missed or
   * repeated across reconnects. `historyReplaced` says that the host has restored an earlier copy
   * of the room: events then go on with what has happened since, and their seqs may be lower.
   * @template {keyof Notices} Kind
   * @param {Kind} kind
   * @param {(value: Notices[Kind]) => unknown} listener
   * @returns {() => void} Stops listening.
   */
  on(kind, listener) {
    this.#listeners[kind].add(listener);
    return () => void this.#listeners[kind].delete(listener);
  }

  /**
   * @template T
   * @param {(state: View) => T} predicate Tried now, and at each change.
   * @param {number} [seconds]
   * @returns {Promise<T>} Its first truthy value.
   */
  waitFor(predicate, seconds = 10) {
    return new Promise((resolve, reject) => {
      const timeOut = () =>
        finish(reject, new TablewireError({ code: "timeout", message: "Timed out." }));
      const timer = Number.isFinite(seconds) ? setTimeout(timeOut, seconds * 1000) : undefined;
      /** @type {(settle: (value: any) => void, value: unknown) => void} */
      const finish = (settle, value) => {
        clearTimeout(timer);
        stop();
        settle(value);
      };
      const check = () => {
        try {
          const value = predicate(this.state);
          if (value) finish(resolve, value);
          else if (this.closed) finish(reject, this.closed);
        } catch (error) {
          finish(reject, error);
        }
      };
      const stop = this.on("change", check);
      check();
    });
  }

  /** Leave the room. Whatever is still waiting rejects. */
  close() {
    this.#end(new TablewireError({ code: "disconnected", message: "This table has been closed." }));
  }

  /**
   * @param {Json} fields
   * @param {Partial<Request>} [handling]
   * @returns {Promise<Json>}
   */
  #request(fields, id = randomKey(), handling = {}) {
    return new Promise((resolve, reject) => {
      if (this.closed) throw this.closed;
      const message = { ...fields, id };
      const frame = frameOf(message);
      this.#requests.add({ message, frame, resolve, reject, since: Date.now(), ...handling });
      this.#emit("change", this.state);
    });
  }

  #followStored() {
    this.#requests.followStored();
    this.#emit("change", this.state);
  }

  #open() {
    this.#closeSocket();
    const { server, room, token } = this.#link;
    let socket;
    try {
      socket = new this.#Socket(`ws${server.slice(4)}/rooms/${encodeURIComponent(room)}`);
    } catch (error) {
      // A browser refuses at once a ws:// address on an https page.
      return this.#end(new TablewireError({ code: "bad_link", message: String(error) }));
    }
    this.#socket = socket;
    this.#silentBeats = 0;
    this.#timer = setInterval(() => this.#heartbeat(), this.#heartbeatMs);
    const hello = { ...this.#hello, token, seen: this.#events.seen };
    socket.onopen = () => socket.send(JSON.stringify(hello, wellFormed));
    socket.onmessage = (/** @type {MessageEvent} */ { data }) => this.#receive(JSON.parse(data));
    socket.onclose = (/** @type {CloseEvent} */ { code }) => this.#onConnectionLost(code);
    socket.onerror = () => {};
    this.#emit("change", this.state);
  }

  /** Counts beats and not time, since a background tab's timers may fire once a minute. */
  #heartbeat() {
    if (++this.#silentBeats >= 2) this.#onConnectionLost(1006);
    else if (this.online) {
      this.#socket?.send('{"type":"ping"}');
      // The tab that sent an action may have closed before its answer.
      if (this.#requests.hasStorage && !this.#requests.isEmpty) this.#followStored();
    }
  }

  /** A socket can die in a sleeping phone with no close event. */
  #onVisibilityChange() {
    const stale = Date.now() - this.#lastFrameAt > 2 * this.#heartbeatMs;
    const mayBeDead = !this.online || stale || !this.#requests.isEmpty;
    if (document.visibilityState === "visible" && mayBeDead) this.#open();
  }

  /** @param {Json} frame */
  #receive(frame) {
    this.#silentBeats = 0;
    this.#lastFrameAt = Date.now();
    if (frame.type === "pong") return;
    if (frame.type === "welcome") this.#welcome(frame);
    else if (frame.type === "patch") this.#patch(frame);
    else if (frame.type === "ack" || frame.type === "error") this.#settleRequest(frame);
    else if (frame.type === "lease") this.holdsLease = frame.held;
    else if (frame.type === "presence") {
      this.presence = { seats: frame.seats, watchers: frame.watchers };
    }
    this.#emit("change", this.state);
  }

  /** @param {Json} welcome */
  #welcome({ state, seq, seat, token, mark, history_replaced }) {
    const isReconnect = this.state && !this.stale;
    if (isReconnect && (history_replaced || seq < this.seq)) this.#events.startAfresh(seq);
    else if (isReconnect) this.#events.catchUp(this.seq, seq);
    this.#events.seen = mark;
    this.#link.token = token;
    this.#adoptView({ state, seq, seat });
    Object.assign(this, { online: true, stale: false });
    // A server that welcomes us but cannot store what we resend is still failing.
    if (this.#requests.areAllHeld) this.#failures = 0;
    this.#requests.resume((frame) => this.#socket?.send(frame));
  }

  /** @param {Snapshot} view */
  #adoptView({ state, seq, seat }) {
    // With no prototype, an id such as "constructor" finds only a character of that id.
    state.characters = Object.assign(Object.create(null), state.characters);
    state.seats = Object.assign(Object.create(null), state.seats);
    Object.assign(this, { state, seq, seat });
    if (this.#storage && seat.id) {
      const { server, room } = this.#link;
      this.#requests.storeIn(this.#storage, `${server} outbox ${room} ${seat.id}`);
    }
  }

  /** @param {Json} patch */
  #patch({ seq, ops, events }) {
    if (seq !== this.seq + 1) return this.#onConnectionLost(1006);
    for (const op of ops) this.state = withOpApplied(this.state, op.path.split("/").slice(1), op);
    this.seq = seq;
    this.#events.add(seq, events);
  }

  /** @param {any} frame */
  #settleRequest(frame) {
    if (this.#requests.take(frame)) this.#failures = 0;
    else if (frame.type === "error" && !frame.id) this.#farewell = new TablewireError(frame);
  }

  /** @param {number} code */
  #onConnectionLost(code) {
    const message = `Cannot reach a Tablewire server at ${this.#link.server}.`;
    const why = this.#farewell ?? new TablewireError({ code: "disconnected", message });
    this.#closeSocket();
    this.#failures += 1;
    if (
      (code >= 4500 && code < 5000) ||
      (!this.state && this.#failures >= FIRST_CONNECTION_TRIES)
    ) {
      return this.#end(why);
    }
    const pause = Math.min(RETRY_MS.first * 2 ** (this.#failures - 1), RETRY_MS.longest);
    const rateLimitPause = why.code === "rate_limited" ? RETRY_MS.rateLimited : 0;
    this.#timer = setTimeout(
      () => this.#open(),
      rateLimitPause + pause * (0.5 + Math.random() / 2),
    );
    this.#emit("change", this.state);
  }

  #closeSocket() {
    clearTimeout(this.#timer);
    if (this.#socket) {
      Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    }
    this.#socket = this.#farewell = null;
    this.#requests.pause();
    this.online = this.holdsLease = false;
  }

  /** @param {Error} why */
  #end(why) {
    if (this.closed) return;
    this.closed = why;
    this.#stopListening.abort();
    this.#closeSocket();
    this.#requests.end(why);
    this.#emit("change", this.state);
  }

  /**
   * @param {keyof Notices} kind
   * @param {unknown} value
   */
  #emit(kind, value) {
    for (const listener of [...this.#listeners[kind]]) {
      try {
        listener(value);
      } catch (error) {
        console.error("A Tablewire listener failed:", error);
      }
    }
  }
}
