/**
 * The combat tracker drives the rounds. Each of its rounds is paired with one of the server's, and
 * `end_round` names the server's round, so a repeated request ends nothing more.
 *
 * @import { Progress } from "./progress.js"
 * @import { Step } from "./turns.js"
 */

import { TablewireError } from "../client.js";
import { openCorrection } from "../panel/corrections.js";
import { passTurns } from "../tabletop/turn-order.js";
import { actAsWriter } from "../tabletop/writer.js";
import { connected, isWriter, writerJob } from "./connection.js";
import { askForm, paragraph } from "./dialogs.js";
import { progressOf, startedCombats, withProgress } from "./progress.js";
import { worldsRoom } from "./settings.js";
import { ID, t, warn } from "./text.js";
import { followTurn, rowsOf, shareOrder, takeInitiatives } from "./turns.js";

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
  Hooks.on("createCombatant", followCombats);
  Hooks.on("updateCombatant", followCombats);
  Hooks.on("deleteCombatant", followCombats);
  Hooks.on("tablewire.change", followCombats);
  // This hook fires only in the tab that made the change, so only that GM is asked.
  Hooks.on("preUpdateCombat", (combat, { round }, options) => {
    if (game.user.isGM && !(ID in options) && typeof round === "number" && round < combat.round) {
      offerUndo(combat, Math.max(round, 1)).catch(warn);
    }
  });
}

const followCombats = writerJob(async () => {
  const { table } = connected();
  const started = startedCombats().filter((combat) => !progressOf(combat)?.ignored);
  // A room has one order, so of several fights only one gives it turns.
  const leading = started.find(({ active }) => active) ?? started[0];
  if (leading && (table.state.clock.combat || !game.settings.get(ID, "fighting"))) {
    await shareOrder(leading);
  }
  await setFighting(started.length > 0);
  for (const combat of leading ? [] : game.combats.filter(({ round }) => !round)) {
    await takeInitiatives(combat);
  }
  for (const combat of started) await follow(combat, combat === leading);
});

/** @type {(combat: Combat.Implementation, givesTurns: boolean) => Promise<void>} */
async function follow(combat, givesTurns) {
  const { table } = connected();
  const mayWrite = () => table.holdsLease && game.combats.has(combat.id ?? "");
  while (mayWrite()) {
    const [progress, before] = [progressOf(combat), JSON.stringify(progressOf(combat))];
    const next = await followRound(combat, progress, givesTurns);
    /** @type {Step | null} */
    let step = next && { progress: next };
    if (!step && progress && givesTurns) step = await followTurn(combat, progress);
    // An answer can be so late that another tab has been the writer meanwhile.
    if (!step || !mayWrite() || JSON.stringify(progressOf(combat)) !== before) return;
    const { round = combat.round, turn = combat.turn } = step.tracker ?? {};
    // These are the options with which the tracker's own buttons let world time pass.
    const moved = step.tracker && {
      direction: Math.sign(round - combat.round || Number(turn) - Number(combat.turn)),
      worldTime: { delta: combat.getTimeDelta(combat.round, combat.turn, round, turn) },
    };
    const changes = { ...step.tracker, ...withProgress(step.progress) };
    await combat.update(changes, /** @type {any} */ ({ [ID]: true, ...moved }));
  }
}

/** @param {boolean} fighting Only a change is sent, so the panel can still start and end combat. */
async function setFighting(fighting) {
  if (fighting === game.settings.get(ID, "fighting")) return;
  const { table } = connected();
  if (fighting !== table.state.clock.combat) {
    await actAsWriter(table, fighting ? "start_combat" : "end_combat");
  }
  if (isWriter()) await game.settings.set(ID, "fighting", fighting);
}

/**
 * @param {Combat.Implementation} combat
 * @param {Progress | undefined} progress
 * @param {boolean} givesTurns
 * @returns {Promise<Progress | null>}
 */
async function followRound(combat, progress, givesTurns) {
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
    if (givesTurns && clock.combat && clock.round === round) await passTurns(table, rowsOf(combat));
    await actAsWriter(table, "end_round", { round }).catch((error) => {
      // The panel, or the writer before us, has already ended the round.
      if (!(error instanceof TablewireError && error.code === "stale")) throw error;
    });
    // If both have gone on by several rounds, those are the same rounds.
    const latest = table.state.clock.round;
    const next = ahead > 1 || progress.seen ? Math.min(round + 1, latest) : latest;
    return { ...progress, ended: [...ended, round], open: next };
  }
  // A round that was rewound in Foundry and undone on the server can be ended again.
  const last = ended.at(-1);
  const reopened = ahead < 0 && last !== undefined && clock.round <= last;
  return reopened ? { ...progress, ended: ended.slice(0, -1), open: last } : null;
}

/** @type {(combat: Combat.Implementation, round: number) => Promise<void>} */
async function offerUndo(combat, round) {
  const progress = progressOf(combat);
  if (!progress || progress.ignored) return;
  const { table } = connected();
  const since = progress.ended.slice(Math.max(round - progress.first, 0)).reverse();
  /** @param {number} ended */
  const isStillEnded = (ended) => ended < table.state.clock.round;
  if (!since.some(isStillEnded)) return;
  const question = paragraph(t("Undo.Rewind", { round: String(round) }));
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
