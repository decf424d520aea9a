/** One event's sentence. A correction retells what no longer happened, and that is drawn struck out. */

import { h } from "./dom.js";

/** @param {string} text */
export const sentence = (text) =>
  h("p", { class: text.endsWith("(struck out).") && "struck" }, text);
