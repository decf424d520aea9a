/** One character in full: the game's drawing, conditions, and what can be done about them. */

import { openForm } from "./actions.js";
import { inTableOrder } from "./arrangement.js";
import { pendingList } from "./connection.js";
import { h } from "./dom.js";
import { barStrip, kit } from "./kit.js";
import { moveBy, neighbours } from "./moving.js";
import { noCharacterYet } from "./newcomers.js";
import { editNotes, mayWriteNotes, noteTexts } from "./notes.js";
import { riskOnCard } from "./odds.js";
import { clockTime, formatValue, SEEN_AS, statusOf, titled, withSpaces } from "./words.js";

/**
 * @import { Character, Json } from "../client.js"
 * @import { Child } from "./dom.js"
 * @import { Session } from "./session.js"
 */

/** @type {(session: Session, id: string) => string} */
export function classesOf({ state, picks, turns }, id) {
  const who = state.characters[id];
  const marks = [picks.ids.has(id) && "picked", turns.current === id && "current"];
  return [who.health_word, `seen-${who.visibility}`, ...marks].filter(Boolean).join(" ");
}

/** @type {(session: Session, id: string) => Child} */
export function characterCard(session, id) {
  const { name } = session.state.characters[id];
  const props = { key: id, class: `character ${classesOf(session, id)}`, tabindex: -1 };
  return h("article", { ...props, "aria-label": name }, top(session, id), body(session, id));
}

/** @type {(session: Session, ids: string[]) => Child} Just a name and a bar, or a status, for each. */
export function glance(session, ids) {
  const tiles = ids.map((id) => {
    const who = session.state.characters[id];
    const status = [statusOf(who), ...who.conditions.map(({ name }) => name)].join(" · ");
    const props = { key: id, class: classesOf(session, id) };
    return h(
      "li",
      props,
      h("b", {}, who.name),
      " ",
      h("span", {}, status),
      who.bar && barStrip(who.bar),
    );
  });
  return tiles.length > 0 && h("ul", { class: "glance", "aria-label": "Others" }, tiles);
}

/** @param {Session} session The one last picked; or else a player's own, or whoever has the turn. */
export function shownCharacter(session) {
  const { picks, own, turns, state, isGm } = session;
  const picked = isGm || picks.ids.size ? picks.last : null;
  const candidates = [picked, ...(isGm ? [] : own), turns.current];
  return candidates.find((id) => id && id in state.characters) ?? inTableOrder(session)[0];
}

/** @param {Session} session */
export function details(session) {
  const id = shownCharacter(session);
  const lacksOwn = !session.isGm && !session.own.length && !session.picked.length;
  const vacant = lacksOwn
    ? noCharacterYet(session)
    : h("div", { class: "vacant" }, h("p", {}, "A picked character is shown here."));
  return h(
    "section",
    { class: "details", "aria-label": "Details", tabindex: 0 },
    id && !lacksOwn
      ? h(
          "div",
          { key: id, class: `character ${classesOf(session, id)}` },
          top(session, id),
          body(session, id),
        )
      : vacant,
  );
}

/** @type {(session: Session, id: string) => void} Where there is no room beside the list. */
export function showCard(session, id) {
  const card = () => {
    const who = session.state.characters[id];
    if (!who) return h("p", {}, "They are no longer at the table.");
    const status = h("p", {}, h("span", { class: "status" }, statusOf(who)));
    return h("div", { class: `character ${who.health_word}` }, status, body(session, id));
  };
  session.show({ title: session.nameOf(id), view: card });
}

/** @type {(session: Session, id: string) => Child} */
function top(session, id) {
  const who = session.state.characters[id];
  const name = h("h2", {}, who.name);
  const needsPicking = session.narrow && !session.isWatcher && session.own.length > 1;
  const checked = session.picks.ids.has(id);
  const box = h("input", { type: "checkbox", checked, onchange: () => session.picks.toggle(id) });
  return h(
    "div",
    { class: "row spread top" },
    needsPicking ? h("label", { class: "pick" }, box, name) : name,
    h("span", { class: "status" }, statusOf(who)),
  );
}

/** @type {(session: Session, id: string) => Child} */
function body(session, id) {
  const who = session.state.characters[id];
  const owner = session.state.seats[who.owner ?? ""]?.name;
  const isPlayed = owner && owner !== who.name && !session.owns(who);
  const about = [isPlayed && `Played by ${owner}`, who.claimable && "Waits for a player", who.group]
    .filter(Boolean)
    .join(" · ");
  return [
    about && h("p", { class: "hint" }, about),
    health(session, who),
    riskOnCard(session, id),
    pendingList(session, id),
    conditions(session, id, who),
    noteTexts(who),
    !session.isWatcher && who.sheet && footer(session, id, who),
  ];
}

/** @type {(session: Session, who: Character) => Child} */
export function health({ drawing, state }, who) {
  if (!who.sheet || !who.bar) return null;
  try {
    return drawing.draw?.(who.sheet, kit, who, state.clock) ?? kit.bar("Health", who.bar);
  } catch (error) {
    console.error("The game's drawing failed:", error);
    return kit.bar("Health", who.bar);
  }
}

