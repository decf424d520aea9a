/**
 * How the table page draws this game.
 * @import { Drawing } from "../../../../../client-stub/tablewire/web/panel/session.js"
 */

const FATAL_MARKS = 3;

export const characterButtons = ["attack", "stabilize", "skill_check", "short_rest", "night_rest"];

export const tableButtons = () => ["end_day"];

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
