/**
 * Actions that a person asks for in Foundry, and what becomes of them.
 *
 * @import { Ack, Json, Table, Waiting } from "../client.js"
 */

import { titled } from "../panel/words.js";
import { connected, current, hasWriter } from "./connection.js";
import { askForm, paragraph } from "./dialogs.js";
import { inform, t, warn } from "./text.js";

/** @type {WeakSet<object>} */
const reported = new WeakSet();
/** @type {Set<string>} */
const asked = new Set();

/** @type {(args: Json) => string[]} */
const charactersIn = (args) => [args.actor, args.target, args.targets].flat().filter(Boolean);

/** @type {(table: Table, action: {action: string, args: Json}) => string} */
function described({ state }, { action, args }) {
  const names = charactersIn(args).flatMap((id) => state.characters[id]?.name ?? []);
  return [titled(action), args.amount, names.length && `(${names.join(", ")})`]
    .filter(Boolean)
    .join(" ");
}

/**
 * Where no bar will move, this tab is told why or what happened, lest the hit be sent again.
 * @type {(action: string, args: Json) => Promise<Ack>}
 */
export async function send(action, args) {
  const { table } = connected();
  if (!table.online) inform(t("Outbox.Waiting", { what: described(table, { action, args }) }));
  const ack = await table.act(action, args);
  /** @param {string} id */
  const isSecret = (id) => table.state.characters[id]?.visibility !== "full";
  const why = current?.table === table && !hasWriter() ? [t("Outbox.NoGm")] : [];
  if (why.length || charactersIn(args).some(isSecret)) {
    table.history({ after: ack.seq - 1, before: ack.seq + 1 }).then(({ events }) => {
      if (events.length) inform([...events.map(({ text }) => text), ...why].join(" "));
    }, console.warn);
  }
  return ack;
}

/** Actions from before a reload have no caller left to tell. */
export function watchOutbox() {
  Hooks.on("tablewire.change", () => {
    const table = current?.table;
    if (!table) return;
    for (const outcome of table.recovered) {
      if (reported.has(outcome) || !outcome.error) continue;
      reported.add(outcome);
      if (/** @type {Json} */ (outcome.error).code === "cancelled") continue;
      warn(t("Outbox.Refused", { what: described(table, outcome), why: outcome.error.message }));
    }
    const old = table.outbox.filter(({ id, held }) => held === "old" && !asked.has(id));
    if (old.length) askAbout(table, old).catch(warn);
  });
}

/** @type {(table: Table, old: Waiting[]) => Promise<void>} */
async function askAbout(table, old) {
  for (const { id } of old) asked.add(id);
  const what = old.map((waiting) => described(table, waiting)).join("; ");
  const question = paragraph(t("Outbox.Old", { what }));
  const isWanted = await askForm(t("Title"), question, t("Outbox.Send"), t("Outbox.Discard"));
  for (const { id } of old) {
    if (isWanted) table.release(id);
    else table.cancel(id);
  }
}
