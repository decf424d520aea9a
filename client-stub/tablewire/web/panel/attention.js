/**
 * Who needs the GM's attention, and how soon.
 * @import { Character } from "../client.js"
 * @import { Need, Session } from "./session.js"
 */

// Where a game says nothing, one who is down comes after all who have a time.
const SOME_TIME = 1e9;

/** @type {(session: Session, who: Character) => Need | null} */
export function needOf({ drawing, state }, who) {
  if (!who.sheet || who.health_word === "dead") return null;
  try {
    if (drawing.attention) return drawing.attention(who.sheet, who, state.clock) ?? null;
  } catch (error) {
    console.error("The game's drawing failed:", error);
  }
  return who.health_word === "down" ? { text: "Down", minutes: SOME_TIME } : null;
}

/** @type {(session: Session, who: Character) => number | null} The lower, the more urgent. */
export function urgencyOf(session, who) {
  const minutes = needOf(session, who)?.minutes;
  if (minutes !== undefined) return Math.min(minutes, 3 * SOME_TIME);
  return who.prompts?.length ? 2 * SOME_TIME : null;
}
