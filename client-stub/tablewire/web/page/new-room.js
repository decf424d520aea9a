/**
 * The form that makes a room.
 *
 * @import { Home } from "./home.js"
 * @import { Question } from "../panel/room-questions.js"
 */

import { TablewireError } from "../client.js";
import { h } from "../panel/dom.js";
import { roomQuestionsOf } from "../panel/room-questions.js";
import { messageOf } from "../panel/words.js";
import { loadGame } from "./build.js";
import { askLobby } from "./lobby.js";
import { box, labelled } from "./screen.js";
import { hostKey } from "./storage.js";

export class NewRoom {
  #home;
  #listRooms;
  #game;
  /** @type {Record<string, Record<string, Question>>} By game, then by option. */
  #questions = {};
  /** @type {Map<Question, unknown>} */
  #answers = new Map();
  /** @type {unknown} */
  #problem = null;
  #busy = false;

  /**
   * @param {Home} home
   * @param {() => void} listRooms
   */
  constructor(home, listRooms) {
    this.#home = home;
    this.#listRooms = listRooms;
    this.#game = Object.keys(home.systems)[0];
  }

  async loadQuestions() {
    for (const id of Object.keys(this.#home.systems)) {
      this.#questions[id] = roomQuestionsOf((await loadGame(id)).drawing);
    }
  }

  view() {
    const home = this.#home;
    /** @type {[string, string][]} */
    const games = Object.entries(home.systems).map(([id, { title }]) => [id, title]);
    const questions = Object.values(this.#questions[this.#game]).map((asked) =>
      this.#choice(asked, this.#answerTo(asked), (value) => this.#answers.set(asked, value)),
    );
    const keyInput = h("input", {
      name: "key",
      type: "password",
      autocomplete: "current-password",
      required: true,
      value: home.key,
      oninput: (/** @type {any} */ { target }) => Object.assign(home, { key: target.value }),
    });
    const isUnreachable =
      this.#problem instanceof TablewireError && this.#problem.code === "disconnected";
    const label = isUnreachable ? "Try again" : "Make the room";
    const form = h(
      "form",
      { class: "stack", onsubmit: this.#submit },
      labelled("Room name", h("input", { name: "name", required: true, autocomplete: "off" })),
      this.#choice({ question: "Game", answers: games }, this.#game, (id) => {
        this.#game = id;
      }),
      questions,
      h("p", { class: "hint" }, "You can change these at the table, under Options."),
      labelled("Host key", keyInput),
      !hostKey(null) && h("p", { class: "hint" }, "The server prints a link that fills this in."),
      h("p", { class: "problem", role: "alert" }, this.#problem ? messageOf(this.#problem) : ""),
      h("button", { class: "primary" }, this.#busy ? "Making the room…" : label),
    );
    return box("Make a room", form);
  }

  /** @param {Question} asked */
  #answerTo(asked) {
    return this.#answers.has(asked) ? this.#answers.get(asked) : asked.answers[0][0];
  }

  /**
   * @param {Question} asked
   * @param {unknown} chosen
   * @param {(value: any) => void} choose
   */
  #choice({ question, answers }, chosen, choose) {
    const radios = answers.map(([value, words]) => {
      const onchange = () => {
        choose(value);
        this.#home.redraw();
      };
      const props = { type: "radio", name: question, checked: value === chosen, onchange };
      return h("label", { class: "choice" }, h("input", props), words);
    });
    const legend = h("legend", {}, question);
    return h("fieldset", { key: question }, legend, h("div", { class: "answers" }, radios));
  }

  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  #submit = async (event) => {
    event.preventDefault();
    if (this.#busy) return;
    const home = this.#home;
    const options = Object.entries(this.#questions[this.#game]).map(([option, asked]) => [
      option,
      this.#answerTo(asked),
    ]);
    const request = {
      type: "create_room",
      host_key: home.key.trim(),
      name: String(new FormData(event.target).get("name")).trim(),
      system: this.#game,
      options: Object.fromEntries(options),
    };
    [this.#busy, this.#problem] = [true, null];
    home.redraw();
    try {
      const made = await askLobby(request);
      hostKey(request.host_key);
      home.showLinks(`${request.name} is ready`, made);
    } catch (error) {
      [this.#busy, this.#problem] = [false, error];
      home.redraw();
      // If only the answer was lost, the list shows the room.
      if (error instanceof TablewireError && error.code === "timeout") this.#listRooms();
    }
  };
}
