/** What the panel asks the odds of, and what each answer depends on. */

import { OddsCache } from "./odds-cache.js";

/**
 * @import { Chances, Odds, Prompt, View } from "../client.js"
 * @import { Question } from "./odds-cache.js"
 * @import { Request, Session } from "./session.js"
 * @typedef {Chances & {samples?: number}} Outlook One character's; `samples` marks an estimate.
 */

const RANKS = { form: 0, prompt: 1, row: 2 };
// An answer about one character is kept without its id, so that those who are alike can share it.
const ANYONE = "anyone";

/** @type {WeakMap<Session, OddsCache>} */
const caches = new WeakMap();
/** @type {WeakMap<View, number>} */
const versions = new WeakMap();
let lastVersion = 0;

/** @param {Session} session */
export const mayAskOdds = ({ isGm, isWatcher, state }) =>
  isGm || (!isWatcher && state.room.options.show_odds !== false);

/** @type {(session: Session, id: string, rounds: number) => Outlook | undefined} */
export function afterRounds(session, id, rounds) {
  // A round takes no minutes, so the running clock need not make a row ask again.
  const what = () => [rounds, { ...session.state.clock, minutes: 0 }];
  return outlookOf(session, id, RANKS.row, what, () => {
    const only = [id, ...awaitedBy(session, id)];
    return session.table.odds("end_round", {}, { repeat: rounds, wholeRound: true, only });
  });
}

/** @type {(session: Session, id: string, prompt: Prompt, choice: object) => Outlook | undefined} */
export function afterAnswer(session, id, { action, args }, choice) {
  const request = { action, args: { ...args, ...choice } };
  const what = () => [request, session.state.clock];
  return outlookOf(session, id, RANKS.prompt, what, () =>
    session.table.odds(action, request.args, { only: [id] }),
  );
}

/** @type {(session: Session, request: Request) => Odds | null | undefined} */
export function afterAction(session, { action, args }) {
  return answerTo(session, {
    rank: RANKS.form,
    // Any action may reach anyone, so any change outdates it.
    key: () => JSON.stringify([action, args, versionOf(session.state), mayAskOdds(session)]),
    ask: () => session.table.odds(action, args),
  });
}

/**
 * @param {Session} session
 * @param {string} id
 * @param {number} rank
 * @param {() => unknown} what What is asked, and when.
 * @param {() => Promise<Odds>} ask
 * @returns {Outlook | undefined}
 */
function outlookOf(session, id, rank, what, ask) {
  const answer = answerTo(session, {
    rank,
    key: () => JSON.stringify([what(), circumstances(session, id)]),
    async ask() {
      const { status, bar } = session.state.characters[id];
      const odds = await ask();
      const asNow = { status: { [status]: 1 }, value: { [String(bar?.value)]: 1 } };
      const chances = Object.hasOwn(odds.characters, id) ? odds.characters[id] : asNow;
      return { ...odds, characters: { [ANYONE]: chances } };
    },
  });
  return answer ? { ...answer.characters[ANYONE], samples: answer.samples } : undefined;
}

/** @type {(session: Session, question: Question) => Odds | null | undefined} */
function answerTo(session, question) {
  if (!mayAskOdds(session)) return null;
  const cache = caches.get(session) ?? new OddsCache(session.table, session.redraw);
  caches.set(session, cache);
  return cache.get(question);
}

/** @type {(session: Session, id: string) => unknown} What decides one character's fate, left alone. */
function circumstances(session, id) {
  const { characters, clock, room } = session.state;
  const { order, current, acted } = session.turns;
  const awaited = awaitedBy(session, id);
  const cast = [id, ...awaited].map((key) => {
    const { status, sheet, conditions, prompts, benched, owner } = characters[key] ?? {};
    const turn = [order.includes(key), current === key, acted[key] === clock.round];
    return [status, sheet, conditions, prompts, benched, Boolean(owner), turn];
  });
  return [cast, awaited.length > 0 && order, room.options];
}

/** @type {(session: Session, id: string) => string[]} Those whose turns end its conditions. */
function awaitedBy({ state: { characters } }, id) {
  const ids = characters[id]?.conditions.map(({ until }) => until?.turn_of) ?? [];
  return [...new Set(ids)].filter((key) => key && key !== id && key in characters);
}

/** @param {View} state */
function versionOf(state) {
  if (!versions.has(state)) versions.set(state, ++lastVersion);
  return versions.get(state);
}
