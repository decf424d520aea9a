/**
 * The seats that this browser remembers, and a box for a link, since an installed app has no
 * address bar.
 *
 * @import { Home } from "./home.js"
 * @import { SavedSeat } from "./storage.js"
 */

import { formatLink, parseLink } from "../client.js";
import { h } from "../panel/dom.js";
import { messageOf } from "../panel/words.js";
import { withLobby } from "./lobby.js";
import { box } from "./screen.js";
import { addressOf, forgetLastState, forgetSeat, savedSeats } from "./storage.js";

export class YourTables {
  #home;
  /** @type {Set<string>} The tokens that open nothing any more. */
  #dead = new Set();
  #problem = "";

  /** @param {Home} home */
  constructor(home) {
    this.#home = home;
  }

  get any() {
    return savedSeats().length > 0;
  }

  /** Offline, nothing is known, and every table is still offered. */
  async check() {
    if (!this.any) return;
    await withLobby(async (ask) => {
      for (const saved of savedSeats()) {
        const { room, token } = saved;
        if ((await ask({ type: "check_link", room, token })).valid) continue;
        this.#dead.add(token);
        forgetLastState(saved);
        this.#home.redraw();
      }
    }).catch(() => {});
  }

  view() {
    const seats = savedSeats().sort((one, other) => one.roomName.localeCompare(other.roomName));
    const input = h("input", {
      name: "link",
      required: true,
      autocomplete: "off",
      placeholder: "Paste a link",
      "aria-label": "A link to a table",
    });
    return box(
      this.any ? "Your tables" : "Join a table",
      this.any
        ? h("ul", { class: "rooms" }, seats.map(this.#row))
        : h("p", { class: "hint" }, "Scan your GM's QR code, or open the invite link."),
      h("form", { class: "paste", onsubmit: this.#open }, input, h("button", {}, "Join")),
      this.#problem && h("p", { class: "problem", role: "alert" }, this.#problem),
    );
  }

  /** @param {SavedSeat} saved */
  #row = (saved) => {
    const isDead = this.#dead.has(saved.token);
    const forget = () => {
      const question = "Forget this seat? You would need its link to come back.";
      if (isDead || confirm(question)) forgetSeat(saved);
      this.#home.redraw();
    };
    const label = `${saved.roomName}, as ${saved.name}`;
    const facts = [
      this.#home.systems[saved.system ?? ""]?.title,
      isDead && "Gone: the room was deleted, or this link was reset",
    ];
    return h(
      "li",
      { key: addressOf(saved) },
      h(
        "div",
        {},
        isDead ? h("s", {}, label) : h("a", { href: addressOf(saved) }, label),
        h("p", { class: "hint" }, facts.filter(Boolean).join(" · ")),
      ),
      h("button", { class: "quiet", onclick: forget, "aria-label": `Forget ${label}` }, "Forget"),
    );
  };

  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  #open = (event) => {
    event.preventDefault();
    try {
      location.assign(formatLink(parseLink(String(new FormData(event.target).get("link")))));
    } catch (error) {
      this.#problem = messageOf(error);
      this.#home.redraw();
    }
  };
}
