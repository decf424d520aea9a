/**
 * The table as a whole page: the panel, and what the browser remembers of it.
 *
 * @import { Table } from "../client.js"
 * @import { Arrival } from "./join.js"
 */

import { formatLink, parseLink } from "../client.js";
import { titlePrefix } from "../panel/alerts.js";
import { unansweredText } from "../panel/connection.js";
import { h, render } from "../panel/dom.js";
import { pageSettings } from "../panel/page-setting.js";
import { mountPanel } from "../panel/panel.js";
import { loadGame } from "./build.js";
import {
  addressOf,
  forgetLastState,
  forgetSeat,
  savedSeats,
  saveLastState,
  saveSeat,
} from "./storage.js";
import { checkForUpgrade } from "./upgrades.js";

const SAVE_AFTER_MS = 2000;

/**
 * Settles once the table is live, or its link has been refused and the panel is gone again.
 * @type {(page: HTMLElement, arrival: Arrival) => Promise<{isRefused: boolean, unanswered: string}>}
 */
export async function showTable(page, arrival) {
  const { table, savedAt } = arrival;
  const tools = [{ label: "Front page", run: () => location.assign(".") }];
  pageSettings.set(table, { game: loadGame(table.state.room.system), savedAt, tools });
  let waiting = table.outbox;
  table.on("change", () => {
    if (!table.closed) waiting = table.outbox;
    showTitle(table);
  });
  showTitle(table);
  const container = Object.assign(document.createElement("div"), { className: "table" });
  const welcomed = table
    .waitFor(() => !table.stale, Number.POSITIVE_INFINITY)
    .then(() => follow(arrival, container))
    .then(
      () => true,
      () => false,
    );
  addEventListener("beforeunload", (event) => table.wouldLoseActions && event.preventDefault());

  const panel = await mountPanel(container, table);
  render(page, arrival.isReturn && returnBar(arrival));
  page.append(container);
  await panel.focus();
  if (await welcomed) return { isRefused: false, unanswered: "" };
  panel.unmount();
  return { isRefused: true, unanswered: unansweredText(table.state, waiting) };
}

/** @param {Table} table */
function showTitle(table) {
  document.title = `${titlePrefix(table)}${table.state.room.name} · Tablewire`;
}

/** @param {Arrival} arrival */
function returnBar({ table, invite = "" }) {
  const { hash } = new URL(formatLink({ ...parseLink(table.link), token: invite }));
  /** @param {{target: HTMLElement}} event */
  const onclick = ({ target }) => target.closest(".return")?.remove();
  return h(
    "p",
    { class: "return" },
    h(
      "span",
      {},
      `Not ${table.seat.name}? `,
      h("a", { href: `${hash}&new` }, "Join as someone else"),
    ),
    h("button", { class: "quiet", onclick }, "Hide"),
  );
}

/** @type {(arrival: Arrival, container: HTMLElement) => void} */
function follow(arrival, container) {
  const { table } = arrival;
  const wouldLoseWork = () =>
    table.wouldLoseActions || Boolean(container.shadowRoot?.querySelector("dialog[open]"));
  let [wasOnline, link] = [false, ""];
  const onChange = () => {
    if (table.online && !wasOnline) checkForUpgrade(wouldLoseWork);
    if (table.seat.id && table.link !== link) rememberSeat(arrival);
    [wasOnline, link] = [table.online, table.link];
  };
  table.on("change", onChange);
  onChange();
  if (table.seat.id) keepLastState(table);
}

/** @param {Arrival} arrival */
function rememberSeat({ table, invite, refusedSeats = [] }) {
  const room = table.state.room.id;
  const removed = savedSeats().filter(
    (saved) => saved.room === room && !(saved.seat in table.state.seats),
  );
  for (const saved of [...refusedSeats, ...removed]) forgetSeat(saved);
  // The token leaves the address bar where it can, so that sharing a screen does not share a seat.
  const isSaved = saveSeat(table, invite);
  const address = isSaved ? addressOf({ room, seat: table.seat.id }) : new URL(table.link).hash;
  history.replaceState(null, "", address);
}

/** @param {Table} table */
function keepLastState(table) {
  let liveAt = Date.now();
  let [savedState, isDue] = [table.state, false];
  const save = () => {
    [savedState, isDue] = [table.state, false];
    if (table.online) liveAt = Date.now();
    if (table.closed) forgetLastState({ room: table.state.room.id, seat: table.seat.id });
    else saveLastState(table, liveAt);
  };
  table.on("change", () => {
    if (table.online) liveAt = Date.now();
    if (table.closed) save();
    else if (table.state !== savedState && !isDue) {
      isDue = true;
      setTimeout(save, SAVE_AFTER_MS);
    }
  });
  // A phone may end a page that is out of sight with no further event.
  document.addEventListener("visibilitychange", () => document.hidden && save());
  addEventListener("pagehide", save);
  save();
}
