/** What the forms of the common actions know, beyond their schemas. */

import { needOf } from "./attention.js";
import { h } from "./dom.js";
import { roomQuestionsOf } from "./room-questions.js";
import { formatValue, named, statusOf, withSpaces } from "./words.js";

/**
 * @import { Character, Json } from "../client.js"
 * @import { Child } from "./dom.js"
 * @import { FormSetup, Offer } from "./form.js"
 * @import { Session } from "./session.js"
 */

const REPLACES = "It takes the place of any of the same name in the library.";

/** @type {(session: Session, action: string) => FormSetup} */
export function setupFor(session, action) {
  if (action === "set_options") return options(session);
  if (action === "add_character") return adding(session);
  if (action === "edit_character") return editing(session);
  if (action === "save_encounter")
    return { verb: "Save", hint: REPLACES, schemas: { members: { description: "" } } };
  if (action === "save_template") {
    const suggests = () => ({ sheet: session.drawing.newSheet?.(false) });
    return { verb: "Save", hint: REPLACES, hides: ["from"], suggests };
  }
  return takesTime(session, action) ? { notice: () => whoIsInDanger(session) } : {};
}

/** @type {(session: Session, action: string) => boolean} */
function takesTime(session, action) {
  const ends = action.startsWith("end_") && !["end_round", "end_combat"].includes(action);
  const lasts = "hours" in session.argsOf(action) || ["advance_time", "run_clock"].includes(action);
  return session.system.actions[action].permission === "gm" && (ends || lasts);
}

/** @param {Session} session */
export const inDanger = (session) =>
  Object.values(session.state.characters).filter(
    (who) => who.health_word === "down" && Number.isFinite(needOf(session, who)?.minutes),
  );

/** @type {(session: Session) => Child} */
function whoIsInDanger(session) {
  /** @param {Character} who */
  const minutes = (who) => Number(needOf(session, who)?.minutes);
  const soonestFirst = inDanger(session).sort((a, b) => minutes(a) - minutes(b));
  const lines = soonestFirst.map((who) =>
    h("li", {}, h("b", {}, who.name), ` (${statusOf(who)}): ${needOf(session, who)?.text}`),
  );
  return (
    lines.length > 0 &&
    h("div", { class: "caution" }, h("p", {}, "In danger now:"), h("ul", {}, lines))
  );
}

/** @type {(session: Session) => FormSetup} What was asked of a new room comes first, in the same words. */
function options(session) {
  const schema = session.argsOf("set_options").options;
  const asked = Object.entries(roomQuestionsOf(session.drawing))
    .filter(([name]) => name in schema.properties)
    .map(([name, { question, answers }]) => [
      name,
      { ...schema.properties[name], description: "", "x-label": question, "x-answers": answers },
    ]);
  const first = Object.fromEntries(asked);
  return {
    title: "Options",
    verb: "Save",
    hint: "Only what you change here is sent.",
    schemas: { options: { properties: { ...first, ...schema.properties, ...first } } },
    edits: () => session.state.room,
  };
}

/** @type {(session: Session) => FormSetup} */
function adding(session) {
  const { isGm, drawing } = session;
  const onclick = () => {
    session.show(null);
    session.open("library");
  };
  return {
    hides: ["template"],
    first: ["name", "count"],
    schemas: { name: { "x-unless": undefined } },
    notice: () =>
      Object.keys(session.library.templates).length > 0 &&
      h("button", { type: "button", onclick }, "From the library…"),
    hint: isGm ? "Add one character, or several alike." : "You will play this character.",
    suggests: (peek) => ({
      sheet: drawing.newSheet?.(!isGm || Boolean(peek("owner") || peek("claimable"))),
    }),
  };
}

/** @type {(session: Session) => FormSetup} */
function editing(session) {
  return {
    hint: "Only what you change here is sent.",
    edits: (peek) => session.state.characters[peek("target")],
    offers(args) {
      const who = session.state.characters[args.target];
      return who ? [...forNewOwner(session, who, args), ...reviving(session, who, args)] : [];
    },
  };
}

/**
 * A character who was made with no owner lacks what a player's starts with.
 * @type {(session: Session, who: Character, args: Json) => Offer[]}
 */
function forNewOwner({ drawing }, who, args) {
  if (!args.owner || who.owner) return [];
  const [played, unplayed] = [true, false].map((owned) => drawing.newSheet?.(owned) ?? {});
  const lacking = Object.entries(played).filter(
    ([name]) => who.sheet?.[name] === unplayed[name] && !(name in (args.sheet ?? {})),
  );
  const offers = lacking.map(([name, value]) => ({
    label: `As for a player's character, ${withSpaces(name)}: ${formatValue(value)}`,
    args: { sheet: { [name]: value } },
  }));
  const show = { label: "Let everyone see their figures", args: { visibility: "full" } };
  return who.visibility === "full" || args.visibility ? offers : [...offers, show];
}

/** @type {(session: Session, who: Character, args: Json) => Offer[]} */
function reviving({ drawing, system }, who, { sheet = {}, status }) {
  const gains = Object.entries(sheet).some(([name, value]) => {
    const part = system.sheet.properties[name]?.["x-bar"];
    return (part === "value" && value > 0) || (part === "lost" && value < who.sheet?.[name]);
  });
  if (who.health_word !== "dead" || status || !gains) return [];
  const cleared = Object.keys(drawing.revival ?? {}).map(withSpaces);
  const label = `Revive ${who.name}${cleared.length ? `, clearing ${named(cleared)}` : ""}`;
  return [{ label, args: { status: "up", sheet: drawing.revival ?? {} } }];
}
