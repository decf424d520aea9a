/**
 * The combat tracker drives the rounds. Each of its rounds is paired with one of the server's, and
 * `end_round` names the server's round, so a repeated request ends nothing more.
 * The pairs are kept on the combat, to outlast a reload and a change of writer.
 *
 * @typedef {object} Progress
 * @property {string} room
 * @property {number} first The first of Foundry's rounds that we followed.
 * @property {number[]} ended For each round from `first` on that was ended, the server's round.
 * @property {number} open The server's round for the first of Foundry's that is not yet ended.
 */

import { TablewireError } from "../client.js";
import { openCorrection } from "../panel/corrections.js";
import { connected, isWriter } from "./connection.js";
import { askForm } from "./dialogs.js";
import { coalescingJob } from "./jobs.js";
import { worldsRoom } from "./settings.js";
import { escaped, ID, t, warn } from "./text.js";

/** @type {Map<string, number>} Each combat's first round, in case it advances with no writer. */
const firstSeenAt = new Map();

export function watchCombat() {
  Hooks.on("combatTurnChange", (combat, prior, now) => {
    const [key, round] = [worldsRoom() + combat.id, prior.round || now.round];
    if (round && !firstSeenAt.has(key)) firstSeenAt.set(key, round);
  });
  // Some game systems never fire `combatTurnChange`.
  Hooks.on("updateCombat", followCombats);
  Hooks.on("deleteCombat", followCombats);
  Hooks.on("tablewire.change", followCombats);
  // This hook fires only in the tab that made the change, so only that GM is asked.
  Hooks.on("preUpdateCombat", (combat, { round }) => {
    if (game.user.isGM && typeof round === "number" && round < combat.round) {
      offerUndo(combat, Math.max(round, 1)).catch(warn);
    }
  });
}

/** @type {(combat: Combat.Implementation) => Progress | undefined} */
function progressOf(combat) {
  const progress = combat.getFlag(ID, "progress");
  return progress?.room === worldsRoom() ? progress : undefined;
}

const followCombats = coalescingJob(async () => {
  const started = game.combats.filter(({ round }) => round > 0);
  await setFighting(started.length > 0);
  for (const combat of started) {
    const mayWrite = () => isWriter() && game.combats.has(combat.id);
    while (mayWrite()) {
      const before = JSON.stringify(progressOf(combat));
      const next = await step(combat, progressOf(combat));
      // An answer can be so late that another tab has been the writer meanwhile.
      if (!next || !mayWrite() || JSON.stringify(progressOf(combat)) !== before) break;
      await combat.setFlag(ID, "progress", next);
    }
  }
});

/** @param {boolean} fighting Only a change is sent, so the panel can still start and end combat. */
async function setFighting(fighting) {
  if (fighting === game.settings.get(ID, "fighting")) return;
  const { table } = connected();
  if (fighting !== table.state.clock.combat) {
    await table.act(fighting ? "start_combat" : "end_combat");
  }
  if (isWriter()) await game.settings.set(ID, "fighting", fighting);
}

/** @type {(combat: Combat.Implementation, progress?: Progress) => Promise<Progress | null>} */
async function step(combat, progress) {
  const { table } = connected();
  const { room, clock } = table.state;
  if (!progress) {
    const first = firstSeenAt.get(room.id + combat.id) ?? combat.round;
    return { room: room.id, first, ended: [], open: clock.round };
  }
  const { first, ended, open } = progress;
  const ahead = combat.round - (first + ended.length);
  if (ahead > 0) {
    // An undo may have taken the server back since.
    const round = Math.min(open, clock.round);
    await table.act("end_round", { round }).catch((error) => {
      // The panel, or the writer before us, has already ended the round.
      if (!(error instanceof TablewireError && error.code === "stale")) throw error;
    });
    return { ...progress, ended: [...ended, round], open: table.state.clock.round };
  }
  // A round that was rewound in Foundry and undone on the server can be ended again.
  const last = ended.at(-1);
  const reopened = ahead < 0 && last !== undefined && clock.round <= last;
  return reopened ? { ...progress, ended: ended.slice(0, -1), open: last } : null;
}

/** @type {(combat: Combat.Implementation, round: number) => Promise<void>} */
async function offerUndo(combat, round) {
  const progress = progressOf(combat);
  if (!progress) return;
  const { table } = connected();
  const since = progress.ended.slice(Math.max(round - progress.first, 0)).reverse();
  /** @param {number} ended */
  const isStillEnded = (ended) => ended < table.state.clock.round;
  if (!since.some(isStillEnded)) return;
  const question = `<p>${escaped(t("Undo.Rewind", { round: String(round) }))}</p>`;
  if (!(await askForm(t("Undo.RewindTitle"), question, t("Undo.Button"), t("Undo.Keep")))) return;
  const { events } = await table.history({ limit: 500 });
  for (const ended of since) {
    if (!isStillEnded(ended)) continue;
    const end = events.findLast(({ kind, data }) => kind === "round_ended" && data.round === ended);
    if (!end) throw new Error(t("Undo.TooOld"));
    await openCorrection(table, "undo", end);
    // The GM has seen what that would do to later actions, and has left it.
    if (isStillEnded(ended)) return;
  }
}
