/**
 * A sheet's figures as they will be once this tab's edits have landed. The room takes some edits as
 * a difference, which must count from the edit before.
 */

import { connected } from "../../connection.js";

const DEATH_SAVES = ["damage", "heal", "death_save", "edit_character"];

/** @type {Record<string, string[]>} The actions that may change each figure. */
const CHANGED_BY = {
  "hp.temp": ["grant_temporary", "damage", "long_rest"],
  "hp.tempmax": ["raise_maximum", "lower_maximum", "restore_maximum", "long_rest"],
  "hd.spent": ["spend_hit_dice", "long_rest"],
  "death.success": DEATH_SAVES,
  "death.failure": DEATH_SAVES,
  exhaustion: ["exhaust", "long_rest"],
};

/** @type {Map<string, {figure: number, unanswered: number}>} By character and path. */
const expected = new Map();

/**
 * Give NaN if the figure depends on an action that is not one of these edits.
 * @type {(id: string, path: string, inRoom: number) => number}
 */
export function expectedFigure(id, path, inRoom) {
  const { figure = inRoom, unanswered = 0 } = expected.get(`${id} ${path}`) ?? {};
  const waiting = connected().table.unsent.filter(
    ({ action, args }) =>
      CHANGED_BY[path].includes(action) &&
      [args.actor, args.target, args.targets].flat().includes(id),
  );
  return waiting.length > unanswered ? Number.NaN : figure;
}

/** @type {(id: string, path: string, figure: number, answer: Promise<unknown>) => Promise<unknown>} */
export function expectFigure(id, path, figure, answer) {
  const key = `${id} ${path}`;
  expected.set(key, { figure, unanswered: (expected.get(key)?.unanswered ?? 0) + 1 });
  return answer.finally(() => {
    const left = expected.get(key);
    if (left && --left.unanswered === 0) expected.delete(key);
  });
}
