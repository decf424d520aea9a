/** Chooses the screen from the address's fragment, which is never sent to the server. */

import { h, render } from "../panel/dom.js";
import { messageOf, PART_MISSING } from "../panel/words.js";
import { showHome } from "./home.js";
import { joinTable } from "./join.js";
import { showOverlay } from "./overlay.js";
import { screen } from "./screen.js";
import { hostKey } from "./storage.js";
import { checkForUpgrade } from "./upgrades.js";

const page = /** @type {HTMLElement} */ (document.getElementById("page"));
const fragment = new URLSearchParams(location.hash.slice(1));
const room = fragment.get("room");

async function start() {
  render(page, screen(room ? "Joining…" : "Loading…"));
  await waitForStylesheet();
  if (room && fragment.has("overlay")) return showOverlay(page, room, fragment.get("token") ?? "");
  if (room) return joinTable(page, room, fragment);
  const key = hostKey(fragment.get("host_key"));
  history.replaceState(null, "", location.pathname);
  await showHome(page, key);
  checkForUpgrade(() => Boolean(page.querySelector(".link")));
}

/** WebKit runs a module while the stylesheet is still on its way. Other browsers wait for it. */
async function waitForStylesheet() {
  const isStyled = () => getComputedStyle(page).getPropertyValue("--ground");
  if (!isStyled() && document.readyState !== "complete") {
    await new Promise((resolve) => addEventListener("load", resolve, { once: true }));
  }
  if (!isStyled()) throw new Error(PART_MISSING);
}

/** @param {unknown} error */
function showFailure(error) {
  const again = h("button", { class: "primary", onclick: () => location.reload() }, "Try again");
  const choices = h(
    "p",
    { class: "row" },
    again,
    h("a", { class: "button", href: "." }, "Your tables"),
  );
  render(page, screen("That did not work", h("p", { role: "alert" }, messageOf(error)), choices));
  checkForUpgrade();
}

addEventListener("hashchange", () => location.reload());
start().catch(showFailure);
