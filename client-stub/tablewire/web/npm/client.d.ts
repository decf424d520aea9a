/** The types of client.js. The server writes games.d.ts, from the games that it has installed. */

import type { Character, EventBase, Game, Games, Json, Prompt, View } from "./games.js";

export type { Character, Game, Json, Prompt, View };

/** The name of an action. Of several games, it is an action that any of them has. */
export type Action<G extends Game = Game> = G extends Game ? keyof Games[G]["actions"] : never;

export type Args<G extends Game, A extends Action<G>> = G extends Game
  ? Games[G]["actions"][A & keyof Games[G]["actions"]]
  : never;

export type Sheet<G extends Game = Game> = Games[G]["sheet"];

/** Test its `kind` to read the `data` of that kind. Any event may have `data.change`. */
export type TableEvent<G extends Game = Game> = EventBase & Games[G]["event"];

/** `args` may be left out where none is required. */
type ArgsAnd<G extends Game, A extends Action<G>, Last extends unknown[]> =
  Record<never, never> extends Args<G, A>
    ? [args?: Args<G, A>, ...Last]
    : [args: Args<G, A>, ...Last];

export interface Options<G extends Game = Game> {
  /** The new player's name, for an invite. */
  name?: string;
  /** Refuse an invite's name if a seat has it already. */
  uniqueName?: boolean;
  /** A saved secret with which an invite reopens the same seat. */
  joinKey?: string;
  /** A lease for a GM's connection to ask for. */
  lease?: string;
  /** Seconds between pings; twice that in silence means reconnecting. */
  heartbeat?: number;
  /** The class to make sockets with. */
  WebSocket?: new (
    url: string,
  ) => unknown;
  /** Where to keep unanswered actions, such as `localStorage`. */
  storage?: OutboxStorage;
  /** Whether `act` keeps an action there, unless told otherwise. */
  keep?: boolean;
  /** An earlier `table.snapshot`, to start from while connecting. */
  snapshot?: Snapshot<G>;
}

interface OutboxStorage {
  readonly length: number;
  key(index: number): string | null;
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
}

export interface ActOptions {
  /** An id of your own makes it safe to ask again from anywhere. */
  id?: string;
  /** Whether to keep it in the `storage`. */
  keep?: boolean;
  /** Whether it waits for `release` or `cancel`. */
  hold?: boolean;
  /** If false, a lost connection rejects it with `disconnected`. It may have landed even so. */
  resend?: boolean;
}

export interface OddsOptions {
  repeat?: number;
  wholeRound?: boolean;
  only?: string[];
}

export interface RecapOptions {
  /** Any seq of a fight. */
  fight?: number;
  since?: Date;
  until?: Date;
  /** Keep to what every player may see. */
  players?: boolean;
}

export interface ImportOptions {
  id?: string;
  templates?: boolean;
  dry_run?: boolean;
  skip_existing?: boolean;
  group?: string;
  visibility?: Character["visibility"];
}

export interface Seat {
  id: string | null;
  name: string | null;
  role: "gm" | "player" | "watcher";
}

export interface Snapshot<G extends Game = Game> {
  seq: number;
  seat: Seat;
  state: View<G>;
}

export interface Ack {
  seq: number;
  result: Json;
  duplicate: boolean;
}

/** An action that has had no answer. */
export interface Waiting {
  id: string;
  action: string;
  args: Json;
  /** When it was asked for, as by `Date.now()`. */
  since: number;
  /** Whether it has left, and so may have landed. */
  sent: boolean;
  held: "old" | "asked" | null;
}

export interface Recovered {
  id: string;
  action: string;
  args: Json;
  ack?: Ack;
  error?: Error;
}

export interface Odds<G extends Game = Game> {
  exact: boolean;
  samples?: number;
  characters: Record<string, Chances<G>>;
}

/** How one character may end up. */
export interface Chances<G extends Game = Game> {
  status: Partial<Record<Character<G>["status"], number>>;
  /** The probability of each value of its bar. */
  value: Record<string, number>;
  /** The game's own averages. */
  expected?: Record<string, number>;
  /** The probability that it still has a choice to make. */
  undecided?: number;
}

/** `end` and `ended_at` are null while it goes on. */
export interface Fight {
  start: number;
  end: number | null;
  started_at: string;
  ended_at: string | null;
  rounds: number;
}

export interface LinkParts {
  server: string;
  room: string;
  token: string;
}

