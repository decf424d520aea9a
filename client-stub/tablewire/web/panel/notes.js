/** A character's two notes: one for its owner and the GM, and one for the GM alone. */

import { h } from "./dom.js";

/**
 * @import { Child } from "./dom.js"
 * @import { Session } from "./session.js"
 */

/** @type {(holder: {note?: string, secret_note?: string}) => Child} */
export const noteTexts = ({ note, secret_note }) => [
  note && h("p", { class: "note" }, note),
  secret_note && h("p", { class: "note secret" }, h("b", {}, "GM only "), secret_note),
];

/** @type {(session: Session, id: string) => boolean} */
export const mayWriteNotes = (session, id) =>
  session.may("set_note") && (session.isGm || session.own.includes(id));

/** @type {(session: Session, target: string) => void} */
export function editNotes(session, target) {
  const who = session.state.characters[target];
  const owner = session.state.seats[who.owner ?? ""]?.name ?? "whoever comes to play them";
  const readers = session.isGm ? `For you and ${owner}` : "For you and the GM";
  const notes = [
    { label: readers, secret: false, was: who.note ?? "" },
    ...(session.isGm
      ? [{ label: "For the GM only", secret: true, was: who.secret_note ?? "" }]
      : []),
  ].map((note) => ({ ...note, text: note.was }));
  // What a GM writes of a monster must not reach a player who is later handed it.
  if (!who.owner) notes.reverse();

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    session.show(null);
    for (const note of notes.filter(({ text, was }) => text !== was)) {
      const args = { target, text: note.text, ...(note.secret && { secret: true }) };
      session.send("set_note", args).then((ack) => {
        if (ack) note.was = args.text;
        else if (session.dialog !== dialog && !session.table.closed) session.queueDialog(dialog);
      });
    }
  }
  /** @param {KeyboardEvent & {currentTarget: HTMLFormElement}} event */
  function onkeydown({ key, ctrlKey, metaKey, currentTarget }) {
    if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.requestSubmit();
  }
  /** @param {(typeof notes)[number]} note */
  const field = (note) => {
    const oninput = (/** @type {{target: HTMLTextAreaElement}} */ event) => {
      note.text = event.target.value;
    };
    const { maxLength } = session.argsOf("set_note").text;
    const box = h("textarea", { rows: 5, maxlength: maxLength, value: note.text, oninput });
    return h("label", { class: "field" }, h("span", {}, note.label), box);
  };
  const dialog = {
    title: `Notes on ${who.name}`,
    view: () =>
      h(
        "form",
        { class: "action", onsubmit, onkeydown },
        h("div", { class: "stack fields" }, notes.map(field)),
        h(
          "div",
          { class: "outcome" },
          h("p", { class: "problem", role: "alert" }, session.problems.at(-1)?.text),
          h("button", { class: "primary", title: "Ctrl+Enter" }, "Save"),
        ),
      ),
  };
  session.problems = [];
  session.show(dialog);
}
