/** The choices that wait for this seat. */

import { openForm } from "./actions.js";
import { h } from "./dom.js";
import { stakesTables } from "./odds.js";
import { titled } from "./words.js";

/**
 * @import { Json, Prompt } from "../client.js"
 * @import { Typed } from "./buttons.js"
 * @import { Child } from "./dom.js"
 * @import { Request, Session } from "./session.js"
 */

/** @type {(session: Session, typed: Typed) => Child} */
export function promptCards(session, typed) {
  const tables = stakesTables(session);
  const cards = session.table.prompts.map(({ character, prompt }) =>
    h(
      "div",
      { key: prompt.id, class: "prompt", role: "group", "aria-labelledby": `p-${prompt.id}` },
      h("p", { id: `p-${prompt.id}` }, h("b", {}, session.nameOf(character)), `: ${prompt.text}`),
      session.may(prompt.action) ? answers(session, prompt, typed) : h("p", {}, "The GM decides."),
      tables.get(prompt),
    ),
  );
  const count = cards.length > 1 && h("p", { class: "count" }, `${cards.length} choices wait`);
  return h("div", { class: "prompts", tabindex: -1, "aria-live": "polite" }, count, cards);
}

/** @type {(session: Session, prompt: Prompt) => Request | undefined} */
export const answerOnItsWay = (session, prompt) =>
  session.table.unsent.find(({ args }) => args.prompt === prompt.id);

/** @type {(session: Session, earlier: Request) => null} */
export const refuseSecondAnswer = (session, earlier) =>
  session.refuse(`${session.describe(earlier)} is still on its way, so this one was not sent.`);

/** @type {(session: Session, prompt: Prompt, choice: Json) => void} */
export function answer(session, prompt, choice) {
  const args = { ...prompt.args, ...choice };
  const earlier = answerOnItsWay(session, prompt);
  if (!earlier) session.send(prompt.action, args);
  // A second tap on the same button needs no word.
  else if (JSON.stringify(earlier.args) !== JSON.stringify(args)) {
    refuseSecondAnswer(session, earlier);
  }
}

/** @type {(session: Session, prompt: Prompt) => string[]} */
const neededArgs = (session, { action, args }) =>
  session.system.actions[action].args.required.filter(
    (/** @type {string} */ name) => !(name in args),
  );

/**
 * The arg, if a number is all that the prompt needs, or if a physical die can answer it.
 * @type {(session: Session, prompt: Prompt) => string | null}
 */
export function numberAsked(session, prompt) {
  const [name = session.mayTypeRolls ? "roll" : "", ...others] = neededArgs(session, prompt);
  const isNumber = [session.argsOf(prompt.action)[name]?.type].flat().includes("integer");
  return isNumber && !others.length && session.may(prompt.action) ? name : null;
}

/** @type {(session: Session, prompt: Prompt) => string} What the number is, in a word. */
export const numberLabel = (session, prompt) =>
  numberAsked(session, prompt) === "roll" ? "Die" : titled(prompt.action);

/** @type {(session: Session, prompt: Prompt) => {label: string, args: Json}[]} */
function plainAnswers(session, prompt) {
  const [name, ...others] = neededArgs(session, prompt);
  const label = titled(prompt.action);
  if (!name) return [{ label: numberAsked(session, prompt) ? "Roll for me" : label, args: {} }];
  const field = others.length ? {} : session.argsOf(prompt.action)[name];
  if (field.type === "boolean") {
    return [
      { label, args: { [name]: true } },
      { label: "No", args: { [name]: false } },
    ];
  }
  /** @type {unknown[]} */
  const values = field.enum ?? [];
  return values.map((value) => ({ label: titled(String(value)), args: { [name]: value } }));
}

/** @type {(session: Session, prompt: Prompt, typed: Typed) => Child} */
function answers(session, prompt, typed) {
  const choices = session.drawing.answers?.(prompt) ?? plainAnswers(session, prompt);
  const buttons = choices.map(({ label, args }) =>
    h(
      "button",
      { key: label, class: "primary", onclick: () => answer(session, prompt, args) },
      label,
    ),
  );
  const number = numberAsked(session, prompt);
  /** @param {MouseEvent & {target: HTMLElement}} event */
  const more = ({ target }) => {
    const own = target.parentElement?.querySelector("input")?.value.trim();
    // With nobody picked, a number in the amount box is for the prompt too.
    const inAmount = number && !own && !session.picks.ids.size ? typed : undefined;
    const text = own || inAmount?.text;
    const setup = { fixed: prompt.args, onSent: inAmount?.clear };
    openForm(session, prompt.action, number && text ? { [number]: text } : {}, setup);
  };
  const open = Object.keys(session.argsOf(prompt.action)).filter((name) => !(name in prompt.args));
  const hasMore = (!number && !buttons.length) || open.length > neededArgs(session, prompt).length;
  return h(
    "div",
    { class: "row" },
    number && numberForm(number, prompt, (value) => answer(session, prompt, { [number]: value })),
    buttons,
    hasMore && h("button", { onclick: more }, "More…"),
  );
}

/** @type {(arg: string, prompt: Prompt, answer: (value: number) => void) => Child} */
function numberForm(arg, prompt, answer) {
  const [label, verb] = arg === "roll" ? ["Your die", "Use"] : [titled(arg), titled(prompt.action)];
  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  const onsubmit = (event) => {
    event.preventDefault();
    answer(Number(new FormData(event.target).get("number")));
  };
  const input = h("input", {
    name: "number",
    "aria-label": `${label} to ${verb.toLowerCase()}`,
    placeholder: label,
    inputmode: "numeric",
    pattern: " *[0-9]+ *",
    required: true,
    autocomplete: "off",
  });
  return h("form", { class: "link", onsubmit }, input, h("button", { class: "primary" }, verb));
}
