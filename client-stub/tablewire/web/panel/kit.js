/**
 * The pieces from which a game draws its characters.
 * A tone is one of health, energy, temp, danger, warning, deep, spent and plain.
 *
 * @import { Child } from "./dom.js"
 * @typedef {typeof kit} Kit
 * @typedef {{count: number, tone: string, face?: string}} Run So many pieces, all alike.
 */

import { h } from "./dom.js";

// More pieces than this cannot be counted at a glance, so they are drawn as a bar.
const MOST_PIECES = 30;

/** @type {(label: string, figure: string, picture: Child) => Child} */
const gauge = (label, figure, picture) =>
  h(
    "div",
    { class: "gauge" },
    h("p", { class: "row spread" }, h("span", {}, label), " ", h("b", {}, figure)),
    picture,
  );

/** @param {Run[]} runs */
function strip(runs) {
  const parts = runs.map(({ count, tone }) =>
    h("span", { class: tone, style: { "flex-grow": count } }),
  );
  return h("div", { class: "strip", "aria-hidden": "true" }, parts);
}

/** @type {(label: string, figure: string, runs: Run[]) => Child} */
const pools = (label, figure, runs) => gauge(label, figure, strip(runs));

/** @param {string} shape */
function pieces(shape) {
  /** @type {(label: string, figure: string, runs: Run[]) => Child} */
  return (label, figure, runs) => {
    if (runs.reduce((sum, run) => sum + run.count, 0) > MOST_PIECES) {
      return pools(label, figure, runs);
    }
    const each = runs.flatMap(({ count, tone, face }) =>
      Array.from({ length: count }, () => h("span", { class: tone }, face)),
    );
    return gauge(label, figure, h("div", { class: shape, "aria-hidden": "true" }, each));
  };
}

/** @typedef {{value: number, max: number, temp: number}} Bar */

/** @type {(bar: Bar) => Run[]} */
const barRuns = ({ value, max, temp }) => [
  { count: value, tone: "health" },
  { count: temp, tone: "temp" },
  { count: max - value, tone: "spent" },
];

/** @param {Bar} bar With no label or figure. */
export const barStrip = (bar) => strip(barRuns(bar));

export const kit = {
  /** A row of small cards. The figure must say all that the picture does. */
  cards: pieces("cards"),

  /** A row of square boxes. */
  boxes: pieces("boxes"),

  /** A bar split into parts. */
  pools,

  /** @type {(label: string, bar: Bar) => Child} */
  bar: (label, bar) =>
    pools(label, `${bar.value} / ${bar.max}${bar.temp ? ` +${bar.temp}` : ""}`, barRuns(bar)),

  /** @type {(label: string, faces: {face: string, tone: string}[]) => Child} Cards, face up. */
  pile: (label, faces) => {
    const each = faces.map(({ face, tone }) => h("li", { class: tone }, face));
    return gauge(label, String(faces.length), each.length > 0 && h("ul", { class: "pile" }, each));
  },

  /** @type {(...facts: ({text: string, tone?: string} | false)[]) => Child} Short notes. */
  facts: (...facts) => {
    const each = facts.flatMap((fact) =>
      fact ? h("li", {}, fact.tone && h("i", { class: fact.tone }), fact.text) : [],
    );
    return each.length > 0 && h("ul", { class: "facts" }, each);
  },
};
