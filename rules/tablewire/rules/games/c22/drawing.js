/**
 * How the table page draws this game.
 * @import { Drawing } from "../../../../../client-stub/tablewire/web/panel/session.js"
 */

/** @type {Record<string, string>} */
const SUITS = { H: "♥", D: "♦", C: "♣", S: "♠" };
/** @type {Record<string, string>} */
const JOKERS = { RJ: "Red Joker", BJ: "Black Joker" };

export const characterButtons = ["draw", "adrenaline_rush", "recuperate", "comfort", "start_rest"];

export const tableButtons = () => ["rest"];

/** @param {string} card */
const faceUp = (card) => ({
  face: JOKERS[card] ?? card.replace(/.$/, (suit) => SUITS[suit]),
  tone: /[HD]$|^RJ$/.test(card) ? "danger" : "plain",
});

/** @type {Drawing["draw"]} */
export const draw = (sheet, kit, _who, clock) => {
  const { draw_pile, discards, removed, recovery_points, max_recovery_points } = sheet;
  const rested = clock.minutes - sheet.resting_since;
  return [
    kit.bar("Health", { value: sheet.health, max: sheet.max_health, temp: sheet.temp_health }),
    sheet.soaks && [
      kit.pools("Deck", `${draw_pile} to draw`, [
        { count: draw_pile, tone: "energy" },
        { count: discards.length, tone: "spent" },
        { count: removed.length, tone: "danger" },
      ]),
      kit.pile("Discards", discards.map(faceUp)),
      kit.pile("Removed", removed.map(faceUp)),
    ],
    kit.facts(
      { text: `Recovery points ${recovery_points} / ${max_recovery_points}` },
      clock.combat && { text: `Main actions taken ${sheet.main_actions}` },
      sheet.resting_since !== null && {
        text: `Resting for ${Math.floor(rested / 60)} h ${rested % 60} min`,
        tone: "energy",
      },
    ),
  ];
};

/** What the front page asks when a room is made. */
export const roomQuestions = {
  zero_health: {
    question: "What happens at 0 Health?",
    answers: [
      ["unconscious", "They fall unconscious"],
      ["dead", "They die"],
    ],
  },
};
