/** Chooses the screen from the address's fragment, which is never sent to the server. */

import { h, render } from "../panel/dom.js";
import { messageOf } from "../panel/words.js";
import { showHome } from "./home.js";
import { joinTable } from "./join.js";
import { screen } from "./screen.js";
import { hostKey } from "./storage.js";

const page = /** @type {HTMLElement} */ (document.getElementById("page"));
const fragment = new URLSearchParams(location.hash.slice(1));
const room = fragment.get("room");

addEventListener("hashchange", () => location.reload());

try {
  if (room) {
    await joinTable(page, room, fragment);
  } else {
    const key = hostKey(fragment.get("host_key"));
    history.replaceState(null, "", location.pathname);
    await showHome(page, key);
  }
} catch (error) {
  const again = h("button", { class: "primary", onclick: () => location.reload() }, "Try again");
  const choices = h("p", { class: "row" }, again, h("a", { href: "." }, "Your tables"));
  render(page, screen("That did not work", h("p", { role: "alert" }, messageOf(error)), choices));
}