/** `code` is one of the protocol's, or `bad_link`, `cancelled`, `disconnected` or `timeout`. */
export class TablewireError extends Error {
  constructor(error: { code: string; message: string; field?: string; reason?: string });
  code: string;
  field?: string;
  reason?: string;
  /** With `name_required`: where the invite leads. */
  room?: { name: string; system: string };
}

/** Make a secret or an id. */
export function randomKey(): string;
export function parseLink(link: string): LinkParts;
export function formatLink(parts: LinkParts): string;

/** Join a room. Name its game, as in `connect<"id">(link)`, to get that game's types alone. */
export function connect<G extends Game = Game>(
  link: string,
  options?: Options<G>,
): Promise<Table<G>>;

/** One seat at a room, or a watcher. `connect` makes one. */
export class Table<G extends Game = Game> {
  private constructor();

  /** All that this seat may see. A change makes new objects along its path, and alters none. */
  readonly state: View<G>;
  readonly seq: number;
  readonly seat: Seat;
  /** The link for coming back. After an invite, it is the new seat's own. */
  readonly link: string;
  readonly online: boolean;
  readonly holdsLease: boolean;
  readonly presence: { seats: string[]; watchers: number };
  /** Why the table has closed for good. */
  readonly closed: Error | null;
  /** What to save, to open the table at once next time. */
  readonly snapshot: Snapshot<G>;
  /** Whether `state` is still the snapshot's. */
  readonly stale: boolean;
  /** The open prompts of this seat's characters, or for a GM of all. */
  readonly prompts: { character: string; prompt: Prompt<G> }[];
  /** The actions that have had no answer yet, oldest first. */
  readonly unsent: { action: string; args: Json }[];
  readonly outbox: Waiting[];
  /** What became of the kept actions of other tabs and earlier visits. */
  readonly recovered: Recovered[];
  readonly wouldLoseActions: boolean;

  /** Send an action and wait for its ack, through any reconnects. `state` shows it by then. */
  act<A extends Action<G>>(action: A, ...rest: ArgsAnd<G, A, [options?: ActOptions]>): Promise<Ack>;
  /** Take back an action of the `outbox`. False means that it has left already. */
  cancel(id: string): boolean;
  /** Let a held action go. */
  release(id: string): void;
  /** What would happen; nothing does. */
  preview<A extends Action<G>>(
    action: A,
    ...rest: ArgsAnd<G, A, []>
  ): Promise<{ ops: Json[]; events: TableEvent<G>[] }>;
  /** How likely each outcome is; nothing happens. */
  odds<A extends Action<G>>(
    action: A,
    ...rest: ArgsAnd<G, A, [options?: OddsOptions]>
  ): Promise<Odds<G>>;

  /** Events, oldest first. */
  history(bounds?: {
    after?: number;
    before?: number;
    limit?: number;
  }): Promise<{ events: TableEvent<G>[]; more: boolean }>;
  /** For a GM, a logged action with its args as amended. */
  pastAction(seq: number): Promise<{ seq: number; at: string; action: string; args: Json }>;
  /** `state` as it was after that seq, with the secrecy that held then. */
  viewAt(seq: number): Promise<View<G>>;
  fights(): Promise<Fight[]>;
  /** The story of a fight, of a stretch of time, or else of the latest fight. */
  recap(options?: RecapOptions & { format?: "json" }): Promise<Json>;
  recap(options: RecapOptions & { format: "markdown" | "csv" }): Promise<string>;

  /** For a GM, add all that a roster lists, or nothing. */
  importRoster(file: Blob, options?: ImportOptions): Promise<Json>;
  exportRoster(options?: {
    templates?: boolean;
    format?: "csv" | "tsv" | "xlsx";
  }): Promise<{ file: Blob; count: number; notices: string[] }>;
  /** For a GM, the text as a QR code: rows of 0 and 1. */
  qrCode(text: string): Promise<string[]>;

  /** Each event once and in order, across reconnects. The result stops listening. */
  on(kind: "event", listener: (event: TableEvent<G>) => unknown): () => void;
  /** `historyReplaced` says that the host has restored an earlier copy of the room. */
  on(kind: "change" | "historyReplaced", listener: (state: View<G>) => unknown): () => void;
  /** The predicate's first truthy value. It is tried now, and at each change. */
  waitFor<T>(
    predicate: (state: View<G>) => T,
    seconds?: number,
  ): Promise<Exclude<T, false | null | undefined>>;
  /** Go on with this seat's new token, as soon as `reset_seat` gives one. */
  useToken(token: string): void;
  /** Leave the room. Whatever is still waiting rejects. */
  close(): void;
}
