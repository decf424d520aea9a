/** The choices that wait for this seat. */

import { openForm } from "./actions.js";
import { h } from "./dom.js";
import { titled } from "./words.js";

/**
 * @import { Json, Prompt } from "../client.js"
 * @import { Child } from "./dom.js"
 * @import { Session } from "./session.js"
 */

/** @param {Session} session */
export function promptCards(session) {
  const cards = session.table.prompts.map(({ character, prompt }) =>
    h(
      "div",
      { key: prompt.id, class: "prompt", role: "group", "aria-labelledby": `p-${prompt.id}` },
      h("p", { id: `p-${prompt.id}` }, h("b", {}, session.nameOf(character)), `: ${prompt.text}`),
      session.may(prompt.action) ? answers(session, prompt) : h("p", {}, "The GM decides."),
    ),
  );
  return h("div", { class: "prompts", tabindex: -1, "aria-live": "polite" }, cards);
}

/** @type {(session: Session, prompt: Prompt) => Child} */
function answers(session, prompt) {
  const { properties, required } = session.system.actions[prompt.action].args;
  const open = Object.keys(properties).filter((name) => !(name in prompt.args));
  const needed = open.filter((name) => required.includes(name));
  /** @param {Json} choice */
  const answer = (choice) => {
    // A second tap would be refused as stale, which is true but alarming.
    if (session.table.unsent.some(({ args }) => args.prompt === prompt.id)) return;
    session.send(prompt.action, { ...prompt.args, ...choice });
  };
  /** @type {(label: string, choice: Json) => Child} */
  const button = (label, choice) =>
    h("button", { class: "primary", onclick: () => answer(choice) }, label);

  const [name] = needed;
  const field = needed.length === 1 ? properties[name] : {};
  /** @type {Child} */
  let quick = !needed.length && button(titled(prompt.action), {});
  if (field.enum) {
    quick = field.enum.map((/** @type {string} */ value) =>
      button(titled(value), { [name]: value }),
    );
  } else if (field.type === "boolean") {
    quick = [button(titled(prompt.action), { [name]: true }), button("No", { [name]: false })];
  } else if (field.type === "integer") {
    quick = numberForm(titled(name), titled(prompt.action), (value) => answer({ [name]: value }));
  }
  const more = () => openForm(session, prompt.action, prompt.args, { fixed: true });
  const hasMore = !quick || open.length > needed.length;
  return h("div", { class: "row" }, quick, hasMore && h("button", { onclick: more }, "More…"));
}

/** @type {(label: string, verb: string, answer: (value: number) => void) => Child} */
function numberForm(label, verb, answer) {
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
  return h("form", { class: "row", onsubmit }, input, h("button", { class: "primary" }, verb));
}
