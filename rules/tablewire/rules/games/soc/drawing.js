/**
 * How the table page draws this game.
 * @import { Button, Drawing } from "../../../../../client-stub/tablewire/web/panel/session.js"
 */

const FATAL_MARKS = 3;

/** @type {(day: string) => Button["when"]} */
const mayRest =
  (day) =>
  ({ sheet, status }, { clock }) =>
    !clock.combat && ["up", "stable"].includes(status) && sheet?.[day] !== clock.day;

/** @type {Button["when"]} */
const mayPractise = ({ sheet, status }) => status === "up" && sheet?.leaves.length > 0;

/** @type {Drawing["characterButtons"]} */
export const characterButtons = [
  "attack",
  {
    action: "stabilize",
    when: ({ status, conditions }) =>
      status === "dying" ||
      (status !== "dead" && conditions.some(({ name }) => /^bleeding$/i.test(name))),
  },
  { action: "skill_check", when: ({ status }) => status === "up" },
  { action: "short_rest", when: mayRest("short_rest_day") },
  {
    action: "night_rest",
    label: "Sleep",
    args: { sleep_only: true },
    when: mayRest("night_rest_day"),
  },
  {
    action: "night_rest",
    label: "Rest to train",
    args: { sleep_only: false },
    when: mayRest("night_rest_day"),
  },
  {
    action: "eat",
    when: ({ sheet, status }, { clock }) =>
      !clock.combat && status !== "dead" && sheet?.rations > 0 && sheet?.meal_day !== clock.day,
  },
  { action: "meditate", when: mayPractise },
  { action: "train", when: mayPractise },
];

export const conditions = ["Bleeding"];

/** @type {Drawing["newSheet"]} */
export const newSheet = (owned) => ({ rations: owned ? 7 : null });

export const revival = { closer_to_death: 0 };

/** @type {NonNullable<Drawing["attention"]>} */
export function attention({ closer_to_death: marks }, { status }) {
  const text = `${marks} of ${FATAL_MARKS} marks`;
  if (status === "dying") return { text, minutes: (FATAL_MARKS - marks) / 10 };
  return status === "stable" ? { text, minutes: Number.POSITIVE_INFINITY } : null;
}

export const tableButtons = () => ["end_day"];

/** @type {Drawing["brief"]} */
export const brief = ({ energy, temp_energy }) => `Energy ${energy + temp_energy}`;

/** @type {Drawing["draw"]} */
export const draw = (sheet, kit, who) => {
  /** @type {(label: string, kind: string, face: string) => ReturnType<typeof kit.cards>} */
  const hand = (label, kind, face) => {
    const [held, most, temp] = [sheet[kind], sheet[`max_${kind}`], sheet[`temp_${kind}`]];
    return kit.cards(label, `${held} / ${most}${temp ? ` +${temp}` : ""}`, [
      { count: held, tone: kind, face },
      { count: most - held, tone: "spent" },
      { count: temp, tone: "temp", face },
    ]);
  };
  const marks = sheet.closer_to_death;
  return [
    hand("Health", "health", "♥"),
    hand("Energy", "energy", "◆"),
    (marks > 0 || who.health_word === "down") &&
      kit.cards("Closer to Death", `${marks} / ${FATAL_MARKS}`, [
        { count: marks, tone: "danger", face: "†" },
        { count: Math.max(FATAL_MARKS - marks, 0), tone: "spent" },
      ]),
    kit.facts(
      sheet.hero_points > 0 && { text: `Hero Points ${sheet.hero_points}` },
      sheet.rations !== null && { text: `Rations ${sheet.rations}` },
      sheet.days_unfed > 0 && { text: `Days unfed ${sheet.days_unfed}`, tone: "danger" },
      sheet.leaves.length > 0 && { text: "May Meditate or Train", tone: "energy" },
    ),
  ];
};

/** What the front page asks when a room is made. */
export const roomQuestions = {
  death_saves: {
    question: "Who rolls a death save?",
    answers: [
      ["auto", "The server, at once"],
      ["ask", "The player is asked"],
    ],
  },
};
