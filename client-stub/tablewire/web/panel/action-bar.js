/** Pick one or several, type a number, Enter. */

import { startAction } from "./actions.js";
import { h } from "./dom.js";
import { PICK_IS_GONE, titled } from "./words.js";

/** @import { Session } from "./session.js" */

export class ActionBar {
  #session;
  #frame;
  #amount = "";
  /** @type {Record<string, string>} The choices that the game's damage needs, such as its kind. */
  #choices = {};

  /**
   * @param {Session} session
   * @param {HTMLElement} frame
   */
  constructor(session, frame) {
    this.#session = session;
    this.#frame = frame;
    for (const [name, values] of this.#needed("damage")) this.#choices[name] = values[0];
  }

  /**
   * A digit typed just after picking goes to the amount.
   * @param {KeyboardEvent & {target: HTMLElement}} event
   */
  onKey = ({ key, target, ctrlKey, metaKey, altKey }) => {
    const isDigit = /^\d$/.test(key) && !ctrlKey && !metaKey && !altKey;
    if (isDigit && !target.closest("dialog, input:not([type=checkbox])")) {
      /** @type {HTMLElement} */ (this.#frame.querySelector(".amount")).focus();
    }
  };

  view() {
    const session = this.#session;
    const names = session.chosen.map((id) => session.nameOf(id)).join(", ");
    const clear = () => {
      session.picked.clear();
      session.redraw();
    };
    const hint = session.lostPicks
      ? "Your pick has gone."
      : "Pick one or several, type a number, Enter.";
    const buttons = [...(session.drawing.characterButtons ?? []), "add_condition"]
      .filter((action) => session.may(action))
      .map((action) =>
        h("button", { key: action, onclick: () => startAction(session, action) }, titled(action)),
      );
    return h(
      "section",
      { class: "bar", tabindex: -1, "aria-label": "Act" },
      h(
        "p",
        { class: "chosen" },
        h("span", {}, names ? h("b", {}, names) : hint),
        session.picked.size > 0 && h("button", { class: "quiet", onclick: clear }, "Clear"),
      ),
      this.#form(),
      h("div", { class: "quick" }, buttons),
    );
  }

  #form() {
    /** @param {SubmitEvent} event */
    const onsubmit = (event) => {
      event.preventDefault();
      this.#send("damage");
    };
    const amount = h("input", {
      class: "amount",
      "aria-label": "Amount",
      placeholder: "Amount",
      inputmode: "numeric",
      enterkeyhint: "go",
      autocomplete: "off",
      value: this.#amount,
      oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => this.#type(target.value),
    });
    const mayHeal = this.#session.may("heal");
    const ofHeal = mayHeal ? this.#needed("heal").map(([name]) => name) : [];
    const choices = this.#needed("damage");
    const shared = choices.filter(([name]) => ofHeal.includes(name));
    const damageOnly = choices.filter(([name]) => !ofHeal.includes(name));
    return h(
      "form",
      { onsubmit },
      amount,
      shared.map(([name, values]) => this.#select(name, values, false)),
      h(
        "div",
        { class: "joined" },
        damageOnly.map(([name, values]) => this.#select(name, values, true)),
        h("button", { class: "harm" }, "Damage"),
      ),
      mayHeal && h("button", { type: "button", onclick: () => this.#send("heal") }, "Heal"),
    );
  }

  /**
   * @param {string} name
   * @param {string[]} values
   * @param {boolean} damageOnly
   */
  #select(name, values, damageOnly) {
    /** @param {{target: HTMLSelectElement}} event */
    const onchange = ({ target }) => {
      this.#choices[name] = target.value;
    };
    const label = damageOnly ? `${titled(name)}, for Damage only` : titled(name);
    const options = values.map((value) => h("option", { value }, titled(value)));
    return h(
      "select",
      { "aria-label": label, title: label, value: this.#choices[name], onchange },
      damageOnly ? h("optgroup", { label: "For Damage only" }, options) : options,
    );
  }

  /** @param {string} text */
  #type(text) {
    this.#amount = text;
    this.#session.redraw();
  }

  /**
   * @param {string} action
   * @returns {[string, string[]][]}
   */
  #needed(action) {
    const { properties, required } = this.#session.system.actions[action].args;
    const choices = required.filter((/** @type {string} */ name) => properties[name].enum);
    return choices.map((/** @type {string} */ name) => [name, properties[name].enum]);
  }

  /** @param {string} action */
  async #send(action) {
    const session = this.#session;
    const [targets, typed] = [session.chosen, this.#amount.trim()];
    session.problems = [];
    if (session.lostPicks) return session.report(PICK_IS_GONE);
    if (!targets.length) return session.report("Pick a character first.");
    if (!/^\d+$/.test(typed)) return session.report("Type the amount as a whole number.");
    const choices = this.#needed(action).map(([name]) => [name, this.#choices[name]]);
    const restorePicks = session.clearPicks();
    this.#type("");
    const args = { targets, amount: Number(typed), ...Object.fromEntries(choices) };
    if (!(await session.send(action, args)) && !this.#amount && !session.picked.size) {
      restorePicks();
      this.#type(typed);
    }
  }
}
