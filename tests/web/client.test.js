// Run by test_modules.py, which gives it a real server.

import assert from "node:assert/strict";
import { once } from "node:events";
import { afterEach, test } from "node:test";
import { WebSocket } from "ws";

const { server, hostKey } = JSON.parse(process.argv[2]);
const source = await (await fetch(`${server}/client.js`)).text();
// Without a name, each line of a stack trace would hold the whole source.
const named = `${source}//# sourceURL=client.js`;
const client = await import(`data:text/javascript,${encodeURIComponent(named)}`);

const tables = [];
afterEach(() => {
  for (const table of tables.splice(0)) table.close();
});

async function newRoom() {
  const lobby = new WebSocket(`ws${server.slice(4)}/lobby`);
  await once(lobby, "open");
  const request = { type: "create_room", id: "1", host_key: hostKey, system: "soc", name: "Node" };
  lobby.send(JSON.stringify(request));
  const { result } = JSON.parse((await once(lobby, "message"))[0]);
  lobby.close();
  const link = (kind) =>
    client.formatLink({ server, room: result.room, token: result[`${kind}_token`] });
  return { gm: link("gm"), invite: link("invite"), watch: link("watch") };
}

/** Joins through a socket class that can be cut, or made to lose what it receives. */
async function join(link, options = {}) {
  const wire = { deaf: false, mute: false, socket: null, opened: 0 };
  class Faulty extends WebSocket {
    constructor(address) {
      super(address);
      Object.assign(wire, { socket: this, opened: wire.opened + 1 });
    }
    send(frame) {
      if (!wire.mute) super.send(frame);
    }
    emit(name, ...args) {
      return name === "message" && wire.deaf ? false : super.emit(name, ...args);
    }
  }
  const table = await client.connect(link, { WebSocket: Faulty, ...options });
  tables.push(table);
  wire.mend = () => {
    wire.deaf = wire.mute = false;
    wire.socket.terminate();
  };
  return [table, wire];
}

test("patches leave the same state as a fresh welcome, and alter no old one", async () => {
  const room = await newRoom();
  const [gm] = await join(room.gm);
  assert.equal(gm.state.characters.constructor, undefined);
  const skills = { "a/b~c": 1 };
  await gm.act("add_character", { name: "Odd", id: "constructor", sheet: { skills } });
  await gm.act("add_character", { name: "Ada", id: "ada" });
  const [before, copy] = [gm.state, JSON.stringify(gm.state)];
  for (const text of ['{"a/b~c": 2}', '{"__proto__": 1, "-": 2}', '{"__proto__": 3}']) {
    await gm.act("edit_character", { target: "constructor", sheet: { skills: JSON.parse(text) } });
  }
  assert.equal(gm.state.characters.ada, before.characters.ada);
  await gm.act("remove_character", { target: "ada" });
  assert.deepEqual(gm.state, (await join(room.gm))[0].state);
  assert.equal(JSON.stringify(before), copy);
});

test("refusals have a code, a field and a reason, and what cannot be answered is not sent", async () => {
  const [gm] = await join((await newRoom()).gm);
  await gm.act("add_character", { name: "Ada", id: "ada" });
  const hit = (amount) => gm.act("damage", { targets: ["ada"], amount });
  await assert.rejects(hit("3"), { name: "TablewireError", code: "bad_args", field: "amount" });
  await assert.rejects(gm.act("eat", { actor: "ada" }), { code: "rule", reason: "needs_no_food" });
  await assert.rejects(gm.act("end_round", { round: Number.NaN }), { code: "bad_args" });
  await assert.rejects(gm.act("add_character", { name: "\ud83d" }), { code: "bad_args" });
  await assert.rejects(gm.act("add_character", { name: "é".repeat(40000) }), { code: "limit" });
  await assert.rejects(gm.act("end_round", {}, { id: "no spaces" }), { code: "bad_message" });
  assert.equal((await gm.act("add_character", { name: "👩‍🚀" })).seq, 2);
});

