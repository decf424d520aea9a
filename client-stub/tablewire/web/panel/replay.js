/** One fight, step by step. It shows the table as it was, while the live one goes on behind it. */

import { conditionText, health } from "./characters.js";
import { h } from "./dom.js";
import { HealthChart } from "./health-chart.js";
import { recapDownloads } from "./recap-downloads.js";
import { messageOf, named, statusOf } from "./words.js";

/**
 * @import { Fight, Json, TableEvent } from "../client.js"
 * @import { Child } from "./dom.js"
 * @import { Session } from "./session.js"
 * @typedef {{seq: number, events: TableEvent[]}} Step
 */

// Dragging the slider must stay well within the limit on requests.
const VIEW_EVERY_MS = 70;
const REFRESH = { leastMs: 1000, timesItsCost: 10 };

/** @type {(ms: number) => Promise<void>} */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class Replay {
  #session;
  #fight;
  #back;
  #downloads = () => /** @type {Child} */ (null);
  /** @type {Step[]} The first is the moment before the fight. */
  #steps = [];
  #place = 0;
  /** @type {{step: Step, session: Session} | undefined} What the cards show, which may lag. */
  #past;
  /** @type {{recap: Json, chart: HealthChart} | undefined} */
  #story;
  /** @type {"Table" | "Chart"} Where there is no room for both. */
  #tab = "Table";
  #problem = "";
  #isOpen = true;
  #isFollowing = false;
  /** @type {"idle" | "reading" | "outdated"} */
  #reading = "idle";
  /** @type {Element | null} */
  #element = null;

  /**
   * @param {Session} session
   * @param {Fight} fight
   * @param {() => void} back
   */
  constructor(session, fight, back) {
    this.#session = session;
    this.#fight = fight;
    this.#back = back;
  }

  /** @param {string} title */
  show(title) {
    const { table } = this.#session;
    const subject = { name: title.toLowerCase(), fight: this.#fight.start };
    this.#downloads = recapDownloads(this.#session, () => subject);
    const stops = [
      table.on("event", (event) => (event.restates || !this.#fight.end) && this.#refresh()),
      table.on("historyReplaced", this.#back),
    ];
    const onClose = () => {
      this.#isOpen = false;
      for (const stop of stops) stop();
    };
    this.#session.show({ title, wide: true, onClose, view: () => this.#view() });
    this.#refresh();
  }

  async #refresh() {
    const wasIdle = this.#reading === "idle";
    this.#reading = "outdated";
    while (wasIdle && this.#isOpen && this.#reading === "outdated") {
      this.#reading = "reading";
      const began = performance.now();
      await this.#attempt(() => this.#read());
      this.#follow();
      await pause(Math.max(REFRESH.leastMs, REFRESH.timesItsCost * (performance.now() - began)));
    }
    if (wasIdle) this.#reading = "idle";
  }

  async #read() {
    const { table } = this.#session;
    const recap = await table.recap({ fight: this.#fight.start });
    const { start, end } = recap.fight;
    /** @type {Map<number, TableEvent[]>} */
    const bySeq = new Map([[start - 1, []]]);
    const before = (end ?? table.seq) + 1;
    for (let after = start - 1, more = true; more; ) {
      const page = await table.history({ after, before, limit: 500 });
      for (const event of page.events) {
        if (event.seq !== after) bySeq.set(event.seq, []);
        after = event.seq;
        bySeq.get(after)?.push(event);
      }
      more = page.more;
    }
    this.#fight = recap.fight;
    this.#steps = Array.from(bySeq, ([seq, events]) => ({ seq, events }));
    this.#place = Math.min(this.#place, this.#steps.length - 1);
    const chart = new HealthChart(recap, [...bySeq.keys()]);
    this.#story = { recap, chart };
  }

  /** Fetch the view at the slider's place, passing over those that it has left meanwhile. */
  async #follow() {
    if (this.#isFollowing) return;
    this.#isFollowing = true;
    for (let asked = this.#past?.step; this.#isOpen && asked !== this.#steps[this.#place]; ) {
      const step = this.#steps[this.#place];
      asked = step;
      await Promise.all([this.#attempt(() => this.#showTableAt(step)), pause(VIEW_EVERY_MS)]);
    }
    this.#isFollowing = false;
  }

  /** @param {Step} step */
  async #showTableAt(step) {
    const hasMoved = step.seq !== this.#past?.step.seq;
    const state = await this.#session.table.viewAt(step.seq);
    const session = Object.create(this.#session, { state: { value: state } });
    this.#past = { step, session };
    const reveal = () =>
      this.#element?.querySelector(".picked")?.scrollIntoView({ block: "nearest" });
    if (hasMoved) requestAnimationFrame(reveal);
  }

  /** @param {() => Promise<void>} work */
  async #attempt(work) {
    try {
      await work();
      this.#problem = "";
    } catch (error) {
      this.#problem = messageOf(error);
    }
    this.#session.redraw();
  }

  /** @type {(place: number, from: Element) => void} */
  #moveTo(place, from) {
    this.#element = from.closest(".replay");
    this.#place = Math.max(0, Math.min(place, this.#steps.length - 1));
    this.#session.redraw();
    this.#follow();
  }

  /** @returns {Child} */
  #view() {
    const { narrow } = this.#session;
    /** @param {"Table" | "Chart"} name */
    const tab = (name) => {
      const onclick = () => {
        this.#tab = name;
        this.#session.redraw();
      };
      return h("button", { "aria-pressed": String(this.#tab === name), onclick }, name);
    };
    const back = h("button", { class: "quiet", onclick: this.#back }, "All fights");
    return h(
      "div",
      { class: "replay" },
      h(
        "div",
        { class: "row spread" },
        back,
        narrow ? h("div", { class: "row" }, tab("Table"), tab("Chart")) : this.#downloads(),
      ),
      h("p", { class: "problem", role: "alert" }, this.#problem || callToPlay(this.#session)),
      this.#controls(),
      h(
        "div",
        { class: "halves" },
        (!narrow || this.#tab === "Chart") && this.#figures(),
        (!narrow || this.#tab === "Table") && this.#cards(),
      ),
    );
  }

  #controls() {
    const last = Math.max(this.#steps.length - 1, 0);
    const place = `Step ${this.#place} of ${last}`;
    const slider = h("input", {
      type: "range",
      min: 0,
      max: last,
      value: String(this.#place),
      "aria-label": "Moment of the fight",
      "aria-valuetext": place,
      "data-first": true,
      oninput: (/** @type {{target: HTMLInputElement}} */ { target }) =>
        this.#moveTo(target.valueAsNumber, target),
    });
    /** @type {(label: string, sign: string, by: number) => Child} */
    const nudge = (label, sign, by) => {
      /** @param {{target: Element}} event */
      const onclick = ({ target }) => this.#moveTo(this.#place + by, target);
      return h("button", { onclick, "aria-label": label, "data-repeats": true }, sign);
    };
    const sentences = (this.#past?.step.events ?? []).map(({ text, status: { state } }) =>
      h("li", { class: state }, h("p", {}, text), state !== "stands" && h("i", {}, state)),
    );
    const heading = this.#past ? turnText(this.#past.session, this.#past.step) : "Reading the log…";
    return [
      h("div", { class: "slider" }, nudge("Step back", "‹", -1), slider, nudge("Step on", "›", 1)),
      h(
        "div",
        { class: "moment", role: "status", tabindex: 0 },
        h("p", { class: "row spread" }, h("b", {}, heading), h("span", { class: "hint" }, place)),
        h("ul", {}, sentences),
      ),
    ];
  }

  #figures() {
    if (!this.#story) return null;
    const { recap, chart } = this.#story;
    return h(
      "section",
      { class: "figures", "aria-label": "Chart and recap", tabindex: 0 },
      this.#session.narrow && this.#downloads(),
      chart.view(this.#place, (place, from) => this.#moveTo(place, from)),
      highlights(recap),
    );
  }

  #cards() {
    if (!this.#past || !this.#story) return null;
    const { session, step } = this.#past;
    const inStep = new Set(step.events.flatMap((event) => event.characters));
    const inStory = this.#story.recap.characters.map((/** @type {Json} */ who) => who.id);
    const ids = [...new Set([...inStory, ...inStep])];
    return h(
      "section",
      { class: "characters", "aria-label": "The table then", tabindex: 0 },
      ids
        .filter((id) => Object.hasOwn(session.state.characters, id))
        .map((id) => pastCard(session, id, inStep.has(id))),
    );
  }
}

/** @type {(past: Session, id: string, isInStep: boolean) => Child} With nothing to press. */
function pastCard(past, id, isInStep) {
  const who = past.state.characters[id];
  const marks = `${past.turns.current === id ? " current" : ""}${isInStep ? " picked" : ""}`;
  const status = h("span", { class: "status" }, statusOf(who));
  const chips = who.conditions.map((held) => h("li", {}, conditionText(past, held)));
  return h(
    "article",
    { key: id, class: `character ${who.health_word}${marks}`, "aria-label": who.name },
    h("div", { class: "row spread top" }, h("h2", {}, who.name), status),
    health(past, who),
    chips.length > 0 && h("ul", { class: "conditions", "aria-label": "Conditions" }, chips),
  );
}

/** @type {(past: Session, step: Step) => string} */
function turnText(past, step) {
  if (!past.state.clock.combat) return step.events.length ? "Out of combat" : "Before the fight";
  const { current } = past.turns;
  return `Round ${past.round}${current ? ` · ${past.nameOf(current)}'s turn` : ""}`;
}

/** @param {Session} session The replay covers the live table, which may need its reader. */
function callToPlay({ table, own, turns }) {
  if (table.prompts.length) return "A choice waits for you at the table.";
  return own.includes(turns.current ?? "") ? "It is your turn at the table." : "";
}

/** @param {Json} recap */
function highlights({ characters, biggest_hit: hit }) {
  /** @type {(test: (who: Json) => unknown) => string} */
  const names = (test) => named(characters.filter(test).map((/** @type {Json} */ who) => who.name));
  const facts = {
    "Biggest hit": hit && `${names((who) => who.id === hit.character)} lost ${hit.amount}`,
    Fell: names((who) => who.falls) || "Nobody",
    Died: names((who) => who.died) || "Nobody",
  };
  const rows = Object.entries(facts).map(
    ([name, text]) => text && h("div", {}, h("dt", {}, name), h("dd", {}, text)),
  );
  return h("dl", { class: "sheet" }, rows);
}
