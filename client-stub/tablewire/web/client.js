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

const FRAME_BYTES = 65536;
const ROSTER = { mostBytes: 5 * 1024 * 1024, chunkBytes: 48000, tries: 3 };
/** @type {WeakMap<Blob, string>} Each file's name on the server, so that it goes up only once. */
const uploads = new WeakMap();
const ID = /^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$/;
/** @type {Record<string, string>} */
const WEB_SCHEMES = { "http:": "http:", "https:": "https:", "ws:": "http:", "wss:": "https:" };
const RETRY_MS = { first: 100, longest: 5000, rateLimited: 1000 };
// Until the first welcome, a wrong address is likelier than a passing fault.
const FIRST_CONNECTION_TRIES = 3;
const OUTBOX_MS = {
  // A kept action that has waited for this long may no longer be wanted.
  old: 10 * 60_000,
  // One that another tab has just sent is left to that tab.
  otherTab: 3000,
  // A refusal is kept this long for the tab that asked, which may be asleep.
  refusal: 24 * 3600_000,
};
const CANCELLED = { code: "cancelled", message: "It was cancelled before it was sent." };
const NOT_RESENT = { code: "disconnected", message: "The connection was lost before an answer." };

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

/** Make a secret or an id. Unlike `randomUUID`, this works on plain-http pages. */
export function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {string} link
 * @returns {{server: string, room: string, token: string}}
 */
export function parseLink(link) {
  const message = "The link must look like https://…/#room=…&token=…; copy all of it.";
  const badLink = new TablewireError({ code: "bad_link", message });
  let url;
  try {
    url = new URL(link.trim());
  } catch {
    throw badLink;
  }
  const fields = new URLSearchParams(url.hash.slice(1));
  const [scheme, room, token] = [
    WEB_SCHEMES[url.protocol],
    fields.get("room"),
    fields.get("token"),
  ];
  if (!scheme || !room || !token) throw badLink;
  Object.assign(url, { protocol: scheme, search: "", hash: "" });
  return { server: url.href.replace(/\/+$/, ""), room, token };
}

