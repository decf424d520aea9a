/**
 * How the table page draws this game.
 * @import { Drawing } from "../../../../../client-stub/tablewire/web/panel/session.js"
 */

/** @type {Drawing["characterButtons"]} */
export const characterButtons = [
  { action: "bid", when: ({ status }) => status === "up" },
  { action: "treat", when: ({ health_word }) => !["unhurt", "dead"].includes(health_word) },
  {
    action: "cure",
    when: ({ conditions, status }) => status !== "removed" && conditions.length > 0,
  },
  "move",
];

/** @type {NonNullable<Drawing["attention"]>} */
export function attention(_sheet, { status }) {
  if (status === "devastated") return { text: "Out as the scene ends", minutes: 0 };
  const text = "Back as the scene ends";
  return status === "disabled" ? { text, minutes: Number.POSITIVE_INFINITY } : null;
}

/** @type {Drawing["tableButtons"]} */
export const tableButtons = ({ phase }) => [
  phase === "scene" ? "end_scene" : "start_scene",
  ...(phase === "intermission" ? [] : ["end_chapter"]),
];

/** @type {Drawing["brief"]} */
export const brief = ({ area }) => (area === "here" ? "" : area);

/** @type {Drawing["draw"]} */
export const draw = (sheet, kit) => {
  const pools = [
    { name: "Free", count: sheet.free, tone: "health" },
    { name: "Scene", count: sheet.scene_damage, tone: "warning" },
    { name: "Chapter", count: sheet.chapter_damage, tone: "danger" },
    { name: "Long-term", count: sheet.long_term_damage, tone: "deep" },
  ];
  return [
    kit.pools("Discipline", `${sheet.free} / ${sheet.discipline}`, pools),
    kit.facts(...pools.map(({ name, count, tone }) => ({ text: `${name} ${count}`, tone }))),
    kit.facts({ text: `Area: ${sheet.area}` }),
  ];
};

/** What the front page asks when a room is made. */
export const roomQuestions = {
  bid_must: {
    question: "Does a bid that equals its target win?",
    answers: [
      ["exceed", "No, it must be higher"],
      ["meet", "Yes"],
    ],
  },
};
