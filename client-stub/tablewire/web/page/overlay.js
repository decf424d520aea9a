/**
 * The party's bars on a transparent page, for a stream. Nobody is there to press anything, so it
 * mends itself.
 *
 * @import { Character, Json, Table, View } from "../client.js"
 */

import { formatLink, TablewireError } from "../client.js";
import { h, render } from "../panel/dom.js";
import { messageOf, titled } from "../panel/words.js";
import { connectPage } from "./connect.js";
import { server } from "./storage.js";
import { checkForUpgrade } from "./upgrades.js";

const RETRY_MS = 3000;
// Up to this many fit in one row of full-sized cards.
const ONE_ROW = 6;
// Beyond this many, the strip would cover the picture.
const MOST_SHOWN = 60;
const NEEDS_WATCH_LINK = "The overlay needs the room's watch link, with &overlay after it.";

/** @type {(page: HTMLElement, room: string, token: string) => Promise<void>} */
export async function showOverlay(page, room, token) {
  document.documentElement.classList.add("overlay");
  /** @param {import("../panel/dom.js").Child} content */
  const show = (content) => render(page, [h("h1", { class: "unseen" }, "The party"), content]);
  /** @param {string} text */
  const say = (text) => show(h("p", { class: "trouble", role: "alert" }, text));
  show(null);
  if (!token) return say(NEEDS_WATCH_LINK);
  /** @type {Table} */
  let table;
  try {
    table = await connectPage(formatLink({ server, room, token }));
  } catch (error) {
    const code = error instanceof TablewireError ? error.code : "";
    if (code === "name_required") return say(NEEDS_WATCH_LINK);
    if (code === "unauthorized") return say(messageOf(error));
    return void setTimeout(() => showOverlay(page, room, token), RETRY_MS);
  }
  // A seat's view may hold secrets.
  if (table.seat.id) {
    table.close();
    return say(NEEDS_WATCH_LINK);
  }
  let wasOnline = false;
  const draw = () => {
    if (table.online && !wasOnline) checkForUpgrade();
    wasOnline = table.online;
    if (table.closed) say(table.closed.message);
    else show(strip(table.state, table.online));
  };
  table.on("change", draw);
  draw();
}

/** @type {(state: View, online: boolean) => import("../panel/dom.js").Child} */
function strip(state, online) {
  const party = Object.entries(state.characters)
    .filter(([, who]) => who.owner)
    .sort(([, one], [, other]) => (one.position ?? 0) - (other.position ?? 0));
  const current = /** @type {Json} */ (state).turns?.current;
  const cards = party.slice(0, MOST_SHOWN).map(([id, who]) => card(id, who, id === current));
  const rows = Math.ceil(cards.length / (cards.length > ONE_ROW * 2 ? 10 : ONE_ROW));
  const style = { "--columns": Math.max(Math.ceil(cards.length / rows) || 0, 1) };
  const classes = ["party", cards.length > ONE_ROW * 2 && "crowd"].filter(Boolean).join(" ");
  return [
    !online && h("p", { class: "trouble", role: "status" }, "Reconnecting…"),
    party.length > MOST_SHOWN &&
      h("p", { class: "trouble" }, `And ${party.length - MOST_SHOWN} more`),
    h("ul", { class: classes, style }, cards),
  ];
}

/** @type {(id: string, who: Character, hasTurn: boolean) => import("../panel/dom.js").Child} */
function card(id, { name, bar, status, health_word, conditions }, hasTurn) {
  const figure = bar && `${bar.value}/${bar.max}${bar.temp ? ` +${bar.temp}` : ""}`;
  const word = titled(status === "up" ? health_word : status);
  const notes = [(status !== "up" || !bar) && word, ...conditions.map((each) => each.name)];
  /** @type {(tone: string, count: number) => import("../panel/dom.js").Child} */
  const part = (tone, count) => h("i", { class: tone, style: { "flex-grow": Math.max(count, 0) } });
  const parts = bar && [
    part("left", bar.value),
    part("temp", bar.temp),
    part("lost", bar.max - bar.value),
  ];
  return h(
    "li",
    { key: id, class: health_word, "aria-current": hasTurn && "true" },
    h("b", {}, name),
    h("div", { class: "meter", "aria-hidden": "true" }, parts),
    h(
      "p",
      {},
      h("span", { class: "figure" }, figure),
      " ",
      h("span", { class: "notes" }, notes.filter(Boolean).join(" · ")),
    ),
  );
}
