/**
 * How the table page draws this game.
 * @import { Button, Drawing } from "../../../../../client-stub/tablewire/web/panel/session.js"
 */

const DECIDING_SAVES = 3;

/** @type {Button["when"]} */
const mayRest = ({ status }, { clock }) => !clock.combat && status === "up";

/** @type {Drawing["characterButtons"]} */
export const characterButtons = [
  {
    action: "stabilize",
    when: ({ status, conditions }) =>
      status === "dying" ||
      (status === "up" && conditions.some(({ name }) => /^unconscious$/i.test(name))),
    asks: true,
  },
  { action: "grant_temporary", label: "Temp HP" },
  { action: "concentrate", when: ({ status }) => status === "up" },
  { action: "end_concentration", when: ({ sheet }) => sheet?.concentrating },
  { action: "short_rest", when: mayRest, asks: true },
  { action: "long_rest", when: mayRest, asks: true },
];

export const mainFields = ["max_hp", "hp", "armor_class", "initiative_bonus"];

export const revival = { death_successes: 0, death_failures: 0 };

/** @type {Drawing["brief"]} */
export const brief = ({ concentrating, armor_class }) =>
  `${concentrating ? "Concentrating · " : ""}AC ${armor_class}`;

/** @type {NonNullable<Drawing["attention"]>} */
export function attention({ death_successes: passed, death_failures: failed }, { status }) {
  if (status === "stable") return { text: "Wakes in time", minutes: Number.POSITIVE_INFINITY };
  const minutes = (DECIDING_SAVES - failed) / 10;
  return status === "dying" ? { text: `${passed} passed, ${failed} failed`, minutes } : null;
}

export const tableButtons = () => [];

/** @type {Drawing["draw"]} */
export const draw = (sheet, kit, who) => {
  /** @type {(label: string, count: number, tone: string, face: string) => ReturnType<typeof kit.boxes>} */
  const saves = (label, count, tone, face) =>
    who.status === "dying" &&
    kit.boxes(label, `${count} / ${DECIDING_SAVES}`, [
      { count, tone, face },
      { count: DECIDING_SAVES - count, tone: "spent" },
    ]);
  /** @type {(label: string, types: string[]) => {text: string} | false} */
  const defence = (label, types) => types.length > 0 && { text: `${label} ${types.join(", ")}` };
  const hitDice = Object.entries(sheet.hit_dice)
    .filter(([, all]) => all > 0)
    .map(([die, all]) => `${all - (sheet.hit_dice_spent[die] ?? 0)}/${all} ${die}`);
  const maximum = sheet.current_max_hp;
  return [
    kit.bar("Hit points", { value: sheet.hp, max: maximum, temp: sheet.temp_hp }),
    saves("Saves passed", sheet.death_successes, "health", "✓"),
    saves("Saves failed", sheet.death_failures, "danger", "✕"),
    kit.facts(
      { text: `AC ${sheet.armor_class}` },
      sheet.bloodied && who.status === "up" && { text: "Bloodied", tone: "danger" },
      sheet.concentrating && { text: `Concentrating on ${sheet.concentrating}`, tone: "energy" },
      sheet.exhaustion > 0 && { text: `Exhaustion ${sheet.exhaustion}`, tone: "warning" },
      maximum !== sheet.max_hp && { text: `Usual maximum ${sheet.max_hp}` },
      // A monster's hit dice would only crowd its card.
      !sheet.dies_at_zero && hitDice.length > 0 && { text: `Hit dice ${hitDice.join(", ")}` },
      sheet.dies_at_zero && who.owner !== null && { text: "Dies at 0", tone: "danger" },
      defence("Resists", sheet.resistances),
      defence("Immune to", sheet.immunities),
      defence("Vulnerable to", sheet.vulnerabilities),
    ),
  ];
};

/** What the front page asks when a room is made. */
export const roomQuestions = {
  edition: {
    question: "Which year's rules do you play?",
    answers: [
      ["2024", "2024"],
      ["2014", "2014"],
    ],
  },
  death_saves: {
    question: "Who rolls a death save?",
    answers: [
      ["ask", "The player is asked"],
      ["auto", "The server, at once"],
    ],
  },
};
