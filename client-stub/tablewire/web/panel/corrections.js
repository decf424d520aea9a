/** Undo and Correct…, for the panel's log and for anything else that shows a logged action. */

import { TablewireError } from "../client.js";
import { h } from "./dom.js";
import { ActionForm } from "./form.js";
import { Frame, loadGame } from "./frame.js";
import { sentence } from "./sentence.js";
import { messageOf, titled } from "./words.js";

/**
 * @import { ActionStatus, Json, Table } from "../client.js"
 * @import { Session } from "./session.js"
 * @typedef {{seq: number, at: string}} EntryName With `at`, the server refuses if a restore has
 *   given the seq to another action.
 */

// The first events of actions that have no figure to correct. A turn is undone, or given again.
const ONLY_UNDONE = ["undo", "turn_started", "turn_ended", "combat_started", "combat_ended"];

/**
 * What a seat can do about a logged action.
 * @param {{id: string | null, role: string}} seat
 * @param {{by: string | null, kind?: string, status: ActionStatus}} event With its latest status.
 * @returns {{undo: "Undo" | "Redo" | null, correct: boolean}}
 */
export function offers(seat, { by, kind, status }) {
  const isGm = seat.role === "gm";
  const mayUndo = isGm ? status.undo !== null : status.undo === "author" && by === seat.id;
  const verb = status.redo ? "Redo" : "Undo";
  const mayCorrect = isGm && status.amend && !ONLY_UNDONE.includes(kind ?? "");
  return { undo: mayUndo ? verb : null, correct: mayCorrect };
}

/**
 * Undo or correct an action with no panel on the screen. Any dialog is added to the document, and
 * removed when it closes.
 * @param {Table} table
 * @param {"undo" | "correct"} what
 * @param {EntryName} entry
 * @returns {Promise<void>} Settles when it is done or called off. It rejects with a refusal that no
 *   dialog has shown.
 */
export async function openCorrection(table, what, entry) {
  const host = document.createElement("div");
  // The page around cannot see an input inside a shadow root, and would take typing for its hotkeys.
  host.addEventListener("keydown", (event) => event.stopPropagation());
  const frame = new Frame(host, table, await loadGame(table));
  const { session } = frame;
  const stop = table.on("change", session.redraw);
  document.body.append(host);
  try {
    await frame.styled;
    await (what === "undo" ? undo : correct)(session, entry);
    await session.dialogsClosed();
  } finally {
    stop();
    host.remove();
  }
}

/**
 * Undo an action. If later ones are in the way, a GM is shown what taking it back would do to them.
 * @type {(session: Session, entry: EntryName) => Promise<void>}
 */
export async function undo(session, { seq, at }) {
  try {
    await session.act("undo", { seq, at });
  } catch (error) {
    if (!session.isGm || !isError(error, "undo_conflict")) throw error;
    session.queueDialog(takingBack(session, { seq, at }, await consequences(session, { seq, at })));
  }
}

/**
 * Open an action's own form, filled in as it was sent.
 * @type {(session: Session, entry: EntryName) => Promise<void>}
 */
export async function correct(session, entry) {
  if (!session.table.online) throw new Error("You are offline. Correct it once you are back.");
  const { seq, at, action, args } = await session.table.pastAction(entry.seq);
  if (seq === entry.seq && at !== entry.at) {
    throw new Error("That action is no longer in the room's history.");
  }
  if (!(action in session.system.actions)) {
    throw new Error("An import has no form. Undo it, mend the file and import it again.");
  }
  const form = new ActionForm(session, action, {
    initial: args,
    correcting: true,
    // These give the sheet, so the fields' defaults would not be what was used.
    hides: (args.template || args.from) && !args.sheet ? ["sheet"] : [],
    title: `Correct: ${titled(action)}`,
    verb: "Correct it",
    hint: "The table becomes what it would have been, had this been right at first.",
    requests(now, atFirst) {
      const changed = changedNames(atFirst, now);
      if (!changed.length) throw new Error("Change what was wrong, or close this and use Undo.");
      const given = changed.filter((name) => name in now);
      const without = changed.filter((name) => !(name in now) && name in args);
      const values = given.map((name) => [name, merged(args[name], atFirst[name], now[name])]);
      const rewording = { args: Object.fromEntries(values), ...(without.length && { without }) };
      return [{ action: "amend", args: { seq, at, ...rewording } }];
    },
  });
  if (!form.hasFields) throw new Error("That action has nothing to correct. Undo takes it back.");
  session.queueDialog(form);
}

/** @type {(before: Json, after: Json) => string[]} */
const changedNames = (before, after) =>
  Object.keys({ ...before, ...after }).filter(
    (name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]),
  );

/**
 * An object is replaced whole, so it keeps the original's fields that were not touched, among them
 * any that a form cannot show, such as a null.
 * @type {(original: any, atFirst: any, now: any) => unknown}
 */
function merged(original, atFirst, now) {
  const isObject = (/** @type {unknown} */ value) => value?.constructor === Object;
  if (!isObject(original) || !isObject(now)) return now;
  const changes = changedNames(atFirst ?? {}, now).map((name) => [name, now[name]]);
  return { ...original, ...Object.fromEntries(changes) };
}

/** @type {(error: unknown, code: string) => boolean} */
const isError = (error, code) => error instanceof TablewireError && error.code === code;

/** @type {(session: Session, entry: EntryName) => Promise<string[]>} */
async function consequences({ table }, entry) {
  try {
    return (await table.preview("amend", entry)).events.map(({ text }) => text);
  } catch (error) {
    if (!isError(error, "needs_chance")) throw error;
    return ["Without it, new dice or cards are needed, so the outcome cannot be shown first."];
  }
}

/** @type {(session: Session, entry: EntryName, sentences: string[]) => import("./session.js").Dialog} */
function takingBack(session, entry, sentences) {
  let [problem, busy] = ["", false];
  async function takeBack() {
    if (busy) return;
    busy = true;
    try {
      await session.act("amend", entry);
      session.close(dialog);
    } catch (error) {
      [problem, busy] = [messageOf(error), false];
      if (session.dialog !== dialog) session.report(error);
      session.redraw();
    }
  }
  const dialog = {
    title: "More has happened since",
    view: () => [
      h("p", {}, "What came later is played again without this action, with the same dice:"),
      h(
        "div",
        { class: "consequences", role: "group", "aria-label": "Consequences", tabindex: 0 },
        sentences.map(sentence),
      ),
      h("p", { class: "problem", role: "alert" }, problem),
      h(
        "div",
        { class: "row" },
        h("button", { class: "primary", onclick: takeBack }, "Take it back"),
        h("button", { onclick: () => session.close(dialog) }, "Leave it"),
      ),
    ],
  };
  return dialog;
}
