/**
 * A room's few real choices, in plain words.
 *
 * @typedef {{question: string, answers: [value: unknown, words: string][]}} Question
 *   About one option. A new room starts with the first answer.
 */

/** @type {Record<string, Question>} */
const COMMON_QUESTIONS = {
  players_may_target: {
    question: "May players hit monsters, and heal each other?",
    answers: [
      ["visible", "Yes"],
      ["own", "No, the GM does that"],
    ],
  },
  typed_rolls: {
    question: "May players type in their own dice and cards?",
    answers: [
      ["all", "Yes"],
      ["gm", "No, the server rolls"],
    ],
  },
};

/** @param {import("./session.js").Drawing} drawing */
export const roomQuestionsOf = (drawing) => ({ ...COMMON_QUESTIONS, ...drawing.roomQuestions });
