/**
 * The combat tracker drives the rounds. What has been ended is kept on the combat, so it outlasts
 * a reload and a change of writer.
 *
 * @typedef {object} Progress
 * @property {string} room
 * @property {number} first The first of Foundry's rounds that we followed.
 * @property {number[]} ended For each round from `first` on that was ended, the server's round.
 * @property {{round: number, id: string} | null} ending Noted before sending, to send it again safely.
 */

import { randomKey, TablewireError } from "../client.js";
import { chore } from "./chores.js";
import { connected, current, isWriter } from "./connection.js";
import { askForm } from "./dialogs.js";
import { escaped, ID, t, warn } from "./text.js";

/** @type {WeakMap<object, number>} For a combat that moves on before the writer gets to it. */
const firstSeenAt = new WeakMap();

export function watchCombat() {
  Hooks.on("combatTurnChange", (combat, prior, now) => {
    const round = prior.round || now.round;
    if (round && !firstSeenAt.has(combat)) firstSeenAt.set(combat, round);
    followCombats();
  });
  Hooks.on("tablewire.change", followCombats);
  Hooks.on("deleteCombat", (combat) => {
    const isLast = !game.combats.some((other) => other !== combat && other.round > 0);
    if (isWriter() && isLast && combat.round > 0) connected().table.act("end_combat").catch(warn);
  });
  // This hook fires only where the click was, which is where the question belongs.
  Hooks.on("preUpdateCombat", (combat, { round }) => {
    if (game.user.isGM && typeof round === "number" && round < combat.round) {
      offerUndo(combat, Math.max(round, 1)).catch(warn);
    }
  });
}

/** @type {(combat: Combat.Implementation) => Progress | undefined} */
function progressOf(combat) {
  const progress = combat.getFlag(ID, "progress");
  return progress?.room === current?.table.state.room.id ? progress : undefined;
}

const followCombats = chore(async () => {
  for (const combat of game.combats.filter(({ round }) => round > 0)) {
    while (isWriter() && game.combats.has(combat.id)) {
      const next = await step(combat, progressOf(combat));
      if (!next) break;
      await combat.setFlag(ID, "progress", next);
    }
  }
});

/** @type {(combat: Combat.Implementation, progress?: Progress) => Promise<Progress | null>} */
async function step(combat, progress) {
  const { table } = connected();
  if (!progress) {
    if (!table.state.clock.combat) await table.act("start_combat");
    const first = firstSeenAt.get(combat) ?? combat.round;
    return { room: table.state.room.id, first, ended: [], ending: null };
  }
  const { first, ended, ending } = progress;
  if (ending) {
    await table.act("end_round", { round: ending.round }, { id: ending.id }).catch((error) => {
      // Another seat sent it first.
      if (!(error instanceof TablewireError && error.code === "stale")) throw error;
    });
    return { ...progress, ended: [...ended, ending.round], ending: null };
  }
  const open = first + ended.length;
  if (combat.round > open) {
    return { ...progress, ending: { round: table.state.clock.round, id: randomKey() } };
  }
  // Rewound in Foundry and undone on the server, that round can be ended afresh.
  const wasUndone = table.state.clock.round <= (ended.at(-1) ?? 0);
  return combat.round < open && wasUndone ? { ...progress, ended: ended.slice(0, -1) } : null;
}

/** @type {(combat: Combat.Implementation, round: number) => Promise<void>} */
async function offerUndo(combat, round) {
  const progress = progressOf(combat);
  if (!progress) return;
  const { table } = connected();
  const since = progress.ended.slice(Math.max(round - progress.first, 0));
  const rounds = since.filter((ended) => ended < table.state.clock.round).reverse();
  if (!rounds.length) return;
  const question = `<p>${escaped(t("Undo.Rewind", { round: String(round) }))}</p>`;
  if (!(await askForm(t("Undo.RewindTitle"), question, t("Undo.Button"), t("Undo.Keep")))) return;
  const { events } = await table.history({ limit: 500 });
  for (const ended of rounds) {
    const end = events.findLast(({ kind, data }) => kind === "round_ended" && data.round === ended);
    if (!end) throw new Error(t("Undo.TooOld"));
    await table.act("undo", { seq: end.seq });
  }
}
