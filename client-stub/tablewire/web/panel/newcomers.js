/** What a player sees until they have a character. */

import { openForm } from "./actions.js";
import { inTableOrder } from "./arrangement.js";
import { h } from "./dom.js";

/** @param {import("./session.js").Session} session */
export function noCharacterYet(session) {
  const { characters } = session.state;
  /** @param {string} target */
  const claim = (target) => {
    if (!session.table.unsent.some(({ action }) => action === "claim_character")) {
      session.send("claim_character", { target });
    }
  };
  const heroes = inTableOrder(session)
    .filter((id) => characters[id].claimable)
    .map((id) => h("button", { key: id, onclick: () => claim(id) }, `Play ${characters[id].name}`));
  const add = () => openForm(session, "add_character");
  return h(
    "div",
    { class: "newcomer" },
    h("h2", {}, heroes.length ? "Who are you playing?" : "You have no character here yet."),
    heroes.length > 0 && h("div", { class: "tiles" }, heroes),
    h("button", { class: heroes.length ? "quiet" : "primary", onclick: add }, "Add your character"),
  );
}
