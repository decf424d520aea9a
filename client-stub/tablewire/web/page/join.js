/** From a link, or a seat that this browser remembers, to a place at the table. */

import { connect, formatLink, parseLink, TablewireError } from "../client.js";
import { h, render } from "../panel/dom.js";
import { mountPanel } from "../panel/panel.js";
import { messageOf } from "../panel/words.js";
import { addressOf, joinKey, savedSeats, saveSeat, server } from "./memory.js";
import { screen } from "./screen.js";

/** @import { Table } from "../client.js" */

/**
 * @param {HTMLElement} page
 * @param {string} room
 * @param {URLSearchParams} fragment
 */
export async function sitDown(page, room, fragment) {
  render(page, screen("Joining…"));
  const table = await enter(page, room, fragment);
  if (table.seat.id) {
    // The token leaves the address bar where it can, so that sharing a screen does not share a seat.
    const saved = saveSeat(table, parseLink(table.link).token);
    const address = saved ? addressOf({ room, seat: table.seat.id }) : new URL(table.link).hash;
    history.replaceState(null, "", address);
  }
  addEventListener("beforeunload", (event) => table.unsent.length && event.preventDefault());
  table.on("change", () => showTitle(table));
  showTitle(table);
  const place = document.createElement("div");
  const panel = await mountPanel(place, table);
  render(page, null);
  page.append(place);
  await panel.focus();
}

/** @param {Table} table */
function showTitle({ prompts, state }) {
  document.title = `${prompts.length ? `(${prompts.length}) ` : ""}${state.room.name} · Tablewire`;
}

/**
 * @param {HTMLElement} page
 * @param {string} room
 * @param {URLSearchParams} fragment
 * @returns {Promise<Table>}
 */
async function enter(page, room, fragment) {
  const seats = savedSeats().filter((saved) => saved.room === room);
  const token =
    fragment.get("token") ?? seats.find((saved) => saved.seat === fragment.get("seat"))?.token;
  if (!token) throw new Error("This browser has no seat at that table. Ask the GM for the invite.");
  const link = formatLink({ server, room, token });
  try {
    return await connect(link);
  } catch (error) {
    const code = error instanceof TablewireError ? error.code : "";
    if (code !== "name_required" && code !== "unauthorized") throw error;
    // The invite again, or one that has been reset: a player's own seat outlives both.
    for (const saved of seats.filter(({ role }) => role === "player" && fragment.has("token"))) {
      const table = await connect(formatLink({ server, ...saved })).catch(() => null);
      if (table) return table;
    }
    if (code === "unauthorized") throw error;
    return askName(page, room, link);
  }
}

/**
 * @param {HTMLElement} page
 * @param {string} room
 * @param {string} invite
 * @returns {Promise<Table>}
 */
function askName(page, room, invite) {
  return new Promise((resolve) => {
    let busy = false;
    /** @param {SubmitEvent & {target: HTMLFormElement}} event */
    const submit = (event) => {
      event.preventDefault();
      if (busy) return;
      busy = true;
      const name = String(new FormData(event.target).get("name")).trim();
      connect(invite, { name, joinKey: joinKey(room, name) }).then(resolve, (error) => {
        busy = false;
        show(messageOf(error));
      });
    };
    const input = h("input", { name: "name", required: true, autocomplete: "nickname" });
    const show = (problem = "") => {
      const form = h(
        "form",
        { class: "stack", onsubmit: submit },
        h("label", { class: "field" }, h("span", {}, "Your name"), input),
        h("p", { class: "problem", role: "alert" }, problem),
        h("button", { class: "primary" }, "Take a seat"),
      );
      render(page, screen("You are invited to a table", form));
    };
    show();
    page.querySelector("input")?.focus();
  });
}
