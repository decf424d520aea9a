/**
 * How the table page draws this game.
 * @import { Character, Json } from "../../../../../client-stub/tablewire/web/client.js"
 * @import { Drawing } from "../../../../../client-stub/tablewire/web/panel/session.js"
 */

const STEP_MINUTES = 15;

/** @type {NonNullable<Drawing["canAct"]>} The Wounded stay conscious in order to act. */
export const canAct = ({ sheet, status }) => status !== "dead" && Boolean(sheet?.conscious);

/** @type {Drawing["characterButtons"]} */
export const characterButtons = [
  { action: "draw", when: canAct },
  { action: "medicine", when: ({ health_word }) => !["unhurt", "dead"].includes(health_word) },
  {
    action: "stay_conscious",
    label: "Go under",
    args: { conscious: false },
    when: ({ sheet, status, prompts }) =>
      status === "wounded" && sheet?.conscious && !prompts?.length,
  },
  {
    action: "set_resting",
    label: "Rest",
    args: { resting: true },
    when: ({ sheet, status }) => status === "up" && !sheet?.resting,
  },
  {
    action: "set_resting",
    label: "Stop resting",
    args: { resting: false },
    when: ({ sheet }) => sheet?.resting,
  },
  { action: "end_round", label: "End their round", when: ({ status }) => status !== "dead" },
  {
    action: "downtime_care",
    when: ({ sheet }, { clock }) => clock.period === "downtime" && sheet?.lethal > 0,
  },
];

/** @type {Drawing["tableButtons"]} */
export const tableButtons = ({ period }) => [period === "game" ? "end_game" : "start_game"];

/** @type {Drawing["needsClock"]} */
export const needsClock = ({ period }) => period === "game";

/** @type {NonNullable<Drawing["answers"]>} */
export function answers({ action }) {
  if (action !== "stay_conscious") return undefined;
  return [
    { label: "Stay conscious", args: { conscious: true } },
    { label: "Go under", args: { conscious: false } },
  ];
}

/** @type {NonNullable<Drawing["describeItem"]>} */
export function describeItem({ bruising, lethal, treated }) {
  const marks = [lethal && `${lethal} Lethal`, bruising && `${bruising} Bruising`].filter(Boolean);
  return `${marks.join(" and ")}${treated ? ", treated" : ""}`;
}

/** @param {Character} who */
const awaitsGm = ({ prompts }) => prompts?.some(({ action }) => action === "confirm_death");

/** @type {(sheet: Json, clock: Json) => number | null} */
const minutesLeft = ({ next_change_at }, { minutes }) =>
  next_change_at === null ? null : Math.max(next_change_at - minutes, 0);

/** @type {NonNullable<Drawing["attention"]>} */
export function attention(sheet, who, clock) {
  const left = minutesLeft(sheet, clock);
  if (who.status === "unconscious") {
    const text = left === null ? "Needs Medicine" : `Wakes in ${left} min`;
    return { text, minutes: Number.POSITIVE_INFINITY };
  }
  if (who.status !== "wounded") return null;
  if (awaitsGm(who)) return { text: "Death is due", minutes: 0 };
  if (!sheet.conscious) {
    const minutes = (left ?? STEP_MINUTES) + STEP_MINUTES * sheet.bruising;
    return { text: `Dies in ${minutes} min`, minutes };
  }
  // A round can end at any moment, so it is sooner than any number of minutes.
  const { rounds_left: rounds } = sheet;
  const byRound = rounds === 1 ? "as the round ends" : `in ${rounds} rounds`;
  const byClock = left !== null && !sheet.bruising ? `, or in ${left} min` : "";
  return { text: `Dies ${byRound}${byClock}`, minutes: rounds / 1000 };
}

/** @type {(sheet: Json, clock: Json) => string | null} What comes next, short of death. */
function nextChange(sheet, clock) {
  const left = minutesLeft(sheet, clock);
  const byClock = `in ${left} min${clock.running ? "" : " (clock stopped)"}`;
  if (sheet.next_change === "heals") return `Heals ${sheet.next_heals} Bruising ${byClock}`;
  if (sheet.next_change !== "bleeds") return null;
  if (!sheet.conscious) return `Bleeds ${byClock}`;
  return `Bleeds as the round ends${left === null ? "" : `, or ${byClock}`}`;
}

/** @type {Drawing["brief"]} */
export const brief = ({ lethal, bruising }) =>
  [lethal && `${lethal} Lethal`, bruising && `${bruising} Bruising`].filter(Boolean).join(", ");

/** @type {Drawing["draw"]} */
export const draw = (sheet, kit, who, clock) => {
  const { bruising, lethal, penalty } = sheet;
  const empty = sheet.health_boxes - bruising - lethal;
  const change = nextChange(sheet, clock);
  const death = who.status === "wounded" && attention(sheet, who, clock);
  return [
    kit.boxes(`${sheet.health_boxes} boxes`, `${lethal} Lethal, ${bruising} Bruising`, [
      { count: lethal, tone: "danger", face: "X" },
      { count: bruising, tone: "warning", face: "/" },
      { count: empty, tone: "spent" },
    ]),
    kit.facts(
      penalty < 0 && { text: `Penalty −${-penalty}`, tone: "warning" },
      change !== null && {
        text: change,
        tone: sheet.next_change === "heals" ? "health" : "danger",
      },
      death ? { text: death.text, tone: "danger" } : false,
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
