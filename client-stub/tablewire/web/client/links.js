/** Links, and the keys that go with them. */

import { TablewireError } from "./errors.js";

/** @type {Record<string, string>} */
const WEB_SCHEMES = { "http:": "http:", "https:": "https:", "ws:": "http:", "wss:": "https:" };

/** Make a secret or an id. Unlike `randomUUID`, this works on plain-http pages. */
export function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {string} link
 * @returns {{server: string, room: string, token: string}}
 */
export function parseLink(link) {
  const message = "The link must look like https://…/#room=…&token=…; copy all of it.";
  const badLink = new TablewireError({ code: "bad_link", message });
  let url;
  try {
    url = new URL(link.trim());
  } catch {
    throw badLink;
  }
  const fields = new URLSearchParams(url.hash.slice(1));
  const [scheme, room, token] = [
    WEB_SCHEMES[url.protocol],
    fields.get("room"),
    fields.get("token"),
  ];
  if (!scheme || !room || !token) throw badLink;
  Object.assign(url, { protocol: scheme, search: "", hash: "" });
  return { server: url.href.replace(/\/+$/, ""), room, token };
}

/** @param {{server: string, room: string, token: string}} parts */
export function formatLink({ server, room, token }) {
  return `${server}/#${new URLSearchParams({ room, token })}`;
}
