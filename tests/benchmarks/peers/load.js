// node load.js colyseus|boardgame ADDRESS SHAPE
//
// The same load as `tablewire.client.load`, for a peer. It prints a line once the rooms are seated,
// and then answers each pace on its input with a tally, both as a line of JSON.

import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { FULL_HEALTH, TARGET } from "./rules.js";

const AT_ONCE = 8;
const [peer, address, shapeText] = process.argv.slice(2);
const shape = JSON.parse(shapeText);
const { seat } = await import(`./${peer}-client.js`);
let bytesReceived = 0;
const pings = [];

function failure(why) {
  console.error(`The load on ${peer} failed: ${why}.`);
  process.exit(1);
}

/** Seat a room, and give a function that takes its next step and gives that step's latency. */
async function openRoom() {
  const seen = new Set();
  let expected = FULL_HEALTH;
  let seenByAll;
  const send = await seat(address, shape, {
    failure,
    canPing: (ping) => pings.push(ping),
    bytes(count) {
      bytesReceived += count;
    },
    health(client, health) {
      if (health !== expected) failure(`a client saw health ${health} in place of ${expected}`);
      seen.add(client);
      if (seen.size === shape.clients) seenByAll?.(performance.now());
    },
  });
  return async () => {
    const hurt = expected < FULL_HEALTH;
    expected += hurt ? 1 : -1;
    seen.clear();
    const done = new Promise((resolve) => {
      seenByAll = resolve;
    });
    const sent = performance.now();
    send(hurt ? "heal" : "damage", { targets: [TARGET], amount: 1 });
    return (await done) - sent;
  };
}

async function drive(rooms, { seconds, actions, rate, ping_seconds }) {
  const latencies = [];
  let tickets = actions;
  bytesReceived = 0;
  const cpuStart = process.cpuUsage();
  const start = performance.now();
  const end = start + seconds * 1000;

  async function play(step) {
    for (let turn = 0; ; turn++) {
      if (rate) {
        const due = start + ((turn + Math.random()) / rate) * 1000;
        await sleep(Math.max(0, Math.min(due, end) - performance.now()));
        if (due >= end) return;
      }
      if (performance.now() >= end || tickets-- <= 0) return;
      latencies.push(await step());
    }
  }

  async function beat() {
    const gap = (ping_seconds * 1000) / pings.length;
    for (let count = 0; start + count * gap < end; count++) {
      const wait = start + count * gap - performance.now();
      if (wait > 0) await sleep(wait);
      pings[count % pings.length]();
    }
  }

  await Promise.all([...rooms.map(play), ping_seconds && beat()]);
  const elapsed = performance.now() - start;
  const cpu = process.cpuUsage(cpuStart);
  latencies.sort((a, b) => a - b);
  return {
    actions: latencies.length,
    seconds: elapsed / 1000,
    p50_ms: latencies[Math.ceil(0.5 * latencies.length) - 1],
    p99_ms: latencies[Math.ceil(0.99 * latencies.length) - 1],
    bytes_received: bytesReceived,
    load_cpu_seconds: (cpu.user + cpu.system) / 1e6,
  };
}

const rooms = [];
let unopened = shape.rooms;

async function openRooms() {
  while (unopened-- > 0) {
    const step = await openRoom();
    await step();
    await step();
    rooms.push(step);
  }
}

await Promise.all(Array.from({ length: AT_ONCE }, openRooms));
console.log("{}");
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await drive(rooms, JSON.parse(line))));
}
process.exit(0);
