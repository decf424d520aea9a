/**
 * How the table page draws this game.
 * @import { Button, Drawing } from "../../../../../client-stub/tablewire/web/panel/session.js"
 */

/** @type {Record<string, string>} */
const SUITS = { H: "♥", D: "♦", C: "♣", S: "♠" };
/** @type {Record<string, string>} */
const JOKERS = { RJ: "Red Joker", BJ: "Black Joker" };

const SUITS_BY_INITIATIVE = "♥♦♣♠";

/** @type {Button["when"]} */
const mayRecover = ({ sheet, status }) => status === "up" && sheet?.recovery_points > 0;

/** @type {Drawing["characterButtons"]} */
export const characterButtons = [
  { action: "draw", when: ({ sheet, status }) => status === "up" && sheet?.soaks },
  { action: "adrenaline_rush", when: mayRecover },
  { action: "recuperate", when: mayRecover },
  "comfort",
  { action: "first_aid", when: ({ status }, { clock }) => !clock.combat && status !== "dead" },
  {
    action: "start_rest",
    when: ({ sheet, status }, { clock }) =>
      !clock.combat && status !== "dead" && sheet?.resting_since === null,
  },
  { action: "end_rest", when: ({ sheet }) => typeof sheet?.resting_since === "number" },
];

/** @type {Drawing["newSheet"]} */
export const newSheet = (owned) => ({ soaks: owned });

/** @type {NonNullable<Drawing["answers"]>} */
export function answers({ action, least }) {
  if (action !== "soak") return undefined;
  return [{ label: least ? `Soak only ${least}` : "Take it all", args: { amount: least } }];
}

/** @type {NonNullable<Drawing["stakes"]>} */
export function stakes({ id, action, least, damage, unpreventable }, { sheet, prompts }) {
  if (action !== "soak" || !sheet || prompts?.[0].id !== id) return undefined;
  // No deck cancels more than it has cards, so greater amounts all come to the same.
  const most = Math.min(damage - unpreventable, sheet.draw_pile + sheet.discards.length);
  const amounts = Array.from({ length: Math.max(most - least, 0) + 1 }, (_, more) => least + more);
  const choices = amounts.map((amount) => ({ label: String(amount), args: { amount } }));
  // The choice lies around the amount that would leave no Health.
  const opensAt = Math.max(damage - sheet.health - sheet.temp_health - least, 0);
  return { choices, expected: ["cards_lost"], opensAt };
}

/** @type {NonNullable<Drawing["readCards"]>} Cards may be typed as they are drawn. */
export function readCards(text) {
  const letters = Object.fromEntries(Object.entries(SUITS).map(([letter, suit]) => [suit, letter]));
  return text
    .replace(/\b(r|b)(?:ed|lack)\s*joker\b/gi, "$1J")
    .replace(/\s*([♥♦♣♠])\uFE0F?/g, (_, suit) => `${letters[suit]} `)
    .trim();
}

/** @type {NonNullable<Drawing["showInitiative"]>} The card that an initiative stands for. */
export function showInitiative(value) {
  const suit = SUITS_BY_INITIATIVE[Math.floor(value / 100) - 1];
  return suit ? `${Math.floor(value % 100)}${suit}` : String(value);
}

export const tableButtons = () => ["rest"];

/** @param {string} card */
const faceUp = (card) => ({
  face: JOKERS[card] ?? card.replace(/.$/, (suit) => SUITS[suit]),
  tone: /[HD]$|^RJ$/.test(card) ? "danger" : "plain",
});

/** @type {Drawing["brief"]} */
export const brief = ({ soaks, draw_pile }) => (soaks ? `Deck ${draw_pile}` : "");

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
