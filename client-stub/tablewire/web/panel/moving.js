/** Giving a character another place in the list, or in the turn order. */

import { inTableOrder, sectionsOf, standingOf } from "./arrangement.js";

/** @import { Session } from "./session.js" */

/** @type {(session: Session, id: string) => string[]} Those among whom it can move, itself included. */
export function neighbours(session, id) {
  if (!session.may("move_character")) return [];
  const standing = (/** @type {string} */ one) => ({ ...standingOf(session, one), urgency: null });
  const sections = sectionsOf(session, inTableOrder(session), standing);
  return sections.find(({ ids }) => ids.includes(id))?.ids ?? [];
}

/** @type {(session: Session, id: string, by: number) => void} */
export function moveBy(session, id, by) {
  const ids = neighbours(session, id);
  moveTo(session, id, ids[ids.indexOf(id) + by]);
}

/**
 * Put a character just past another. In the turn order, it takes that one's initiative.
 * @type {(session: Session, target: string, other: string | undefined) => void}
 */
export function moveTo(session, target, other) {
  const ids = neighbours(session, target);
  if (!other || other === target || !ids.includes(other)) return;
  // Until the last move is answered, the list is not yet as the person has made it.
  if (session.table.unsent.some(({ action }) => action === "move_character")) return;
  const { characters } = session.state;
  const value = characters[other].initiative ?? null;
  if (session.turns.order.includes(other) && value !== characters[target].initiative) {
    session.send("set_initiative", { target, value });
  }
  const byPosition = Object.keys(characters)
    .filter((id) => id !== target)
    .sort((a, b) => Number(characters[a].position) - Number(characters[b].position));
  const isDown = ids.indexOf(other) > ids.indexOf(target);
  const before = isDown ? byPosition[byPosition.indexOf(other) + 1] : other;
  session.send("move_character", { target, ...(before && { before }) });
}

/**
 * What makes a row one to drag, and to drop another on.
 * @type {(session: Session, id: string) => Record<string, unknown>}
 */
export function dragging(session, id) {
  if (!session.may("move_character") || session.narrow) return {};
  const type = "application/x-tablewire-character";
  return {
    draggable: "true",
    ondragstart: (/** @type {DragEvent} */ { dataTransfer }) => dataTransfer?.setData(type, id),
    ondragover(/** @type {DragEvent} */ event) {
      if (event.dataTransfer?.types.includes(type)) event.preventDefault();
    },
    ondrop(/** @type {DragEvent} */ event) {
      event.preventDefault();
      const dragged = event.dataTransfer?.getData(type) ?? "";
      if (neighbours(session, dragged).includes(id)) moveTo(session, dragged, id);
      else session.refuse("A row moves only within its part of the list. Group gives it another.");
    },
  };
}