test("a question about an action is not in the outbox", async () => {
  const [gm] = await join((await newRoom()).gm);
  const questions = [gm.odds("end_round"), gm.preview("end_round")];
  assert.deepEqual([gm.outbox, gm.unsent, gm.wouldLoseActions], [[], [], false]);
  await Promise.all(questions);
});

test("an action that is not to be resent is given up with its connection", async () => {
  const [gm, wire] = await join((await newRoom()).gm);
  wire.mute = true;
  const lost = gm.act("end_round", {}, { resend: false });
  wire.mend();
  await assert.rejects(lost, { code: "disconnected" });
  await assert.rejects(gm.act("end_round", {}, { resend: false }), { code: "disconnected" });
  assert.equal((await gm.act("start_combat")).seq, 1);
});

test("an action whose ack was lost lands once, and no event is missed or repeated", async () => {
  const room = await newRoom();
  const [[gm], [phone, wire]] = [await join(room.gm), await join(room.gm)];
  const heard = [];
  phone.on("event", ({ seq }) => heard.push(seq));
  wire.deaf = true;
  const acks = [1, 2].map(() => phone.act("add_character", { name: "Rat", count: 250 }));
  await gm.waitFor(() => gm.seq === 2);
  await gm.act("end_round");
  assert.equal(phone.unsent.length, 2);
  wire.mend();
  assert.deepEqual(
    (await Promise.all(acks)).map(({ duplicate }) => duplicate),
    [true, true],
  );
  await phone.act("end_round");
  await new Promise((done) =>
    heard.includes(4) ? done() : phone.on("event", ({ seq }) => seq === 4 && done()),
  );
  assert.deepEqual(heard, [...Array(250).fill(1), ...Array(250).fill(2), 3, 4]);
});

test("silence is noticed, and a burst past the rate limit all lands in order", async () => {
  const [gm, wire] = await join((await newRoom()).gm, { heartbeat: 0.25 });
  wire.deaf = true;
  await gm.waitFor(() => !gm.online);
  wire.deaf = false;
  const rounds = Array.from({ length: 240 }, (_, index) => index + 1);
  const acks = await Promise.all(rounds.map((round) => gm.act("end_round", { round })));
  assert.deepEqual(
    acks.map(({ seq }) => seq),
    rounds,
  );
});

test("an invite gives one seat, with its own link, presence and prompts", async () => {
  const room = await newRoom();
  await assert.rejects(join(room.invite), { code: "name_required" });
  const [[ann], [again]] = await Promise.all(
    [1, 2].map(() => join(room.invite, { name: "Ann", joinKey: "k" })),
  );
  const [[tab], [watcher]] = [await join(ann.link), await join(room.watch)];
  assert.deepEqual([again.seat, tab.seat], [ann.seat, ann.seat]);
  await ann.waitFor(() => ann.presence.watchers === 1);
  const [actor] = (await ann.act("add_character", { name: "Ada" })).result.ids;
  const rest = { actor, rolls: [1, 2, 3] };
  assert.match((await ann.preview("short_rest", rest)).events[0].text, /short rest/);
  await ann.act("short_rest", rest);
  await watcher.waitFor(() => watcher.seq === ann.seq);
  assert.deepEqual([ann.prompts.map(({ character }) => character), watcher.prompts], [[actor], []]);
});

test("a lease passes on", async () => {
  const room = await newRoom();
  const [[first], [second]] = [
    await join(room.gm, { lease: "w" }),
    await join(room.gm, { lease: "w" }),
  ];
  await first.waitFor(() => first.holdsLease);
  assert.equal(second.holdsLease, false);
  first.close();
  await second.waitFor(() => second.holdsLease);
  assert.equal(first.holdsLease, false);
});

test("a final close ends the table and all that waits", async () => {
  const room = await newRoom();
  const [[gm], [watcher, wire]] = [await join(room.gm), await join(room.watch)];
  const waiting = assert.rejects(
    watcher.waitFor(() => false),
    { code: "revoked" },
  );
  await gm.act("reset_links");
  await waiting;
  await assert.rejects(watcher.history(), { code: "revoked" });
  await assert.rejects(join(room.watch), { code: "unauthorized" });
  await assert.rejects(join("example.org/#room=r"), { code: "bad_link" });
  await assert.rejects(
    gm.waitFor(() => false, 0.01),
    { code: "timeout" },
  );
  assert.equal(wire.opened, 1);
});

