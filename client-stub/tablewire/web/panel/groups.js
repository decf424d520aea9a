/** What a GM does with several characters at once: revealing, grouping, benching and removing. */

import { openForm } from "./actions.js";
import { h } from "./dom.js";

/**
 * @import { Child } from "./dom.js"
 * @import { Button, Session } from "./session.js"
 */

/** @param {Session} session The names of the groups, in order. */
export function groupNames({ state }) {
  const groups = Object.values(state.characters).flatMap(({ group }) => group ?? []);
  return [...new Set(groups)].sort();
}

/** @type {Button[]} */
export const ARRANGING_BUTTONS = [
  {
    action: "update_characters",
    label: "Reveal",
    args: { visibility: "summary" },
    when: ({ visibility, benched }) => visibility === "hidden" && !benched,
  },
  {
    action: "update_characters",
    label: "Hide",
    args: { visibility: "hidden" },
    when: ({ visibility, owner }) => visibility !== "hidden" && !owner,
  },
  { action: "update_characters", label: "Group", when: () => true, opens: groupPicked },
  { action: "remove_characters", label: "Remove", when: () => true, asks: true },
];

/** @param {Session} session */
export function groupPicked(session) {
  const targets = session.picked;
  if (!targets.length) return session.refuse("Pick the characters to group first.");
  const [first, ...others] = targets.map((id) => session.state.characters[id].group);
  const group = others.every((one) => one === first) ? first : undefined;
  return openForm(
    session,
    "update_characters",
    { targets, group: group ?? undefined },
    {
      title: "Group",
      verb: "Set the group",
      hint: "Players can read a group's name. Left blank, they are in no group.",
      hides: ["visibility", "owner"],
      schemas: { group: { description: "" } },
      clearsPicks: true,
      requests: (args) => [{ action: "update_characters", args: { group: null, ...args } }],
    },
  );
}

/** @type {(session: Session, group: string, look?: string) => Child} */
export function benchButton(session, group, look) {
  if (!session.may("bench_group")) return null;
  const members = Object.values(session.state.characters).filter((who) => who.group === group);
  const benched = !members.some((who) => who.benched);
  const label = benched ? "Bench" : "Bring back";
  const props = {
    class: look,
    "aria-label": `${label}: ${group}`,
    title: benched ? "Put them out of sight and out of the turn order" : null,
    onclick: () => session.send("bench_group", { group, benched }),
  };
  return h("button", props, label);
}
