/**
 * What an invite shows: the room, and a box for the player's name.
 *
 * @import { Json, Table } from "../client.js"
 * @import { SavedSeat } from "./storage.js"
 */

import { h, render } from "../panel/dom.js";
import { messageOf } from "../panel/words.js";
import { loadSystems } from "./build.js";
import { connectPage } from "./connect.js";
import { labelled, screen } from "./screen.js";
import { addressOf, joinKey } from "./storage.js";

/**
 * @param {HTMLElement} page
 * @param {object} invite
 * @param {string} invite.room
 * @param {Json} invite.about The room's `name` and `system`.
 * @param {string} invite.link
 * @param {SavedSeat[]} invite.seats This browser's seats there, to go back to.
 * @param {SavedSeat[]} invite.refusedSeats Those that it had, whose links no longer work.
 * @param {string} invite.unanswered What such a seat had entered and not sent.
 * @returns {Promise<Table>}
 */
export async function askName(page, { room, about, link, seats, refusedSeats, unanswered }) {
  const game = (await loadSystems())[about.system]?.title;
  const wasSeated = refusedSeats.length > 0;
  const returns = seats.map((saved) =>
    h("a", { class: "button", href: addressOf(saved) }, `Go on as ${saved.name}`),
  );
  const input = h("input", {
    name: "name",
    required: true,
    autocomplete: "nickname",
    "aria-describedby": wasSeated && "warning",
  });
  return new Promise((resolve) => {
    let busy = false;
    /** @param {SubmitEvent & {target: HTMLFormElement}} event */
    const onsubmit = (event) => {
      event.preventDefault();
      if (busy) return;
      busy = true;
      show();
      const name = String(new FormData(event.target).get("name")).trim();
      const options = { name, uniqueName: true, joinKey: joinKey(room, name) };
      connectPage(link, options).then(resolve, (error) => {
        busy = false;
        show(messageOf(error));
      });
    };
    const show = (problem = "") => {
      const label = wasSeated ? "Take a new seat" : "Take a seat";
      const form = h(
        "form",
        { class: "box", onsubmit },
        seats.length > 0 && h("h2", {}, "Join as someone else"),
        labelled("Your name", input),
        h("p", { class: "problem", role: "alert" }, problem),
        h("button", { class: "primary" }, busy ? "Joining…" : label),
      );
      const lead = h("p", { class: "lead" }, `You are invited to this table of ${game}.`);
      const warning = wasSeated && secondSeatWarning(refusedSeats, unanswered);
      render(page, screen(about.name, lead, warning, returns, form));
    };
    document.title = `${about.name} · Tablewire`;
    show();
    if (!seats.length) page.querySelector("input")?.focus();
  });
}

/** @type {(refusedSeats: SavedSeat[], unanswered: string) => import("../panel/dom.js").Child} */
function secondSeatWarning(refusedSeats, unanswered) {
  const names = [...new Set(refusedSeats.map(({ name }) => name))].join(" and ");
  return h(
    "p",
    { class: "notice", id: "warning" },
    `You had a seat here as ${names}, but its link was reset or the seat was removed. `,
    "To get your characters back, ask the GM for a new link. ",
    `Going on here makes a new seat, without them. ${unanswered}`,
  );
}
