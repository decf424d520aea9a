/**
 * Every room on the server, for whoever has the host key.
 *
 * @import { Json } from "../client.js"
 * @import { Child } from "../panel/dom.js"
 * @import { Home } from "./home.js"
 */

import { h } from "../panel/dom.js";
import { messageOf } from "../panel/words.js";
import { askLobby, withLobby } from "./lobby.js";
import { box } from "./screen.js";
import { addressOf, forgetSeat, hostKey, savedSeats } from "./storage.js";

// With more rooms than this, the rest are found by searching.
const MOST_SHOWN = 20;
const DATE = new Intl.DateTimeFormat("en", { dateStyle: "medium" });

export class HostRooms {
  #home;
  /** @type {Json[] | null} Newest first. */
  #rooms = null;
  #search = "";
  #status = "";
  #problem = "";
  #busy = false;

  /** @param {Home} home */
  constructor(home) {
    this.#home = home;
  }

  get #key() {
    return this.#home.key.trim();
  }

  load() {
    return this.#run("Loading…", async () => {
      if (!this.#key) {
        /** @type {HTMLElement | null} */ (document.querySelector("[name=key]"))?.focus();
        throw new Error("Fill in the host key first.");
      }
      const { rooms } = await askLobby({ type: "list_rooms", host_key: this.#key });
      hostKey(this.#key);
      this.#rooms = /** @type {Json[]} */ (rooms).sort((one, other) =>
        other.created.localeCompare(one.created),
      );
    });
  }

  view() {
    const list = h("button", { onclick: () => this.load() }, "List the rooms");
    return box(
      "Rooms on this server",
      this.#rooms
        ? this.#list(this.#rooms)
        : [h("p", { class: "hint" }, "The host can download and delete rooms here."), list],
      h("p", { class: "hint status", role: "status" }, this.#status),
      this.#problem && h("p", { class: "problem", role: "alert" }, this.#problem),
    );
  }

  /** @param {Json[]} rooms */
  #list(rooms) {
    if (!rooms.length) return h("p", { class: "hint" }, "There are none yet.");
    const found = rooms.filter(({ name }) => name.toLowerCase().includes(this.#search));
    /** @param {{target: HTMLInputElement}} event */
    const oninput = ({ target }) => {
      this.#search = target.value.trim().toLowerCase();
      this.#home.redraw();
    };
    const words = "Find a room";
    const search = h("input", { type: "search", placeholder: words, "aria-label": words, oninput });
    const more = found.length - MOST_SHOWN;
    return [
      (rooms.length > MOST_SHOWN || this.#search) && search,
      h("ul", { class: "rooms" }, found.slice(0, MOST_SHOWN).map(this.#row)),
      more > 0 && h("p", { class: "hint" }, `And ${more} more.`),
      !found.length && h("p", { class: "hint" }, "No room has that name."),
    ];
  }

  /** @param {Json} room */
  #row = (room) => {
    const seat = savedSeats().find((saved) => saved.room === room.id && saved.role === "gm");
    const game = this.#home.systems[room.system]?.title ?? room.system;
    /** @type {(label: string, onclick: () => unknown) => Child} */
    const button = (label, onclick) =>
      h("button", { class: "quiet", onclick, "aria-label": `${label}: ${room.name}` }, label);
    return h(
      "li",
      { key: room.id },
      h(
        "div",
        {},
        seat ? h("a", { href: addressOf(seat) }, room.name) : h("b", {}, room.name),
        h("p", { class: "hint" }, `${game} · ${DATE.format(new Date(room.created))}`),
      ),
      h(
        "div",
        { class: "row" },
        button("Download", () => this.#download(room)),
        button("New GM link", () => this.#resetGm(room)),
        button("Delete", () => this.#delete(room)),
      ),
    );
  };

  /** @param {Json} room */
  #download({ room, name }) {
    return this.#run(`Downloading “${name}”…`, async () => {
      /** @type {Blob[]} */
      const parts = [];
      await withLobby(async (ask) => {
        for (let more = true; more; ) {
          const request = { type: "export_room", host_key: this.#key, room, part: parts.length };
          const part = await ask(request);
          parts.push(new Blob([part.text]));
          more = part.more;
        }
      });
      const href = URL.createObjectURL(new Blob(parts, { type: "application/json" }));
      const download = `${name.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "room"}.json`;
      Object.assign(document.createElement("a"), { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      return `Downloaded “${name}”. The file holds its secrets and links; tablewire import reads it.`;
    });
  }

  /** @param {Json} room */
  #resetGm({ room, name }) {
    const question = `Make a new GM link for “${name}”? Every GM link, the invite and the watch link will stop working. Players keep their seats.`;
    if (this.#busy || !confirm(question)) return;
    return this.#run("Making a link…", async () => {
      const made = await askLobby({ type: "reset_gm", host_key: this.#key, room });
      this.#home.showLinks(`New links for ${name}`, made);
    });
  }

  /** @param {Json} room */
  #delete({ room, name }) {
    const question = `Delete “${name}”, with its characters and history, for everyone? This cannot be undone, except from a download.`;
    if (this.#busy || !confirm(question)) return;
    return this.#run(`Deleting “${name}”…`, async () => {
      await askLobby({ type: "delete_room", host_key: this.#key, room });
      this.#rooms = this.#rooms?.filter(({ id }) => id !== room) ?? null;
      for (const saved of savedSeats()) if (saved.room === room) forgetSeat(saved);
      return `Deleted “${name}”.`;
    });
  }

  /** @type {(status: string, job: () => Promise<string | void>) => Promise<void>} */
  async #run(status, job) {
    if (this.#busy) return;
    [this.#busy, this.#status, this.#problem] = [true, status, ""];
    this.#home.redraw();
    try {
      this.#status = (await job()) ?? "";
    } catch (error) {
      [this.#status, this.#problem] = ["", messageOf(error)];
    }
    this.#busy = false;
    this.#home.redraw();
  }
}