/** @type {(session: Session, condition: Json) => string} */
export function conditionText(session, { name, last_round, until, ongoing, ...more }) {
  const terms = Object.entries(more)
    .filter(([, value]) => value)
    .map(([key, value]) =>
      value === true ? withSpaces(key) : `${withSpaces(key)} ${formatValue(value)}`,
    );
  const left = last_round - session.state.clock.round + 1;
  const rounds = last_round && (left > 1 ? `${left} rounds` : "this round");
  const harm = ongoing && `${Object.values(ongoing).map(formatValue).join(" ")} a round`;
  return [name, ...terms, harm, rounds, until && untilText(session, until)]
    .filter(Boolean)
    .join(" · ");
}

/** @type {(session: Session, until: Json) => string} */
function untilText(session, until) {
  if (until.minute !== undefined) return `until ${clockTime(until.minute)}`;
  if (!until.at) return `until ${formatValue(until)}`;
  const whose = until.turn_of ? `${session.nameOf(until.turn_of)}'s` : "someone's";
  return `to the ${until.at} of ${whose} turn`;
}

/** @type {(session: Session, id: string, who: Character) => Child} */
function conditions(session, id, who) {
  const chips = who.conditions.map((held) => {
    const { name } = held;
    const onclick = () => session.send("remove_condition", { targets: [id], name });
    const remove = h("button", { onclick, "aria-label": `Remove ${name} from ${who.name}` }, "×");
    return h(
      "li",
      { key: name },
      conditionText(session, held),
      (session.isGm || session.owns(who)) && remove,
    );
  });
  return chips.length > 0 && h("ul", { class: "conditions", "aria-label": "Conditions" }, chips);
}

/** @type {(session: Session, id: string) => boolean} */
export function mayGiveTurn({ isGm, turns, state }, id) {
  const isWaiting = turns.order.includes(id) && turns.current !== id;
  return isGm && state.clock.combat && isWaiting && state.characters[id].health_word !== "dead";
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
    session.isGm && button("Edit", () => editCharacter(session, id)),
    mayWriteNotes(session, id) && button("Notes", () => editNotes(session, id)),
    session.isGm && button("More", () => showMore(session, id)),
    session.isGm && !who.benched && seenAs,
  );
}

/** @type {(session: Session, id: string) => void} What a GM does less often to one character. */
function showMore(session, id) {
  /** @type {(label: string, run: () => unknown) => Child} */
  const tile = (label, run) => {
    const onclick = () => {
      session.show(null);
      run();
    };
    return h("button", { onclick }, label);
  };
  const save = () =>
    openForm(
      session,
      "save_template",
      { name: session.nameOf(id).replace(/ \d+$/, "") },
      { fixed: { from: id }, hides: ["sheet"], title: "Save to the library" },
    );
  const remove = () => openForm(session, "remove_character", {}, { fixed: { target: id } });
  const view = () => {
    const ids = neighbours(session, id);
    const place = ids.indexOf(id);
    /** @type {(label: string, by: number) => Child} It stays open, for a move of several places. */
    const move = (label, by) => h("button", { onclick: () => moveBy(session, id, by) }, label);
    const after = place > 0 ? `, after ${session.nameOf(ids[place - 1])}` : "";
    return [
      h(
        "div",
        { class: "tiles" },
        mayGiveTurn(session, id) &&
          tile("Give the turn", () => session.send("set_turn", { target: id })),
        tile("Save to the library", save),
        tile("Remove", remove),
      ),
      ids.length > 1 &&
        h(
          "div",
          {},
          h("h3", { "aria-live": "polite" }, `Number ${place + 1} of ${ids.length}${after}`),
          h("div", { class: "tiles" }, move("Move up", -1), move("Move down", 1)),
        ),
    ];
  };
  session.show({ title: session.nameOf(id), view });
}

/** @type {(session: Session, target: string) => void} */
export function editCharacter(session, target) {
  const title = `Edit ${session.nameOf(target)}`;
  openForm(session, "edit_character", {}, { fixed: { target }, title, verb: "Save" });
}

/** @type {(session: Session, id: string) => void} */
function showSheet(session, id) {
  const view = () => sheetList(session, session.state.characters[id]?.sheet ?? {});
  session.show({ title: session.nameOf(id), view });
}

/** @type {(session: Session, sheet: Json) => Child} */
export function sheetList({ drawing: { describeItem } }, sheet) {
  /** @type {(name: string, value: any) => string} */
  const text = (name, value) => {
    if (typeof value === "number" && /_(at|since|until)$/.test(name)) return clockTime(value);
    if (describeItem && value?.[0]?.id !== undefined) return value.map(describeItem).join("; ");
    return formatValue(value);
  };
  const rows = Object.entries(sheet).map(([name, value]) =>
    h("div", { key: name }, h("dt", {}, titled(name)), h("dd", {}, text(name, value))),
  );
  return h("dl", { class: "sheet", tabindex: 0 }, rows);
}
