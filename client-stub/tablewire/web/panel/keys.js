/** Running a fight from the keyboard. */

import { openForm, startAction } from "./actions.js";
import { allActions } from "./buttons.js";
import { editCharacter, mayGiveTurn, shownCharacter } from "./characters.js";
import { h } from "./dom.js";
import { groupPicked } from "./groups.js";
import { moveBy } from "./moving.js";
import { editNotes, mayWriteNotes } from "./notes.js";
import { nextTool, rollInitiative } from "./turns.js";

/**
 * @import { Parts } from "./panel.js"
 * @import { Share } from "./picks.js"
 * @import { Session } from "./session.js"
 * @typedef {{does: string, run: (parts: Parts) => unknown, gmOnly?: boolean, midAmount?: boolean}} Shortcut
 */

const STARTS_AMOUNT = /^[-+−\d.,(d]$/i;
// Safari gives the focus not to a clicked button or box, but to the part around it.
const ENTER_SENDS =
  ".line :is(.name, input, [aria-pressed]), .bar select, [tabindex='-1']:not(button)";

/** @type {(share: Share) => Shortcut["run"]} */
const toggling =
  (share) =>
  ({ session }) => {
    const { picks } = session;
    const isOffered = session.argsOf("damage")[share]?.["x-among"];
    if (isOffered && picks.last && picks.ids.has(picks.last)) picks.toggleShare(picks.last, share);
  };

/** @type {Record<string, Shortcut>} */
const SHORTCUTS = {
  h: { does: "Halve the damage to the one last picked", run: toggling("halved"), midAmount: true },
  x: { does: "Double it", run: toggling("doubled"), midAmount: true },
  n: {
    does: "Next turn",
    run: ({ session }) => session.state.clock.combat && nextTool(session)?.run(),
  },
  t: { does: "Give the turn to the picked", run: giveTurn, gmOnly: true },
  i: {
    does: "Roll initiative",
    run: ({ session }) => session.hasTurns && rollInitiative(session),
    gmOnly: true,
  },
  c: {
    does: "Add a condition",
    run: ({ session }) => startAction(session, { action: "add_condition" }),
  },
  e: { does: "Edit the picked", run: edit, gmOnly: true },
  o: { does: "Write notes on the picked", run: writeNotes },
  g: { does: "Group the picked", run: ({ session }) => groupPicked(session), gmOnly: true },
  l: {
    does: "The library. Enter adds the best match, and Esc comes back",
    run: ({ library }) => library.open(),
    gmOnly: true,
  },
  a: { does: "Add a character", run: ({ session }) => openForm(session, "add_character") },
  u: { does: "Undo your last action", run: ({ log }) => log.undoLatest() },
  m: {
    does: "Find any other action",
    run: ({ session, bar }) => allActions(session, bar.typed),
    midAmount: true,
  },
  "/": {
    does: "Search. Enter picks the best match, and Shift+Enter all",
    run: ({ roster }) => roster.focusSearch(),
  },
  "?": { does: "This list", run: ({ session }) => showKeys(session), midAmount: true },
};

const OTHER_KEYS = [
  ["↑ ↓", "Pick the one above or below. With Shift, add them to the pick"],
  ["Ctrl+↑ ↓, Space", "Move without picking, and add or drop one"],
  ["7, 4+3, 15/2, 2d6+3", "Then Enter: damage to the picked"],
  ["8d6 fire, 3 le", "A word or its start gives the kind, in a game that has kinds"],
  ["+7, +2d4", "Then Enter: healing"],
  ["Esc", "Clear the amount, or else the pick"],
];

/** @param {Parts} parts */
function giveTurn({ session }) {
  const [target, ...others] = session.picked;
  if (!target || others.length || !mayGiveTurn(session, target)) {
    return session.refuse("Pick one who is in the order of a fight, to give them the turn.");
  }
  session.picks.clear();
  return session.send("set_turn", { target });
}

/** @param {Parts} parts */
function edit({ session }) {
  const id = shownCharacter(session);
  if (id) editCharacter(session, id);
}

/** @param {Parts} parts */
function writeNotes({ session }) {
  const id = shownCharacter(session);
  if (id && mayWriteNotes(session, id)) editNotes(session, id);
}

/** @type {(parts: Parts) => (event: KeyboardEvent & {target: HTMLElement}) => void} */
export const keyHandler = (parts) => (event) => {
  const { session, bar, roster } = parts;
  const { key, target } = event;
  const inAmount = target.matches(".amount");
  if (event.isComposing || target.closest("dialog, textarea")) return;
  if (!inAmount && target.matches("input:not([type=checkbox])")) return;
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  const shortcut = SHORTCUTS[key.toLowerCase()];

  if ((key === "ArrowDown" || key === "ArrowUp") && !target.closest("select, .log, .details")) {
    const by = key === "ArrowUp" ? -1 : 1;
    if (session.pane === "library") return;
    if (event.altKey) moveBy(session, session.picks.last ?? "", by);
    else roster.step(by, hasModifier ? "look" : event.shiftKey ? "add" : "only");
  } else if (hasModifier) return;
  else if (key === "Escape") {
    if (bar.typed.text) bar.clear();
    else if (session.pane === "library") session.open("table");
    else session.picks.clear();
    session.problems = [];
  } else if (key === "Enter") {
    if (!bar.typed.text || !target.matches(ENTER_SENDS)) return;
    bar.submit();
    // In the menu, the next arrow or letter would choose another kind.
    if (target.matches("select")) bar.focus();
  } else if (STARTS_AMOUNT.test(key)) {
    // The key itself then goes to the amount.
    if (!inAmount && !(/d/i.test(key) && target.matches("select"))) bar.focus();
    return;
  } else {
    const typed = inAmount ? /** @type {HTMLInputElement} */ (target).value : "";
    // After a space, letters spell a kind of damage.
    const isFree =
      !target.matches("select") && (!typed || (shortcut?.midAmount && !/ [a-z -]*$/i.test(typed)));
    if (!shortcut || !isFree || (shortcut.gmOnly && !session.isGm)) return;
    if (!event.repeat) shortcut.run(parts);
  }
  event.preventDefault();
};

/** @param {Session} session */
export function showKeys(session) {
  const letters = Object.entries(SHORTCUTS)
    .filter(([, { gmOnly }]) => session.isGm || !gmOnly)
    .map(([key, { does }]) => [key.toUpperCase(), does]);
  const moving = session.isGm ? [["Alt+↑ ↓", "Move the picked up or down"]] : [];
  const rows = [...OTHER_KEYS, ...moving, ...letters].map(([keys, does]) =>
    h("div", {}, h("dt", {}, h("kbd", {}, keys)), h("dd", {}, does)),
  );
  const view = () => h("dl", { class: "sheet keys", tabindex: 0 }, rows);
  session.show({ title: "Keys", wide: true, view });
}
