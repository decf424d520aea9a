/** The list of the room's fights, which leads to each one's replay. */

import { h } from "./dom.js";
import { recapDownloads } from "./recap-downloads.js";
import { Replay } from "./replay.js";
import { messageOf } from "./words.js";

/**
 * @import { Fight } from "../client.js"
 * @import { Child } from "./dom.js"
 * @import { Session } from "./session.js"
 */

const FIGHTS_A_PAGE = 8;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {Session} session */
export function showFights(session) {
  /** @type {Fight[] | undefined} */
  let fights;
  let problem = "";
  let shown = FIGHTS_A_PAGE;
  const days = { from: today(), to: today() };
  const downloads = recapDownloads(session, () => stretchOf(days));

  async function load() {
    try {
      fights = await session.table.fights();
    } catch (error) {
      problem = messageOf(error);
    }
    session.redraw();
  }

  /** @type {(fight: Fight, index: number) => Child} */
  const row = (fight, index) => {
    const title = `Fight ${index + 1}`;
    const onclick = () => new Replay(session, fight, () => showFights(session)).show(title);
    const rounds = `${fight.rounds} round${fight.rounds === 1 ? "" : "s"}`;
    const facts = [WHEN.format(new Date(fight.started_at)), rounds, !fight.end && "going on"];
    const about = h("span", {}, facts.filter(Boolean).join(" · "));
    return h("li", { key: fight.start }, h("button", { onclick }, title, " ", about));
  };

  const showMore = () => {
    shown += 10 * FIGHTS_A_PAGE;
    session.redraw();
  };

  /** @type {(label: string, end: "from" | "to") => Child} */
  const day = (label, end) => {
    /** @param {{target: HTMLInputElement}} event */
    const oninput = ({ target }) => {
      days[end] = target.value;
    };
    const input = h("input", { type: "date", value: days[end], oninput });
    return h("label", { class: "field" }, h("span", {}, label), input);
  };

  const stop = session.table.on("event", (event) => {
    if (event.restates || /^(combat|round)_/.test(event.kind)) load();
  });
  session.show({
    title: "Fights",
    onClose: stop,
    view: () => [
      h("p", { class: "problem", role: "alert" }, problem),
      !fights && !problem && h("p", { class: "hint" }, "Looking through the log…"),
      fights?.length === 0 && h("p", {}, "No fights yet. One begins when the GM starts combat."),
      fights?.length && h("ul", { class: "fights" }, fights.map(row).slice(-shown).reverse()),
      fights && fights.length > shown && h("button", { onclick: showMore }, "Earlier fights"),
      h(
        "details",
        { key: "days" },
        h("summary", {}, "A recap of whole days"),
        h(
          "div",
          { class: "stack" },
          h("div", { class: "pairs" }, day("From", "from"), day("To", "to")),
          downloads(),
        ),
      ),
    ],
  });
  load();
}

function today() {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** @param {{from: string, to: string}} days */
function stretchOf({ from, to }) {
  const [since, until] = [new Date(`${from}T00:00`), new Date(`${to}T24:00`)];
  if (!(since < until)) throw new Error("Give both days, with the earlier one first.");
  return { name: from === to ? from : `${from} to ${to}`, since, until };
}
