/**
 * The frame of every screen but the table itself, and the pieces of their forms.
 *
 * @import { Child } from "../panel/dom.js"
 */

import { h } from "../panel/dom.js";
import { inBuild } from "./build.js";

/** @type {(title: string, ...body: Child[]) => Child} */
export function screen(title, ...body) {
  const icon = h("img", { src: inBuild("page/icon.svg"), alt: "", width: 28, height: 28 });
  const brand = h("p", { class: "brand" }, icon, "Tablewire");
  return h("div", { class: "screen", key: title }, brand, h("h1", {}, title), body);
}

/** @type {(title: string, ...body: Child[]) => Child} */
export const box = (title, ...body) =>
  h("section", { class: "box", key: title, "aria-label": title }, h("h2", {}, title), body);

/** @type {(label: string, input: Child) => Child} */
export const labelled = (label, input) =>
  h("label", { class: "field" }, h("span", {}, label), input);
