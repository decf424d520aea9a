/** One character, as a row of the list. */

import { needOf } from "./attention.js";
import { classesOf, conditionText, showCard } from "./characters.js";
import { pendingMarks, waitingFor } from "./connection.js";
import { h } from "./dom.js";
import { barStrip } from "./kit.js";
import { dragging } from "./moving.js";
import { riskOfDeath, riskOnRow } from "./odds.js";
import { typeInitiative } from "./turns.js";
import { statusOf } from "./words.js";

/**
 * @import { Character } from "../client.js"
 * @import { Child, VNode } from "./dom.js"
 * @import { Share } from "./picks.js"
 * @import { Session } from "./session.js"
 * @typedef {(id: string, event: MouseEvent) => void} OnName
 */

/** @type {WeakMap<Character, {dependencies: unknown[], row: VNode}>} */
const cache = new WeakMap();

/** @type {(session: Session, id: string, onName: OnName) => VNode} */
export function characterRow(session, id, onName) {
  const { picks, turns, state, narrow } = session;
  const who = state.characters[id];
  const dependencies = [
    ...[
      session,
      narrow,
      state.clock,
      state.room,
      state.seats,
      picks.ids.has(id),
      picks.shares.get(id),
    ],
    ...[turns.current === id, turns.acted[id], turns.order.length > 0],
    JSON.stringify([waitingFor(session, id), riskOfDeath(session, id)]),
  ];
  const last = cache.get(who);
  if (last?.dependencies.every((value, index) => value === dependencies[index])) return last.row;
  const fresh = row(session, id, onName);
  cache.set(who, { dependencies, row: fresh });
  return fresh;
}

/** @type {(session: Session, id: string, onName: OnName) => VNode} */
function row(session, id, onName) {
  const { picks, turns, state, narrow } = session;
  const who = state.characters[id];
  const picked = picks.ids.has(id);
  const box = h("input", {
    type: "checkbox",
    checked: picked,
    onchange: () => picks.toggle(id),
    "aria-label": `Pick ${who.name}`,
  });
  const owner = who.claimable ? "unclaimed" : state.seats[who.owner ?? ""]?.name;
  const tag = who.visibility === "hidden" ? "hidden" : session.owns(who) ? "you" : owner;
  const name = h(
    "button",
    {
      class: "name",
      tabindex: -1,
      onclick: (/** @type {MouseEvent} */ event) => onName(id, event),
    },
    h("b", {}, who.name),
    tag && tag !== who.name && [" ", h("small", {}, tag)],
  );
  const open = h(
    "button",
    {
      class: "quiet open",
      onclick: () => showCard(session, id),
      "aria-label": `Details: ${who.name}`,
    },
    "›",
  );
  return h(
    "article",
    {
      key: id,
      class: `line ${classesOf(session, id)}`,
      "data-id": id,
      tabindex: -1,
      "aria-label": who.name,
      "aria-current": turns.current === id && "true",
      ...dragging(session, id),
    },
    h("label", { class: "box" }, box),
    turns.order.length > 0 && initiative(session, id),
    name,
    health(who, riskOnRow(session, id)),
    h(
      "div",
      { class: "state" },
      h("span", { class: "status" }, statusOf(who)),
      pendingMarks(session, id),
      marks(session, who),
    ),
    !narrow && h("span", { class: "brief" }, brief(session, who)),
    h(
      "div",
      { class: "shares" },
      picked && [share(session, id, "halved"), share(session, id, "doubled")],
    ),
    narrow && open,
  );
}

/** @type {(session: Session, id: string) => Child} */
function initiative(session, id) {
  const { turns, state, drawing, isGm } = session;
  const { name, initiative: value = null } = state.characters[id];
  const text = value === null ? "–" : (drawing.showInitiative?.(value) ?? String(value));
  const hasActed =
    state.clock.combat && turns.acted[id] === state.clock.round && turns.current !== id;
  const props = {
    class: hasActed ? "initiative acted" : "initiative",
    title: hasActed ? "Has acted" : "Initiative",
  };
  const said = hasActed && h("span", { class: "unseen" }, ", has acted");
  if (!isGm || session.narrow) return h("span", props, text, said);
  const label = `Initiative of ${name}: ${text}${hasActed ? ", has acted" : ""}`;
  return h(
    "button",
    { ...props, tabindex: -1, "aria-label": label, onclick: () => typeInitiative(session, id) },
    text,
  );
}

/** @type {(session: Session, who: Character) => Child} */
function brief({ drawing }, { sheet }) {
  try {
    return sheet && drawing.brief?.(sheet);
  } catch (error) {
    console.error("The game's drawing failed:", error);
    return null;
  }
}

/** @type {(who: Character, risk: Child) => Child} */
function health({ bar }, risk) {
  if (!bar) return h("div", { class: "health-cell" });
  const figure = [
    h("b", {}, bar.value),
    ` / ${bar.max}`,
    bar.temp > 0 && h("em", {}, ` +${bar.temp}`),
  ];
  return h(
    "div",
    { class: "health-cell" },
    barStrip(bar),
    h("p", {}, h("span", { class: "unseen" }, "Health "), figure),
    risk,
  );
}

/** @type {(session: Session, who: Character) => Child} */
function marks(session, who) {
  const need = needOf(session, who);
  return [
    need && need.text !== "Down" && h("span", { class: "need" }, need.text),
    Boolean(who.prompts?.length) && h("span", { class: "chip asked" }, "Choosing"),
    who.conditions.map((held) =>
      h("span", { class: "chip", title: conditionText(session, held) }, held.name),
    ),
  ];
}

/** @type {(session: Session, id: string, kind: Share) => Child} */
function share(session, id, kind) {
  const { isGm, own, state } = session;
  const mayHit = isGm || own.includes(id) || state.room.options.players_may_target === "visible";
  if (!mayHit || !session.argsOf("damage")[kind]?.["x-among"]) return null;
  const [face, verb] = kind === "halved" ? ["½", "Halve"] : ["×2", "Double"];
  const props = {
    "aria-label": `${face} ${verb}: ${session.nameOf(id)}`,
    "aria-pressed": String(session.picks.shares.get(id) === kind),
    title: `${verb} the damage (${kind === "halved" ? "H" : "X"})`,
    onclick: () => session.picks.toggleShare(id, kind),
  };
  return h("button", props, face);
}
