/**
 * How the table page draws this game.
 * @import { Drawing } from "../../../../../client-stub/tablewire/web/panel/session.js"
 */

/** @type {Record<string, string>} */
const CHANGES = { heals: "Heals", bleeds: "Bleeds", dies: "Dies" };

export const characterButtons = ["draw", "medicine", "set_resting"];

/** @type {Drawing["tableButtons"]} */
export const tableButtons = ({ period }) => [period === "game" ? "end_game" : "start_game"];

/** @type {Drawing["draw"]} */
export const draw = (sheet, kit, who, clock) => {
  const { bruising, lethal, penalty, next_change, next_change_at } = sheet;
  const empty = sheet.health_boxes - bruising - lethal;
  const stopped = clock.running ? "" : " (clock stopped)";
  const awaitsGm = who.prompts?.some(({ action }) => action === "confirm_death");
  const byRound = next_change === "dies" ? "after one whole round" : "as the round ends";
  const soon = awaitsGm ? "when the Storyteller says" : byRound;
  const when =
    next_change_at === null
      ? soon
      : `in ${Math.max(next_change_at - clock.minutes, 0)} min${stopped}`;
  return [
    kit.boxes(`${sheet.health_boxes} boxes`, `${lethal} Lethal, ${bruising} Bruising`, [
      { count: lethal, tone: "danger", face: "X" },
      { count: bruising, tone: "warning", face: "/" },
      { count: empty, tone: "spent" },
    ]),
    kit.facts(
      penalty < 0 && { text: `Penalty −${-penalty}`, tone: "warning" },
      next_change !== null && {
        text: `${CHANGES[next_change]} ${when}`,
        tone: next_change === "heals" ? "health" : "danger",
      },
      who.status === "wounded" && { text: sheet.conscious ? "Conscious" : "Unconscious" },
      sheet.resting && { text: "Resting", tone: "energy" },
    ),
  ];
};

/** What the front page asks when a room is made. */
export const roomQuestions = {
  death: {
    question: "When a dying character's time runs out?",
    answers: [
      ["timer", "They die"],
      ["storyteller", "The Storyteller decides"],
    ],
  },
};
