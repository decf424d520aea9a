// Run by test_modules.py, which gives it a real server.

import assert from "node:assert/strict";
import { once } from "node:events";
import { afterEach, test } from "node:test";
import { WebSocket } from "ws";

const { server, hostKey } = JSON.parse(process.argv[2]);
const source = await (await fetch(`${server}/client.js`)).text();
const client = await import(`data:text/javascript,${encodeURIComponent(source)}`);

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
  const wire = { deaf: false, socket: null, opened: 0 };
  class Faulty extends WebSocket {
    constructor(address) {
      super(address);
      Object.assign(wire, { socket: this, opened: wire.opened + 1 });
    }
    emit(name, ...args) {
      return name === "message" && wire.deaf ? false : super.emit(name, ...args);
    }
  }
  const table = await client.connect(link, { WebSocket: Faulty, ...options });
  tables.push(table);
  wire.mend = () => {
    wire.deaf = false;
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
