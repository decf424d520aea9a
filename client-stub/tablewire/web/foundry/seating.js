/**
 * Players get seats without typing. A request is broadcast and holds no secret; the answer goes to
 * that one user. Foundry's server stamps who sent each.
 *
 * @import { Json } from "../client.js"
 */

import { formatLink, parseLink, randomKey } from "../client.js";
import { actAsWriter } from "../tabletop/writer.js";
import { actorOf } from "./characters.js";
import {
  connected,
  current,
  isForThisWorld,
  isWriter,
  seat as ownSeat,
  writerJob,
} from "./connection.js";
import { savedLink, saveLink } from "./settings.js";
import { ID, warn } from "./text.js";

const CHANNEL = `module.${ID}`;

/** @type {Map<string, string | undefined>} Users waiting for the writer, and any seat of theirs. */
const waiting = new Map();
/** @type {Set<string>} A tab may ask twice before it is answered; that must not reset its seat. */
const handledRequests = new Set();
/** @type {Set<string | undefined>} Replaced seats, whose characters move to the new ones. */
const formerSeats = new Set();
let request = randomKey();
let wasWriter = false;

export function startSeating() {
  game.socket.on(CHANNEL, onMessage);
  Hooks.on("tablewire.change", () => {
    if (isWriter() && !wasWriter) {
      handledRequests.clear();
      game.socket.emit(CHANNEL, { type: "roll call" });
      assignOwners();
    }
    wasWriter = isWriter();
  });
  Hooks.on("tablewire.refused", reportSeat);
  Hooks.on("tablewire.event", ({ kind }) => void (kind === "character_added" && assignOwners()));
  Hooks.on("updateActor", (_, changed) => {
    // The ownership dialog of v13 replaces the whole field, under the key "==ownership".
    if (Object.keys(changed).some((key) => key.endsWith("ownership"))) assignOwners();
  });
}

/** Connect if this browser has a link, and tell the writer either way. */
export async function takeSeat() {
  await ownSeat.resume();
  reportSeat();
}

export function reportSeat() {
  if (current) game.socket.emit(CHANNEL, { type: "seated", seat: current.table.seat.id });
  else if (!savedLink()) game.socket.emit(CHANNEL, { type: "seat wanted", request });
}

/** @type {(message: Json, sender: string) => Promise<unknown>} */
async function onMessage(message, sender) {
  const user = game.users.get(sender);
  if (!user || !message) return;
  if (message.type === "roll call" && user.isGM) return takeSeat();
  if (message.type === "your seat" && user.isGM && message.user === game.user.id) {
    request = randomKey();
    if (isForThisWorld(message.link)) await saveLink(message.link);
    return ownSeat.resume();
  }
  if (!isWriter()) return;
  if (message.type === "seated" && !waiting.has(sender)) waiting.set(sender, String(message.seat));
  if (message.type === "seat wanted" && !handledRequests.has(sender + message.request)) {
    handledRequests.add(sender + message.request);
    waiting.set(sender, undefined);
  }
  return seatWaitingUsers();
}

const seatWaitingUsers = writerJob(async () => {
  for (const [userId, seat] of waiting) {
    waiting.delete(userId);
    const user = game.users.get(userId);
    if (user && seat) await acceptReportedSeat(user, seat);
    else if (user) await giveSeat(user).catch(warn);
  }
  await assignOwners();
});

/**
 * A player who pasted a link says which seat is theirs. That decides only who is given their
 * characters: the module never resets a seat that it did not make.
 * @type {(user: User.Stored, seat: string) => Promise<void>}
 */
async function acceptReportedSeat(user, seat) {
  const known = Object.values(game.settings.get(ID, "seats")).some((entry) => entry.seat === seat);
  if (!known && !user.isGM && connected().table.state.seats[seat]?.role === "player") {
    await recordSeat(user, seat, false);
  }
}

/** @type {(user: User.Stored, seat: string, made: boolean) => Promise<unknown>} */
function recordSeat(user, seat, made) {
  const seats = game.settings.get(ID, "seats");
  formerSeats.add(seats[user.id]?.seat);
  return game.settings.set(ID, "seats", { ...seats, [user.id]: { seat, made } });
}

/** @param {User.Stored} user */
async function giveSeat(user) {
  const { table } = connected();
  /** @param {string} link */
  const send = (link) =>
    game.socket.emit(
      CHANNEL,
      { type: "your seat", user: user.id, link },
      { recipients: [user.id] },
    );
  // This is the writer's own user in another browser: a reset would unseat the writer.
  if (user.id === game.user.id) return void send(table.link);
  const [role, old] = [user.isGM ? "gm" : "player", game.settings.get(ID, "seats")[user.id]];
  const reusable = old?.made && table.state.seats[old.seat]?.role === role;
  const { result } = reusable
    ? await table.act("reset_seat", { seat: old.seat }, { keep: false })
    : await table.act("add_seat", { name: user.name, role }, { keep: false });
  await recordSeat(user, result.seat, true);
  // An ack that was resent has no token.
  if (!result.token) return void waiting.set(user.id, undefined);
  send(formatLink({ ...parseLink(table.link), token: result.token }));
}

/**
 * The seats of the players who own an actor. A player whose assigned character it is comes first.
 * @param {Actor.Implementation} actor
 * @returns {string[]}
 */
export function seatsOwning(actor) {
  const seats = game.settings.get(ID, "seats");
  return game.users
    .filter((user) => !user.isGM && actor.testUserPermission(user, "OWNER"))
    .sort((a, b) => Number(b.character === actor) - Number(a.character === actor))
    .map((user) => seats[user.id]?.seat)
    .filter((seat) => seat in connected().table.state.seats);
}

const assignOwners = writerJob(async () => {
  const { table } = connected();
  const ours = Object.values(game.settings.get(ID, "seats")).map(({ seat }) => seat);
  for (const [target, who] of Object.entries(table.state.characters)) {
    const actor = actorOf(who);
    // A character that the GM gave to a seat from outside Foundry stays there.
    if (!actor || (who.owner && !ours.includes(who.owner) && !formerSeats.has(who.owner))) continue;
    const owners = seatsOwning(actor);
    const owner = owners.find((seat) => seat === who.owner) ?? owners[0] ?? null;
    if (owner !== who.owner) await actAsWriter(table, "edit_character", { target, owner });
  }
});