test("a link keeps its path prefix, and loses its query and default port", () => {
  for (const [address, server] of [
    [" HTTPS://Table.Example.org:443/games//?from=chat", "https://table.example.org/games"],
    ["wss://example.org", "https://example.org"],
    ["ws://[::1]:8722/", "http://[::1]:8722"],
  ]) {
    const parts = client.parseLink(`${address}#room=r&token=a%2Bb\n`);
    assert.deepEqual(parts, { server, room: "r", token: "a+b" });
  }
  for (const address of ["", "ftp://example.org/", "http://example.org:99999/", "http://"]) {
    assert.throws(() => client.parseLink(`${address}#room=r&token=t`), { code: "bad_link" });
  }
});

class MemoryStorage extends Map {
  get length() {
    return this.size;
  }
  key = (index) => [...this.keys()].toReversed()[index];
  getItem = (key) => this.get(key) ?? null;
  setItem = (key, value) => this.set(key, value);
  removeItem = (key) => this.delete(key);
}

/** A room with Ada, its GM, and a way to open more tabs of one browser. */
async function browserAtTable() {
  const room = await newRoom();
  const [gm] = await join(room.gm);
  await gm.act("add_character", { name: "Ada", id: "ada", sheet: { max_health: 50 } });
  const storage = new MemoryStorage();
  const openTab = (options) => join(room.gm, { storage, heartbeat: 0.5, ...options });
  const health = async () => {
    await gm.history();
    return gm.state.characters.ada.bar.value;
  };
  return { gm, storage, openTab, health };
}

async function goOffline(table, wire) {
  wire.mute = true;
  wire.socket.terminate();
  await table.waitFor(() => !table.online);
}

const hit = (table, amount, options) => table.act("damage", { targets: ["ada"], amount }, options);
const emptied = (table) => table.waitFor(() => !table.outbox.length);
const ignore = () => {};

function passMinutes(context, minutes) {
  const { now } = Date;
  context.mock.method(Date, "now", () => now() + minutes * 60_000);
}

test("kept actions go once and in order after the page closes, though two tabs find them", async () => {
  const { gm, storage, openTab, health } = await browserAtTable();
  const [closed, wire] = await openTab();
  await goOffline(closed, wire);
  for (const amount of [1, 2, 3, 4]) hit(closed, amount).catch(ignore);
  assert.equal(closed.wouldLoseActions, false);
  hit(closed, 20, { keep: false }).catch(ignore);
  assert.equal(closed.wouldLoseActions, true);
  closed.close();
  const tabs = (await Promise.all([openTab(), openTab()])).map(([table]) => table);
  await gm.waitFor(() => gm.seq === 5);
  for (const tab of tabs) await tab.waitFor(() => !tab.unsent.length);
  assert.equal(await health(), 40);
  const landed = tabs
    .flatMap((tab) => tab.recovered)
    .map(({ args, ack }) => [args.amount, ack.seq]);
  assert.deepEqual(
    landed,
    [1, 2, 3, 4].map((amount) => [amount, amount + 1]),
  );
  assert.equal(storage.size, 0);
});

test("an action can be cancelled until it leaves, from any tab", async () => {
  const { storage, openTab, health } = await browserAtTable();
  const [tab, wire] = await openTab();
  await goOffline(tab, wire);
  const cancelled = [1, 2].map((amount) => assert.rejects(hit(tab, amount), { code: "cancelled" }));
  const [first, second] = tab.outbox;
  assert.equal(tab.cancel(first.id), true);
  const [other] = await openTab({ snapshot: tab.snapshot });
  assert.deepEqual([other.stale, other.online, other.cancel(second.id)], [true, false, true]);
  wire.mend();
  await Promise.all(cancelled);
  await tab.waitFor(() => tab.online);
  const landing = hit(tab, 4);
  assert.equal(tab.cancel(tab.outbox[0].id), false);
  await landing;
  assert.deepEqual([await health(), storage.size], [46, 0]);
});

