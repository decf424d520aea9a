/** The front page: the tables that this browser has sat at, and making a room. */

import { connect, formatLink, randomKey, TablewireError } from "../client.js";
import { h, render } from "../panel/dom.js";
import { makeField } from "../panel/fields.js";
import { linkRow, qrImage } from "../panel/share.js";
import { messageOf } from "../panel/words.js";
import { fetchSystems, screen } from "./screen.js";
import { addressOf, forgetSeat, hostKey, savedSeats, saveSeat, server } from "./storage.js";

/** @import { Json } from "../client.js" */

/**
 * @param {HTMLElement} page
 * @param {string} key The host key, if it is known.
 */
export async function showHome(page, key) {
  const systems = await fetchSystems();
  const context = { state: null, redraw: () => show(), changed: () => show() };
  /** @param {string} id */
  const choose = (id) => ({
    id,
    options: makeField("options", systems[id].options, context, { unfolded: true }),
  });
  let game = choose(Object.keys(systems)[0]);
  let problem = "";
  let busy = false;

  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  async function submit(event) {
    event.preventDefault();
    if (busy) return;
    busy = true;
    const form = new FormData(event.target);
    try {
      const made = await askLobby({
        type: "create_room",
        host_key: hostKey(String(form.get("key")).trim()),
        name: String(form.get("name")).trim(),
        system: game.id,
        options: game.options.read() ?? {},
      });
      await showLinks(page, made);
    } catch (error) {
      [problem, busy] = [messageOf(error), false];
      show();
    }
  }

  /** @param {string} id */
  function gameChoice(id) {
    const onchange = () => {
      game = choose(id);
      show();
    };
    const radio = h("input", { type: "radio", name: "game", checked: id === game.id, onchange });
    return h("label", { class: "choice" }, radio, systems[id].title);
  }

  function show() {
    const keyInput = h("input", {
      name: "key",
      type: "password",
      autocomplete: "current-password",
      required: true,
      value: key,
    });
    const form = h(
      "form",
      { class: "stack", onsubmit: submit, key: "make" },
      labelled("Room name", h("input", { name: "name", required: true, autocomplete: "off" })),
      h(
        "fieldset",
        {},
        h("legend", {}, "Game"),
        h("div", { class: "choices" }, Object.keys(systems).map(gameChoice)),
      ),
      h("details", {}, h("summary", {}, "Options"), game.options.view()),
      labelled("Host key", keyInput),
      !key && h("p", { class: "hint" }, "The server prints a link that fills this in."),
      h("p", { class: "problem", role: "alert" }, problem),
      h("button", { class: "primary" }, "Make the room"),
    );
    const tables = yourTables(show);
    // Whoever has a seat and brings no host key has most likely come back to play.
    if (tables && !key) {
      const making = h("section", {}, h("h2", {}, "Make a room"), form);
      render(page, screen("Welcome back", tables, making));
    } else render(page, screen("Make a room", form, tables));
  }
  show();
}

/** @type {(label: string, input: import("../panel/dom.js").Child) => import("../panel/dom.js").Child} */
const labelled = (label, input) => h("label", { class: "field" }, h("span", {}, label), input);

/** @param {() => void} redraw */
function yourTables(redraw) {
  const rows = savedSeats().map((saved) => {
    const forget = () => {
      if (confirm("Forget this seat? You would need its link to come back.")) forgetSeat(saved);
      redraw();
    };
    const label = `${saved.roomName}, as ${saved.name}`;
    return h(
      "li",
      { class: "row spread", key: addressOf(saved) },
      h("a", { href: addressOf(saved) }, label),
      h("button", { class: "quiet", onclick: forget, "aria-label": `Forget ${label}` }, "Forget"),
    );
  });
  return rows.length > 0 && h("section", {}, h("h2", {}, "Your tables"), h("ul", {}, rows));
}

/**
 * @param {HTMLElement} page
 * @param {Json} made
 */
async function showLinks(page, made) {
  /** @type {(kind: string, at?: string) => string} */
  const link = (kind, at = made.public_url ?? server) =>
    formatLink({ server: at, room: made.room, token: made[`${kind}_token`] });
  /** @param {string[]} qr */
  const show = (qr) =>
    render(
      page,
      screen(
        "The room is ready",
        h("a", { class: "button primary", href: link("gm", server) }, "Open the table"),
        linkRow("GM link", link("gm"), "Keep a copy, and keep it to yourself."),
        linkRow("Invite link", link("invite"), "Each player opens this and types a name."),
        qr.length > 0 && qrImage(qr, "The invite link as a QR code"),
        linkRow("Watch link", link("watch"), "A read-only display for a stream or second screen."),
      ),
    );
  show([]);
  page.querySelector("a")?.focus();
  // A failure here costs only the QR code, which the table's Seats dialog also shows.
  const table = await connect(link("gm", server)).catch(() => null);
  if (!table) return;
  saveSeat(table, made.gm_token);
  show(await table.qrCode(link("invite")).catch(() => []));
  table.close();
}

/**
 * @param {Json} request
 * @returns {Promise<Json>}
 */
function askLobby(request) {
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(`ws${server.slice(4)}/lobby`);
    socket.onopen = () => socket.send(JSON.stringify({ ...request, id: randomKey() }));
    socket.onclose = () => reject(new Error("The server is not answering."));
    socket.onmessage = ({ data }) => {
      const answer = JSON.parse(data);
      if (answer.type === "ack") resolve(answer.result);
      else reject(new TablewireError(answer));
      socket.close();
    };
  });
}
