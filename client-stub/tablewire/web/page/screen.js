import { h } from "../panel/dom.js";

/**
 * The frame of every screen but the table itself.
 * @param {string} title
 * @param {...import("../panel/dom.js").Child} body
 */
export function screen(title, ...body) {
  const brand = h(
    "p",
    { class: "brand" },
    h("img", { src: "page/icon.svg", alt: "" }),
    "Tablewire",
  );
  return h("div", { class: "screen", key: title }, brand, h("h1", {}, title), body);
}

/** @returns {Promise<Record<string, import("../panel/session.js").System>>} */
export async function fetchSystems() {
  const response = await fetch("systems").catch(() => null);
  if (!response?.ok) throw new Error("The server is not answering.");
  return response.json();
}