test("what another tab got refused is not tried again, and what it landed is answered", async () => {
  const { gm, openTab } = await browserAtTable();
  const [asleep, wire] = await openTab();
  await goOffline(asleep, wire);
  const early = asleep.act("damage", { targets: ["rat"], amount: 1 });
  const [refused, landing] = [assert.rejects(early, { code: "unknown_character" }), hit(asleep, 3)];
  const [awake] = await openTab();
  await emptied(awake);
  assert.equal(awake.recovered[0].error.code, "unknown_character");
  await gm.act("add_character", { name: "Rat", id: "rat" });
  wire.mend();
  await refused;
  assert.deepEqual([(await landing).duplicate, asleep.seq], [true, 3]);
});

test("after 10 minutes an action waits to be released, and so do those behind it", async (context) => {
  const { openTab, health } = await browserAtTable();
  const [tab, wire] = await openTab();
  await goOffline(tab, wire);
  const old = hit(tab, 3);
  passMinutes(context, 11);
  const behind = tab.act("heal", { targets: ["ada"], amount: 2 });
  wire.mend();
  await tab.waitFor(() => tab.outbox[0].held === "old");
  await tab.act("end_round");
  assert.equal(await health(), 50);
  tab.release(tab.outbox[0].id);
  await Promise.all([old, behind]);
  assert.equal(await health(), 49);
});

test("an old action that had left is held only if it never landed", async (context) => {
  const { gm, openTab, health } = await browserAtTable();
  const [tab, wire] = await openTab({ heartbeat: 60 });
  wire.deaf = true;
  hit(tab, 3).catch(ignore);
  await gm.waitFor(() => gm.seq === 2);
  wire.mute = true;
  hit(tab, 5).catch(ignore);
  tab.close();
  passMinutes(context, 11);
  const [later] = await openTab();
  await later.waitFor(() => later.outbox.length === 1 && later.outbox[0].held);
  assert.equal(later.recovered[0].ack.duplicate, true);
  assert.equal(later.cancel(later.outbox[0].id), true);
  assert.equal(await health(), 47);
});

test("a full or damaged storage stops no action", async () => {
  const { gm, storage, openTab, health } = await browserAtTable();
  storage.setItem(`tablewire ${server} outbox ${gm.state.room.id} ${gm.seat.id} x`, "{");
  storage.setItem = () => {
    throw new Error("full");
  };
  const [tab, wire] = await openTab();
  await goOffline(tab, wire);
  const landing = hit(tab, 3);
  assert.equal(tab.wouldLoseActions, true);
  wire.mend();
  await landing;
  assert.equal(await health(), 47);
});

test("a seat that resets itself goes on with its new token", async () => {
  const room = await newRoom();
  const [gm] = await join(room.gm);
  gm.useToken((await gm.act("reset_seat", { seat: gm.seat.id })).result.token);
  await gm.act("end_round");
  assert.notEqual(gm.link, room.gm);
});

test("a roster goes up in chunks, lands once though its ack is lost, and comes back", async () => {
  const links = await newRoom();
  const [table, wire] = await join(links.gm);
  const file = new Blob([`name,player,hp${"\n".repeat(100_000)}Zoë,Ann,3/9`]);
  const preview = await table.importRoster(file, { dry_run: true });
  assert.deepEqual(preview.rows[0].bar, { value: 3, max: 9, temp: 0 });
  const other = await client.connect(links.gm, { WebSocket });
  tables.push(other);
  wire.deaf = true;
  const importing = table.importRoster(file);
  await other.waitFor((state) => Object.keys(state.characters).length);
  wire.mend();
  const { ids, seats } = await importing;
  assert.deepEqual(Object.keys(table.state.characters), ids);
  assert.ok(seats[0].token);
  assert.match(await (await table.exportRoster()).file.text(), /"Zoë","Ann"/);
});
