/** Everyone's health through a fight: a strip for each character, and equal room for each turn. */

import { h } from "./dom.js";
import { withSpaces } from "./words.js";

/**
 * @import { Json } from "../client.js"
 * @import { Child } from "./dom.js"
 */

/** @type {Record<string, number>} How high to draw one whose figures the reader may not see. */
const LOOKS = { unhurt: 1, hurt: 0.75, badly_hurt: 0.3, down: 0, dead: 0 };
/** @type {Record<string, string>} */
const MARKS = { fell: "▼", died: "✕" };
const MOST_ROUND_LABELS = 8;

/** @type {(share: number) => string} */
const percent = (share) => `${(100 * share).toFixed(2)}%`;

export class HealthChart {
  #seqs;
  /** @type {number[]} How far across each step is, from 0 to 1. */
  #across = [0];
  /** @type {{round: number, x: number}[]} Where each begins. */
  #rounds = [];
  #table;
  #legend;

  /**
   * @param {Json} recap
   * @param {number[]} seqs Of the slider's steps. The first is the moment before the fight.
   */
  constructor(recap, seqs) {
    this.#seqs = seqs;
    /** @type {Json[]} */
    const turns = recap.turns;
    const firsts = turns.map((turn) => this.#stepOf(turn.seq));
    turns.forEach(({ round }, index) => {
      const count = (firsts[index + 1] ?? seqs.length) - firsts[index];
      if (round !== this.#rounds.at(-1)?.round)
        this.#rounds.push({ round, x: index / turns.length });
      for (let step = 0; step < count; step++) {
        this.#across.push((index + (step + 0.5) / count) / turns.length);
      }
    });
    const titles = ["Health by turn", this.#axis(), "Took", "Healed"];
    this.#table = h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          titles.map((title) => h("th", { scope: "col" }, title)),
        ),
      ),
      h(
        "tbody",
        {},
        recap.characters.map((/** @type {Json} */ who) => this.#row(who)),
      ),
    );
    const hasLooks = recap.characters.some((/** @type {Json} */ who) => who.health.some(isALook));
    const looks = hasLooks ? " A dashed line is only how they looked." : "";
    this.#legend = `▼ fell, ✕ died. Undone and corrected actions count as they now stand.${looks}`;
  }

  /** @type {(place: number, moveTo: (place: number, from: Element) => void) => Child} */
  view(place, moveTo) {
    /** @param {MouseEvent & {target: Element}} event */
    const onclick = ({ target, clientX }) => {
      const box = target.closest(".plot")?.getBoundingClientRect();
      if (!box) return;
      const share = (clientX - box.left) / box.width;
      moveTo(this.#across.filter((x) => x <= share).length - 1, target);
    };
    const style = { "--cursor": percent(this.#across[place] ?? 1) };
    return h(
      "div",
      { class: "chart", style, onclick },
      this.#table,
      h("p", { class: "hint" }, this.#legend),
    );
  }

  /** @param {number} seq The first step at or after it. */
  #stepOf(seq) {
    let [low, high] = [0, this.#seqs.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#seqs[middle] < seq) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** @param {Json} point */
  #xOf(point) {
    return this.#across[this.#stepOf(point.seq)] ?? 1;
  }

  #axis() {
    let free = 0;
    const labels = this.#rounds.map(({ round, x }) => {
      if (x < free) return null;
      free = x + 1 / MOST_ROUND_LABELS;
      return h("span", { style: { left: percent(x) } }, round);
    });
    const numbers = h("div", { class: "axis", "aria-hidden": "true" }, labels);
    return [h("span", {}, "Round"), numbers];
  }

  /** @param {Json} who */
  #row(who) {
    /** @type {Json[]} */
    const points = who.health;
    const marks = points
      .filter((point) => point.mark)
      .map((point) => {
        const props = { class: `mark ${point.mark}`, style: { left: percent(this.#xOf(point)) } };
        return h("span", props, MARKS[point.mark]);
      });
    const grid = this.#rounds.map(({ x }) => `M${x} 0V1`).join("");
    const paths = Object.entries({ grid, ...this.#paths(points) });
    const svg = h(
      "svg",
      { viewBox: "0 0 1 1", preserveAspectRatio: "none" },
      paths.map(([name, d]) => d && h("path", { class: name, d })),
    );
    const plot = h(
      "div",
      { class: "plot", role: "img", "aria-label": inWords(points) },
      svg,
      marks,
    );
    const figures = [who.taken, who.healed].map((figure) => h("td", {}, figure ?? "?"));
    return h(
      "tr",
      { key: who.id },
      h("th", { scope: "row" }, who.name),
      h("td", {}, plot),
      figures,
    );
  }

  /** @param {Json[]} points */
  #paths(points) {
    const top = points.reduce((most, { max = 0, value = 0 }) => Math.max(most, max, value), 1);
    /** @param {Json} point */
    const yOf = (point) =>
      1 - (isALook(point) ? (LOOKS[point.health_word] ?? 0) : Math.max(point.value, 0) / top);
    const paths = { area: "", known: "", looks: "" };
    points.forEach((point, index) => {
      if (!point.status) return;
      const next = points[index + 1];
      const [from, to, y] = [this.#xOf(point), next ? this.#xOf(next) : 1, yOf(point)];
      const line = `M${from} ${y}H${to}`;
      paths[isALook(point) ? "looks" : "known"] += line + (next?.status ? `V${yOf(next)}` : "");
      if (!isALook(point)) paths.area += `${line}V1H${from}Z`;
    });
    return paths;
  }
}

/** @param {Json} point */
const isALook = (point) => Boolean(point.status) && point.value === undefined;

/** @param {Json[]} points */
function inWords(points) {
  const words = points.map(({ value, health_word, mark }) => {
    const health = value ?? withSpaces(health_word ?? "out of sight");
    return mark ? `${health} (${mark})` : health;
  });
  return words.join(", then ");
}
