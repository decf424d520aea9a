/** The odds on a prompt, on one who may die, and in a form. Each has its room before it comes. */

import { h } from "./dom.js";
import { afterAction, afterAnswer, afterRounds, mayAskOdds } from "./odds-questions.js";
import { average, chanceOf, outlookInWords } from "./odds-words.js";
import { titled } from "./words.js";

/**
 * @import { Prompt } from "../client.js"
 * @import { Child } from "./dom.js"
 * @import { Outlook } from "./odds-questions.js"
 * @import { Request, Session, Stakes } from "./session.js"
 */

// Each table is a dozen questions, and a GM may have forty prompts.
const MOST_TABLES = 4;
const BY_CHANCE = "What happens depends on the dice or cards.";

/** @param {Session} session */
const deadOf = ({ system: { statuses } }) => statuses[statuses.length - 1];

/** @type {(outlook: Outlook, counts: (status: string) => boolean) => string} */
function chanceOfHarm({ status, samples, undecided }, counts) {
  const text = chanceOf(status, counts, samples);
  // A choice that is still open, such as a second hit's soak, may add to it.
  return undecided && text !== "100%" ? `${text}+` : text;
}

/** @type {(session: Session, outlook: Outlook) => string} */
const deathIn = (session, outlook) => chanceOfHarm(outlook, (name) => name === deadOf(session));

/** @type {(session: Session, id: string) => boolean} */
function mayBeDying(session, id) {
  const { health_word, sheet } = session.state.characters[id];
  return health_word === "down" && Boolean(sheet) && mayAskOdds(session);
}

/** @type {(session: Session, id: string) => string[] | null} Within one round, and within three. */
export function riskOfDeath(session, id) {
  const three = mayBeDying(session, id) && afterRounds(session, id, 3);
  const one = three && deadOf(session) in three.status && afterRounds(session, id, 1);
  if (!one || !three) return null;
  return [one, three].map((outlook) => deathIn(session, outlook));
}

/** @type {(risk: string[]) => Child} */
function riskView([one, three]) {
  const label = `Chance of death: ${one} within one round, ${three} within three`;
  const props = { class: "risk", role: "img", "aria-label": label, title: label };
  const unit = h("span", { class: "unit" }, " round");
  return h(
    "span",
    props,
    "Dies ",
    h("b", {}, one),
    " in 1",
    unit,
    ", ",
    h("b", {}, three),
    " in 3",
  );
}

/** @type {(session: Session, id: string) => Child} */
export function riskOnRow(session, id) {
  const risk = riskOfDeath(session, id);
  return risk && riskView(risk);
}

/** @type {(session: Session, id: string) => Child} */
export function riskOnCard(session, id) {
  const risk = riskOfDeath(session, id);
  return mayBeDying(session, id) && h("p", { class: "risk-line" }, risk && riskView(risk));
}

/** @type {(session: Session, id: string, prompt: Prompt) => Stakes | undefined} */
function stakesOf(session, id, prompt) {
  if (!mayAskOdds(session) || !session.may(prompt.action)) return undefined;
  try {
    return session.drawing.stakes?.(prompt, session.state.characters[id]);
  } catch (error) {
    console.error("The game's drawing failed:", error);
    return undefined;
  }
}

/** @param {Session} session */
export function stakesTables(session) {
  /** @type {Map<Prompt, Child>} */
  const tables = new Map();
  for (const { character, prompt } of session.table.prompts) {
    const stakes = tables.size < MOST_TABLES && stakesOf(session, character, prompt);
    if (stakes) tables.set(prompt, stakesTable(session, character, prompt, stakes));
  }
  return tables;
}

/** @type {(session: Session, id: string, prompt: Prompt, stakes: Stakes) => Child} */
function stakesTable(session, id, prompt, stakes) {
  const { name, status } = session.state.characters[id];
  const outlooks = stakes.choices.map(({ args }) => afterAnswer(session, id, prompt, args));
  /** @type {(label: string, figure: (outlook: Outlook) => string, isHarm?: boolean) => Child} */
  const row = (label, figure, isHarm) => {
    const cells = outlooks
      .map((outlook) => (outlook ? figure(outlook) : "…"))
      .map((text) => h("td", { class: isHarm && !/^(0%|…)/.test(text) && "peril" }, text));
    return h("tr", {}, h("th", { scope: "row" }, label), cells);
  };
  /** @param {Outlook} outlook */
  const down = (outlook) => chanceOfHarm(outlook, (one) => one !== "up");
  const heads = stakes.choices.map(({ label }) => h("th", { scope: "col" }, label));
  const table = h(
    "table",
    { style: { "--choices": heads.length } },
    h("tr", {}, h("th", { scope: "col" }, titled(prompt.action)), heads),
    row(status === "up" ? "Falls" : "Still down", down, true),
    row("Dies", (outlook) => deathIn(session, outlook), true),
    stakes.expected?.map((cost) =>
      row(titled(cost), ({ expected, samples }) => average(expected?.[cost] ?? 0, samples)),
    ),
  );
  const label = `Odds for ${name}`;
  const props = { class: "stakes", role: "region", "aria-label": label, "aria-live": "off" };
  const opensAt = Math.min(stakes.opensAt ?? 0, heads.length - 1);
  /** @param {HTMLElement} region */
  const placed = (region) => {
    const columns = /** @type {NodeListOf<HTMLElement>} */ (region.querySelectorAll("[scope=col]"));
    if (opensAt > 0) region.scrollLeft = columns[opensAt + 1].offsetLeft - columns[1].offsetLeft;
  };
  return h("div", { ...props, key: opensAt, tabindex: 0, placed }, table);
}

/** @type {(session: Session, requests: Request[]) => Child} In place of a preview. */
export function oddsOfRolling(session, requests) {
  const answers = requests.map((request) => afterAction(session, request));
  const lines = answers
    .flatMap((odds) =>
      Object.entries(odds?.characters ?? {}).map(([id, chances]) =>
        outlookInWords(session.state.characters[id], { ...chances, samples: odds?.samples }),
      ),
    )
    .filter(Boolean);
  if (answers.includes(undefined) || !lines.length)
    return requests.length > 0 && h("p", {}, BY_CHANCE);
  const samples = Math.min(...answers.map((odds) => odds?.samples ?? Number.POSITIVE_INFINITY));
  const estimate = Number.isFinite(samples) && `Estimated from ${samples.toLocaleString()} tries.`;
  return [estimate, ...lines].map((text) => text && h("p", {}, text));
}
