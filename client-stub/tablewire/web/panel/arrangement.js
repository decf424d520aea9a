/**
 * The order of the list, and its sections.
 *
 * @import { Session } from "./session.js"
 * @typedef {object} Section
 * @property {string} key
 * @property {string} title Empty for a section that needs no heading.
 * @property {string[]} ids
 * @property {string | null} [group]
 * @property {boolean} [folds] Whether it starts folded away.
 * @typedef {{dead: boolean, urgency: number | null}} Standing
 */

import { urgencyOf } from "./attention.js";

// A laptop shows this many rows, so in a longer list the dying could be out of sight.
const MOST_IN_SIGHT = 16;

/** @param {Session} session Everyone: those who take turns in that order, and then the others. */
export function inTableOrder({ state, turns }) {
  const { characters } = state;
  const byPosition = Object.keys(characters).sort(
    (a, b) => (characters[a].position ?? 0) - (characters[b].position ?? 0),
  );
  return [...new Set([...turns.order.filter((id) => id in characters), ...byPosition])];
}

/** @type {(session: Session, id: string) => Standing} */
export function standingOf(session, id) {
  const who = session.state.characters[id];
  const isCrowded = Object.keys(session.state.characters).length > MOST_IN_SIGHT;
  const byNeed = session.narrow || (isCrowded && !session.turns.order.length);
  const urgency = session.isGm && byNeed ? urgencyOf(session, who) : null;
  return { dead: who.health_word === "dead", urgency };
}

/** @type {(session: Session, ids: string[], standing: (id: string) => Standing) => Section[]} */
export function sectionsOf(session, ids, standing) {
  const { characters } = session.state;
  const inOrder = new Set(session.turns.order);
  /** @type {Map<string, Section & {rank: number}>} */
  const sections = new Map();

  /** @type {(id: string) => Omit<Section, "ids"> & {rank: number}} */
  function placeOf(id) {
    const { group, benched } = characters[id];
    const { dead, urgency } = standing(id);
    if (urgency !== null) return { rank: 0, key: "urgent", title: "Needs attention" };
    if (dead && id !== session.turns.current)
      return { rank: 5, key: "dead", title: "Dead", folds: true };
    if (benched)
      return { rank: 4, key: `benched ${group}`, title: `${group}, benched`, group, folds: true };
    if (inOrder.has(id)) return { rank: 1, key: "order", title: "Turn order" };
    if (group) return { rank: 3, key: `group ${group}`, title: group, group };
    return { rank: 2, key: "rest", title: inOrder.size ? "Not in the order" : "Everyone else" };
  }

  for (const id of ids) {
    const place = placeOf(id);
    if (!sections.has(place.key)) sections.set(place.key, { ...place, ids: [] });
    sections.get(place.key)?.ids.push(id);
  }
  sections
    .get("urgent")
    ?.ids.sort((a, b) => Number(standing(a).urgency) - Number(standing(b).urgency));
  const sorted = [...sections.values()].sort((a, b) => a.rank - b.rank);
  if (["order", "rest"].includes(sorted[0]?.key)) sorted[0].title = "";
  return sorted;
}
