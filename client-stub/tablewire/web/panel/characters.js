/** A card for each character. */

import { openForm } from "./actions.js";
import { h } from "./dom.js";
import { kit } from "./kit.js";
import { formatValue, titled, withSpaces } from "./words.js";

/**
 * @import { Character } from "../client.js"
 * @import { Child, VNode } from "./dom.js"
 * @import { Session } from "./session.js"
 */

const SEEN_AS = { full: "Visible", summary: "Summary", hidden: "Hidden" };

/** @type {WeakMap<Character, {dependencies: unknown[], card: VNode}>} */
const cardCache = new WeakMap();

/** @param {Session} session */
export function characterCards(session) {
  const everyone = Object.entries(session.state.characters);
  const mineFirst = [true, false].flatMap((mine) =>
    everyone.filter(([, who]) => session.owns(who) === mine),
  );
  const isEmpty = session.isWatcher || session.isGm ? !everyone.length : !session.own.length;
  const add = () => openForm(session, "add_character");
  const emptyNotice = session.isWatcher
    ? h("p", {}, "Nobody is at the table yet.")
    : h(
        "button",
        { onclick: add },
        session.isGm ? "Add the first character" : "Add your character",
      );
  return h(
    "section",
    { class: "characters", "aria-label": "Characters" },
    isEmpty && h("div", { class: "vacant" }, emptyNotice),
    mineFirst.map(([id, who]) => cachedCard(session, id, who)),
  );
}

/** @type {(session: Session, id: string, who: Character) => VNode} */
function cachedCard(session, id, who) {
  const dependencies = [session, session.picked.has(id), session.state.clock, session.state.seats];
  const last = cardCache.get(who);
  if (last?.dependencies.every((value, index) => value === dependencies[index])) return last.card;
  const fresh = card(session, id, who);
  cardCache.set(who, { dependencies, card: fresh });
  return fresh;
}

/** @type {(session: Session, id: string, who: Character) => VNode} */
function card(session, id, who) {
  const picked = session.picked.has(id);
  const toggle = () => {
    if (!session.picked.delete(id)) session.picked.add(id);
    session.redraw();
  };
  const name = h("h2", {}, who.name);
  const box = h("input", { type: "checkbox", checked: picked, onchange: toggle });
  const owner = who.owner ? session.state.seats[who.owner]?.name : null;
  const classes = ["character", who.health_word, `seen-${who.visibility}`, picked ? "picked" : ""];
  return h(
    "article",
    { key: id, class: classes.join(" "), tabindex: -1, "aria-label": who.name },
    h(
      "div",
      { class: "row spread top" },
      session.isWatcher ? name : h("label", { class: "pick" }, box, name),
      h("span", { class: "status" }, titled(who.status === "up" ? who.health_word : who.status)),
    ),
    owner && owner !== who.name && h("p", { class: "hint" }, `Played by ${owner}`),
    health(session, who),
    conditions(session, id, who),
    !session.isWatcher && who.sheet && footer(session, id, who),
  );
}

/** @type {(session: Session, who: Character) => Child} */
function health({ drawing, state }, who) {
  if (!who.sheet || !who.bar) return null;
  try {
    return drawing.draw?.(who.sheet, kit, who, state.clock) ?? kit.bar("Health", who.bar);
  } catch (error) {
    console.error("The game's drawing failed:", error);
    return kit.bar("Health", who.bar);
  }
}

/** @type {(session: Session, id: string, who: Character) => Child} */
function conditions(session, id, who) {
  const chips = who.conditions.map(({ name, last_round, ...more }) => {
    const terms = Object.entries(more)
      .filter(([, value]) => value)
      .map(([key, value]) => (value === true ? withSpaces(key) : `${withSpaces(key)} ${value}`));
    const text = [name, ...terms, last_round && `to round ${last_round}`]
      .filter(Boolean)
      .join(" · ");
    const onclick = () => session.send("remove_condition", { targets: [id], name });
    const remove = h("button", { onclick, "aria-label": `Remove ${name} from ${who.name}` }, "×");
    return h("li", { key: name }, text, (session.isGm || session.owns(who)) && remove);
  });
  return chips.length > 0 && h("ul", { class: "conditions", "aria-label": "Conditions" }, chips);
}

/** @type {(session: Session, id: string, who: Character) => Child} */
function footer(session, id, who) {
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) =>
    session.send("edit_character", { target: id, visibility: target.value });
  const seenAs = h(
    "select",
    { value: who.visibility, onchange, "aria-label": `Visibility of ${who.name}` },
    Object.entries(SEEN_AS).map(([value, label]) => h("option", { value }, label)),
  );
  /** @type {(label: string, onclick: () => void) => Child} */
  const button = (label, onclick) =>
    h("button", { class: "quiet", onclick, "aria-label": `${label}: ${who.name}` }, label);
  return h(
    "div",
    { class: "row foot" },
    button("Sheet", () => showSheet(session, id)),
    session.isGm && [
      button("Edit", () => openForm(session, "edit_character", { target: id })),
      seenAs,
    ],
  );
}

/** @type {(session: Session, id: string) => void} */
function showSheet(session, id) {
  const rows = () =>
    Object.entries(session.state.characters[id]?.sheet ?? {}).map(([name, value]) =>
      h("div", { key: name }, h("dt", {}, titled(name)), h("dd", {}, formatValue(value))),
    );
  session.show({ title: session.nameOf(id), view: () => h("dl", { class: "sheet" }, rows()) });
}
