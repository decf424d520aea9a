/** Refusals and the state of the connection. They lie over a line kept for them, and move nothing. */

import { TablewireError } from "../client.js";
import { h } from "./dom.js";

/**
 * @import { Child } from "./dom.js"
 * @import { Session } from "./session.js"
 */

/** @type {(session: Session, beneath?: Child) => Child} */
export const notices = (session, beneath) =>
  h(
    "div",
    { class: "notices" },
    beneath,
    h(
      "div",
      { class: "over" },
      h("div", { class: "problems", role: "alert" }, problems(session)),
      connectionBanner(session),
    ),
  );

/** @param {Session} session */
function problems(session) {
  const dismiss = () => {
    session.problems = [];
    session.redraw();
  };
  const texts = session.problems.map(({ text }) => h("p", {}, text));
  const button = h("button", { class: "quiet", onclick: dismiss }, "Dismiss");
  const list = h("div", { class: "reasons", tabindex: texts.length > 2 ? 0 : null }, texts);
  return texts.length > 0 && h("div", { class: "row spread" }, list, button);
}

/**
 * The server sends one code for a link that is reset and a seat that is removed.
 * @param {Error} why
 */
function closeMessage(why) {
  if (!(why instanceof TablewireError && why.code === "revoked")) return why.message;
  return "This link has been reset, or its seat removed; ask the GM or the host for a new one.";
}

/** @param {Session} session */
function connectionBanner(session) {
  const { online, closed, unsent } = session.table;
  const waiting = unsent.map((request) => h("li", {}, session.describe(request)));
  const offline = [
    h("b", {}, "Offline. "),
    waiting.length ? "Reconnecting. These are unsent, and will go then:" : "Reconnecting…",
    h("ul", {}, waiting),
  ];
  const text = closed ? [h("b", {}, "Disconnected. "), closeMessage(closed)] : offline;
  return h("div", { role: "status" }, !online && h("div", { class: "banner" }, text));
}
