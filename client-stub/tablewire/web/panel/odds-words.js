/** Odds in words. What may happen is never 0%, and what may not is never 100%. */

import { withSpaces } from "./words.js";

/**
 * @import { Character } from "../client.js"
 * @import { Outlook } from "./odds-questions.js"
 */

/**
 * @param {Record<string, number>} outcomes The probability of each that is possible.
 * @param {(outcome: string) => boolean} counts
 * @param {number} [samples]
 */
export function chanceOf(outcomes, counts, samples) {
  const [yes, no] = [true, false].map((side) =>
    Object.keys(outcomes).filter((outcome) => counts(outcome) === side),
  );
  if (!samples && !(yes.length && no.length)) return yes.length ? "100%" : "0%";
  const percent = 100 * yes.reduce((sum, outcome) => sum + outcomes[outcome], 0);
  // What no sample has shown is still as likely as three samples in all of them, or so.
  const margin = samples && !(yes.length && no.length) ? Math.ceil(300 / samples) : 1;
  const about = samples ? "~" : "";
  if (percent < 1) return `${about}<${margin}%`;
  return percent > 99 ? `${about}>${100 - margin}%` : `${about}${Math.round(percent)}%`;
}

/** @type {(figure: number, samples?: number) => string} */
export function average(figure, samples) {
  const text = figure > 0 && figure < 0.05 ? "<0.1" : figure.toFixed(figure ? 1 : 0);
  return samples ? `~${text}` : text;
}

/**
 * Such as "Ada: dying 12%; health …". It is empty for one with nothing at stake, as in initiative.
 * @type {(who: Character, outlook: Outlook) => string}
 */
export function outlookInWords(who, outlook) {
  const { status, expected = {}, undecided, samples } = outlook;
  /** @param {string} name */
  const inWords = (name) =>
    `${withSpaces(name)} ${chanceOf(status, (one) => one === name, samples)}`;
  const others = Object.keys(status)
    .filter((name) => name !== who.status)
    .map(inWords);
  // For one who is down, the chance that help fails is what matters most.
  if (others.length && who.status !== "up" && who.status in status) {
    others.push(`still ${inWords(who.status)}`);
  }
  const costs = Object.entries(expected)
    .filter(([, figure]) => figure)
    .map(([name, figure]) => `${withSpaces(name)} ${average(figure, samples)} on average`);
  const choice = undecided && `${undecided < 1 ? "perhaps " : ""}a choice still to make`;
  const clauses = [others.join(", "), healthInWords(who, outlook), ...costs, choice];
  const text = clauses.filter(Boolean).join("; ");
  return text && `${who.name}: ${text}.`;
}

/** @type {(who: Character, outlook: Outlook) => string} */
function healthInWords({ bar }, { value, samples }) {
  const now = String(bar?.value);
  const figures = Object.keys(value).map(Number);
  const [least, most] = [Math.min(...figures), Math.max(...figures)];
  if (least === most) return now in value ? "" : `health ${now} → ${least}`;
  const mean = figures.reduce((sum, figure) => sum + figure * value[figure], 0);
  const range = `health ${now} → ${least} to ${most}, ${average(mean, samples)} on average`;
  return now in value
    ? `${range}, unchanged ${chanceOf(value, (one) => one === now, samples)}`
    : range;
}