/** @param {{server: string, room: string, token: string}} parts */
export function formatLink({ server, room, token }) {
  return `${server}/#${new URLSearchParams({ room, token })}`;
}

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
  /** @type {Recovered[]} What became of the kept actions of other tabs and earlier visits. */
  recovered = [];

  #link;
  #hello;
  #Socket;
  #heartbeatMs;
  #storage;
  #keepsActions;
  #tab = randomKey();
  /** @type {StoredOutbox | null} Opened once the seat is known. */
  #stored = null;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Request[]} */
  #unanswered = [];
  /** @type {Record<keyof Notices, Set<Function>>} */
  #listeners = { change: new Set(), event: new Set(), historyReplaced: new Set() };
  /** @type {{seq: number, at: string} | undefined} The latest entry that we know of. */
  #seen;
  #historyReplacements = 0;
  /** Keeps events in order: new ones wait until those missed while offline are delivered. */
  #delivery = Promise.resolve();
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
    const onStorage = ({ key }) => this.#stored?.owns(key) && this.#followStored();
    globalThis.addEventListener?.("storage", onStorage, { signal });
    globalThis.addEventListener?.("pagehide", () => this.#onPageHide(), { signal });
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
    return this.#unanswered
      .filter(({ message }) => message.type === "action" && !message.preview)
      .map(({ message: { id, action, args }, since, sentBy, held = null }) => {
        return { id, action, args, since, sent: Boolean(sentBy), held };
      });
  }

  /** Whether closing the page now would lose an action that has had no answer. */
  get wouldLoseActions() {
    return this.outbox.some(({ id }) => !this.#stored?.read(id));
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
    const kept = keep && resend && Boolean(this.#stored);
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
    this.#readStored();
    const request = this.#requestWith(id);
    const possible = request?.message.type === "action" && !request.sentBy;
    if (request && possible) this.#settle(request, CANCELLED);
    this.#flush();
    this.#emit("change", this.state);
    return possible;
  }

  /**
   * Let a held action go.
   * @param {string} id
   */
  release(id) {
    this.#readStored();
    const request = this.#requestWith(id);
    if (request?.held) this.#update(request, { held: null, approvedAt: Date.now() });
    this.#flush();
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
  async importRoster(file, { id = randomKey(), ...options } = {}) {
    if (file.size > ROSTER.mostBytes) {
      const message = "The file is over 5 MiB, the most for a roster.";
      throw new TablewireError({ code: "limit", message });
    }
    const upload = uploads.get(file) ?? randomKey();
    uploads.set(file, upload);
    for (let tries = 0; ; tries++) {
      try {
        const ack = await this.#request({ ...options, type: "import_roster", upload }, id);
        return { ...ack.result, seq: ack.seq };
      } catch (error) {
        const isMissing = error instanceof TablewireError && error.code === "stale";
        if (!isMissing || tries === ROSTER.tries) throw error;
      }
      await this.#upload(upload, new Uint8Array(await file.arrayBuffer()));
    }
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
   * A chunk is refused if the server has lost those before it, which the next import shows.
   * @param {string} upload
   * @param {Uint8Array} bytes
   */
  async #upload(upload, bytes) {
    const chunks = [];
    for (let offset = 0; offset < (bytes.length || 1); offset += ROSTER.chunkBytes) {
      const part = bytes.subarray(offset, offset + ROSTER.chunkBytes);
      const data = btoa(Array.from(part, (byte) => String.fromCharCode(byte)).join(""));
      chunks.push(this.#request({ type: "upload", upload, size: bytes.length, offset, data }));
    }
    await Promise.allSettled(chunks);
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
      const message = { ...fields, id };
      const frame = JSON.stringify(message, refuseBadValues);
      if (this.closed) throw this.closed;
      // The server cannot answer a bad id or an oversized frame, so it would be resent for ever.
      if (typeof id !== "string" || !ID.test(id)) {
        throw new TablewireError({ code: "bad_message", message: `id must match ${ID}` });
      }
      if (new TextEncoder().encode(frame).length > FRAME_BYTES) {
        throw new TablewireError({ code: "limit", message: "The request is over 64 KiB." });
      }
      /** @type {Request} */
      const request = { message, frame, resolve, reject, since: Date.now(), ...handling };
      this.#unanswered.push(request);
      if (this.online && !request.held) this.#send(request);
      else this.#update(request, {});
      this.#emit("change", this.state);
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
    this.#socket?.send(request.frame);
  }

  /** Send, in order, whatever is free to go and has not gone on this socket. */
  #flush() {
    if (!this.online) return;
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
    this.#socket?.send(JSON.stringify({ type: "action", id: request.message.id, action: "" }));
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

  #followStored() {
    this.#readStored();
    this.#flush();
    this.#emit("change", this.state);
  }

  /** Spare the next visit its wait for this tab. */
  #onPageHide() {
    this.#readStored();
    for (const request of this.#unanswered) {
      if (request.sentBy === this.#tab) this.#update(request, { sentAt: 0 });
    }
  }

  /** Take in what other tabs, and earlier visits, have done to the stored outbox. */
  #readStored() {
    if (!this.#stored || this.closed) return;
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
    const hello = { ...this.#hello, token, seen: this.#seen };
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
      if (this.#stored && this.#unanswered.length) this.#followStored();
    }
  }

  /** A socket can die in a sleeping phone with no close event. */
  #onVisibilityChange() {
    const stale = Date.now() - this.#lastFrameAt > 2 * this.#heartbeatMs;
    const mayBeDead = !this.online || stale || this.#unanswered.length > 0;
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
    if (isReconnect && (history_replaced || seq < this.seq)) this.#deliverNewHistory(seq);
    else if (isReconnect) this.#deliverMissedEvents(seq);
    this.#seen = mark;
    this.#link.token = token;
    this.#adoptView({ state, seq, seat });
    Object.assign(this, { online: true, stale: false });
    // A server that welcomes us but cannot store what we resend is still failing.
    if (this.#unanswered.every(({ held }) => held)) this.#failures = 0;
    this.#flush();
  }

  /** @param {Snapshot} view */
  #adoptView({ state, seq, seat }) {
    // With no prototype, an id such as "constructor" finds only a character of that id.
    state.characters = Object.assign(Object.create(null), state.characters);
    state.seats = Object.assign(Object.create(null), state.seats);
    Object.assign(this, { state, seq, seat });
    if (this.#storage && seat.id) {
      const { server, room } = this.#link;
      this.#stored ??= new StoredOutbox(this.#storage, `${server} outbox ${room} ${seat.id}`);
      this.#readStored();
    }
  }

  /** @param {number} latest */
  #deliverMissedEvents(latest) {
    // The server vouches only for `seen`: the histories may have parted after that entry.
    const after = this.#seen?.seq ?? this.seq;
    if (after < latest) this.#deliverFromHistory(() => this.#eventsBetween(after, latest + 1));
  }

  /** @param {number} latest */
  #deliverNewHistory(latest) {
    this.#historyReplacements += 1;
    this.#delivery = this.#delivery.then(() => this.#emit("historyReplaced", this.state));
    // The new history's seqs do not match the old one's, so what was missed is found by its time.
    const time = this.#seen?.at;
    if (time) this.#deliverFromHistory(() => this.#eventsLaterThan(time, latest + 1));
  }

  /** @param {() => Promise<TableEvent[]>} read Its result is void if the history is replaced. */
  #deliverFromHistory(read) {
    if (!this.#listeners.event.size) return;
    const replacements = this.#historyReplacements;
    this.#deliver(async () => {
      const events = await read();
      return replacements === this.#historyReplacements ? events : [];
    });
  }

  /** @param {Json} patch */
  #patch({ seq, ops, events }) {
    if (seq !== this.seq + 1) return this.#onConnectionLost(1006);
    for (const op of ops) this.state = withOpApplied(this.state, op.path.split("/").slice(1), op);
    this.seq = seq;
    if (!events.length) return;
    if (this.#seen) this.#seen = { seq, at: events[0].at };
    this.#deliver(() => events);
  }

  /** @param {any} frame */
  #settleRequest(frame) {
    const request = this.#requestWith(frame.id);
    if (!request) {
      if (frame.type === "error" && !frame.id) this.#farewell = new TablewireError(frame);
      return;
    }
    this.#failures = 0;
    const wasProbe = request.onSocket === "probe";
    if (wasProbe) this.#onProbeAnswered(request, frame.code === "id_reused");
    else this.#settle(request, frame);
    if (wasProbe) this.#flush();
  }

  /** @param {() => TableEvent[] | Promise<TableEvent[]>} fetch */
  #deliver(fetch) {
    this.#delivery = this.#delivery.then(fetch).then(
      (events) => {
        for (const event of events) this.#emit("event", event);
      },
      (error) => this.#end(error),
    );
  }

  /**
   * @param {number} after
   * @param {number} before
   * @returns {Promise<TableEvent[]>}
   */
  async #eventsBetween(after, before) {
    const { events, more } = await this.history({ after, before, limit: 500 });
    if (!more) return events;
    return events.concat(await this.#eventsBetween(events[events.length - 1].seq, before));
  }

  /**
   * @param {string} time
   * @param {number} before
   * @returns {Promise<TableEvent[]>}
   */
  async #eventsLaterThan(time, before) {
    const { events, more } = await this.history({ before, limit: 500 });
    const later = events.filter(({ at }) => Date.parse(at) > Date.parse(time));
    if (!more || later.length < events.length) return later;
    return (await this.#eventsLaterThan(time, events[0].seq)).concat(later);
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
    for (const request of this.#unanswered) request.onSocket = undefined;
    for (const request of this.#unanswered.filter(({ once }) => once)) {
      this.#settle(request, NOT_RESENT);
    }
    this.online = this.holdsLease = false;
  }

  /** @param {Error} why */
  #end(why) {
    if (this.closed) return;
    this.closed = why;
    this.#stopListening.abort();
    this.#closeSocket();
    for (const { reject } of this.#unanswered.splice(0)) reject(why);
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

/**
 * One seat's unanswered actions in a Web Storage, which its tabs share. Each action has a key of its
 * own, so that no tab overwrites another's. The storage may be full or switched off at any moment.
 *
 * @typedef {Pick<Request, "since" | "approvedAt" | "sentAt" | "sentBy" | "held">} Progress
 * @typedef {{message: Json, order: number, progress?: Progress, refusal?: Json, at?: number}} Entry
 */
class StoredOutbox {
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
      if (at && Date.now() - at > OUTBOX_MS.refusal) this.remove(message.id);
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

/** @type {(frame: Json) => Ack} */
const ackOf = ({ seq, result, duplicate = false }) => ({ seq, result, duplicate });

/**
 * Give a copy of `value` with one patch step applied. The server replaces lists whole.
 * @param {any} value
 * @param {string[]} path
 * @param {Json} op
 */
function withOpApplied(value, [step, ...deeper], op) {
  const key = step.replaceAll("~1", "/").replaceAll("~0", "~");
  const copy = Object.assign(Object.create(Object.getPrototypeOf(value)), value);
  if (deeper.length) copy[key] = withOpApplied(value[key], deeper, op);
  else if (op.op === "remove") delete copy[key];
  else copy[key] = op.value;
  return copy;
}

const LONE_SURROGATE = /\p{Surrogate}/gu;

/** @type {(key: string, value: unknown) => unknown} */
const wellFormed = (_, value) =>
  typeof value === "string" ? value.replace(LONE_SURROGATE, "\uFFFD") : value;

/**
 * JSON would turn NaN into null, which means "left out". The server cannot read a lone surrogate.
 * @type {(key: string, value: unknown) => unknown}
 */
const refuseBadValues = (key, value) => {
  const broken = wellFormed(key, key) !== key || !Object.is(wellFormed(key, value), value);
  if (broken || (typeof value === "number" && !Number.isFinite(value))) {
    const message = `${wellFormed(key, key)} cannot be written as JSON.`;
    throw new TablewireError({ code: "bad_args", message, field: key });
  }
  return value;
};
