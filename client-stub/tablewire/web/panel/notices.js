/** Refusals and the state of the connection. They lie over a line kept for them, and move nothing. */

import { connectionBanner } from "./connection.js";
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
