/** The front page: this browser's tables, making a room, and the host's list of rooms. */

import { h, render } from "../panel/dom.js";
import { loadSystems } from "./build.js";
import { HostRooms } from "./host-rooms.js";
import { NewRoom } from "./new-room.js";
import { showRoomLinks } from "./room-links.js";
import { screen } from "./screen.js";
import { YourTables } from "./your-tables.js";

/**
 * @import { Json } from "../client.js"
 * @typedef {object} Home What the front page's sections share.
 * @property {Awaited<ReturnType<typeof loadSystems>>} systems
 * @property {string} key The host key as it is typed.
 * @property {() => void} redraw
 * @property {(title: string, made: Json) => void} showLinks Leaves the front page.
 */

/**
 * @param {HTMLElement} page
 * @param {string} key The host key, if it is known.
 */
export async function showHome(page, key) {
  let hasLeft = false;
  /** @type {Home} */
  const home = {
    systems: await loadSystems(),
    key,
    redraw: () => hasLeft || render(page, view()),
    showLinks(title, made) {
      hasLeft = true;
      showRoomLinks(page, title, made);
    },
  };
  const [tables, rooms] = [new YourTables(home), new HostRooms(home)];
  const newRoom = new NewRoom(home, () => rooms.load());

  function view() {
    const [making, lists] = [newRoom.view(), [tables.view(), rooms.view()]];
    // Whoever has a seat and brings no host key has most likely come back to play.
    const isPlayer = tables.any && !key;
    const columns = (isPlayer ? [lists, making] : [making, lists]).map((column) =>
      h("div", { class: "stack" }, column),
    );
    return screen(
      isPlayer ? "Welcome back" : "Set a table",
      h("div", { class: "columns" }, columns),
    );
  }

  await newRoom.loadQuestions();
  home.redraw();
  tables.check();
  if (key) rooms.load();
}
