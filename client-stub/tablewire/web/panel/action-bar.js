/** Pick one or several, type a number, Enter. */

import { openForm, startAction } from "./actions.js";
import { isSigned, readAmount, splitKind } from "./amounts.js";
import { allActions, quickButtons } from "./buttons.js";
import { h } from "./dom.js";
import { recall, remember } from "./memory.js";
import { answer, answerOnItsWay, numberAsked, numberLabel, refuseSecondAnswer } from "./prompts.js";
import { messageOf, named, PICK_IS_GONE, titled, withSpaces } from "./words.js";

/**
 * @import { Json, Prompt } from "../client.js"
 * @import { Child } from "./dom.js"
 * @import { Session } from "./session.js"
 */

// Within this time, a player's second figure is as likely a second blow as their own wound.
const SECOND_BLOW_MS = 60_000;

export class ActionBar {
  #session;
  #frame;
  #text = "";
  /** How often the picks had changed when the text was typed; null if a refusal gave it back. */
  #typedAt = /** @type {number | null} */ (null);
  /** @type {Prompt | undefined} What was waiting for a number when the typing began. */
  #answering;
  /** @type {{targets: string[], turn: string} | undefined} */
  #lastHit;
  /** When a player last hit somebody else, or 0 once they have been reminded of it. */
  #struckAt = 0;
  /** @type {Record<string, string>} The choices that the game's damage takes, such as its kind. */
  #choices = {};
  /** Whether a phone should show its whole keyboard, for dice. */
  #letters = false;

  /**
   * @param {Session} session
   * @param {HTMLElement} frame
   */
  constructor(session, frame) {
    this.#session = session;
    this.#frame = frame;
    this.#resetChoices();
  }

  get #input() {
    return /** @type {HTMLInputElement | null} */ (this.#frame.querySelector(".amount"));
  }

  /** What is typed, for another action to use. */
  get typed() {
    return { text: this.#text.trim(), clear: () => this.clear() };
  }

  /** What is typed next takes the place of what is there. */
  focus() {
    this.#input?.focus();
    this.#input?.select();
  }

  clear() {
    this.#text = "";
    // Typing may go on before the next redraw.
    if (this.#input) this.#input.value = "";
    this.#session.redraw();
  }

  /** Enter: answer the prompt that waits for a number, or else harm or heal as the sign says. */
  submit() {
    const session = this.#session;
    const prompt = this.#prompt();
    const name = prompt && numberAsked(session, prompt);
    if (!prompt || !name) return this.#send(null);
    if (!/^\d+$/.test(this.typed.text)) {
      this.#typedAt = null;
      return session.refuse(
        "The answer is a whole number. For a new hit, pick whom or put - first.",
      );
    }
    const earlier = answerOnItsWay(session, prompt);
    if (earlier) {
      // It may have been meant for the next prompt, which this box turns to once it is cleared.
      this.clear();
      return refuseSecondAnswer(session, earlier);
    }
    answer(session, prompt, { [name]: Number(this.#text) });
    return this.clear();
  }

  /** @param {Child} notices */
  view(notices) {
    const session = this.#session;
    const buttons = quickButtons(session).map((button) => {
      const label = button.label ?? titled(button.action);
      const onclick = () => startAction(session, button, this.typed);
      return h("button", { key: label, onclick }, label);
    });
    const hit = h("button", { key: "hit", onclick: () => this.openDamageForm() }, "Detailed hit");
    const more = () => allActions(session, this.typed);
    return h(
      "section",
      { class: "bar", tabindex: -1, "aria-label": "Act" },
      notices,
      this.#whom(),
      this.#form(),
      h(
        "div",
        { class: "quick" },
        h("div", {}, buttons, session.picked.length ? hit : this.#rollButton()),
        h(
          "button",
          { onclick: more, "aria-label": "All actions", title: "All actions (M)" },
          session.narrow ? "All…" : "All actions",
        ),
      ),
    );
  }

  #rollButton() {
    const session = this.#session;
    const onclick = () => startAction(session, { action: "roll" }, this.typed);
    return session.argsOf("roll").dice?.["x-dice"] && h("button", { onclick }, "Roll dice");
  }

  #whom() {
    const session = this.#session;
    const { shares, ids } = session.picks;
    const marks = { halved: " (½)", doubled: " (×2)", whole: "" };
    const names = session.chosen.map((id) => session.nameOf(id) + marks[shares.get(id) ?? "whole"]);
    const prompt = this.#prompt();
    /** @type {Child} */
    let text = names.length ? h("b", {}, named(names)) : "Pick a name, type an amount, Enter.";
    if (session.lostPicks) text = "Your pick has gone.";
    if (prompt) {
      const { character } =
        session.table.prompts.find((open) => open.prompt.id === prompt.id) ?? {};
      const who = character ? session.nameOf(character) : "a choice that has passed";
      text = h("b", {}, `Answering for ${who}: ${titled(prompt.action)}`);
    }
    const clear = h("button", { class: "quiet", onclick: () => session.picks.clear() }, "Clear");
    return h("p", { class: "chosen" }, h("span", {}, text), ids.size > 0 && clear);
  }

  get #turn() {
    const { state, turns } = this.#session;
    return `${state.clock.round} ${turns.current}`;
  }

  /** With nobody picked, a number is for a waiting prompt: a GM's, for one just hit this turn. */
  #prompt() {
    const session = this.#session;
    if (session.picks.ids.size) return undefined;
    if (this.typed.text) return isSigned(this.typed.text) ? undefined : this.#answering;
    const justHit = this.#lastHit?.turn === this.#turn ? this.#lastHit.targets : [];
    return session.table.prompts.find(
      ({ character, prompt }) =>
        numberAsked(session, prompt) && (!session.isGm || justHit.includes(character)),
    )?.prompt;
  }

  #form() {
    const session = this.#session;
    /** @param {SubmitEvent} event */
    const onsubmit = (event) => {
      event.preventDefault();
      this.submit();
    };
    const prompt = this.#prompt();
    const amount = h("input", {
      class: "amount",
      "aria-label": "Amount",
      placeholder: prompt ? numberLabel(session, prompt) : this.#example(),
      inputmode: this.#letters ? "text" : "numeric",
      enterkeyhint: "go",
      autocomplete: "off",
      autocapitalize: "off",
      value: this.#text,
      oninput: this.#onInput,
    });
    const switchKeyboard = () => {
      this.#letters = !this.#letters;
      this.#input?.setAttribute("inputmode", this.#letters ? "text" : "numeric");
      this.#input?.focus();
      session.redraw();
    };
    const keyboard = h(
      "button",
      {
        type: "button",
        class: "keyboard",
        "aria-label": "d6: letters, for dice",
        "aria-pressed": String(this.#letters),
        onclick: switchKeyboard,
      },
      "d6",
    );
    const mayHeal = session.may("heal");
    const ofHeal = mayHeal ? this.#choicesOf("heal").map(([name]) => name) : [];
    /** @param {boolean} damageOnly */
    const selects = (damageOnly) =>
      this.#choicesOf("damage")
        .filter(([name]) => ofHeal.includes(name) !== damageOnly)
        .map(([name, values]) => this.#select(name, values, damageOnly));
    /** @type {(label: string, look: string, onclick: () => unknown) => Child} */
    const button = (label, look, onclick) =>
      h("button", { type: "button", class: look, onclick }, label);
    // A phone's number pad may have no Enter, so the main button does what Enter would.
    const main = prompt
      ? button("Answer", "main primary", () => this.submit())
      : button("Damage", "main harm", () => this.#send("damage"));
    return h(
      "form",
      { onsubmit },
      h("div", { class: "typing" }, amount, session.narrow && keyboard),
      selects(false),
      h("div", { class: "joined" }, selects(true), main),
      mayHeal && button("Heal", "mend", () => this.#send("heal")),
    );
  }

  #example() {
    if (!this.#session.narrow) return "7, +7 or 2d6+3";
    return this.#choicesOf("damage").length ? "0" : "Amount";
  }

  /** @param {InputEvent & {target: HTMLInputElement}} event */
  #onInput = ({ target, inputType, data }) => {
    const { changes } = this.#session.picks;
    // A figure left from a refusal or another pick must not become the start of the next one.
    const isAppended = inputType === "insertText" && data && target.value === this.#text + data;
    if (isAppended && this.#typedAt !== changes) {
      target.value = data;
      this.#text = "";
    }
    if (!this.typed.text) this.#answering = this.#prompt();
    [this.#text, this.#typedAt] = [target.value, changes];
    this.#session.redraw();
  };

  /**
   * @param {string} name
   * @param {string[]} values
   * @param {boolean} damageOnly
   */
  #select(name, values, damageOnly) {
    /** @param {{target: HTMLSelectElement}} event */
    const onchange = ({ target }) => {
      this.#choices[name] = target.value;
      remember(this.#memoryKey(name), target.value);
    };
    const label = damageOnly ? `${titled(name)}, for Damage only` : titled(name);
    const options = values.map((value) => h("option", { value }, titled(value || `no ${name}`)));
    return h(
      "select",
      { "aria-label": label, title: label, value: this.#choices[name], onchange },
      damageOnly ? h("optgroup", { label: "For Damage only" }, options) : options,
    );
  }

  /**
   * @param {string} action
   * @returns {[string, string[]][]} An optional choice starts with "", for none.
   */
  #choicesOf(action) {
    const { properties = {}, required = [] } = this.#session.system.actions[action]?.args ?? {};
    return Object.entries(properties).flatMap(([name, schema]) => {
      const values = schema.enum?.filter((/** @type {unknown} */ one) => typeof one === "string");
      if (required.includes(name)) return values ? [[name, values]] : [];
      return values && ["type", "kind"].includes(name) ? [[name, ["", ...values]]] : [];
    });
  }

  /** @param {string} choice */
  #memoryKey(choice) {
    return `${this.#session.state.room.id} choice ${choice}`;
  }

  /** A required choice stays as it was left, but one hit's fire must not make the next one fire. */
  #resetChoices() {
    for (const [name, values] of this.#choicesOf("damage")) {
      const left = this.#choices[name] ?? recall(this.#memoryKey(name));
      this.#choices[name] = values[0] && values.includes(left) ? left : values[0];
    }
  }

  /** The whole form of damage, for physical dice and a game's other args. */
  openDamageForm() {
    const session = this.#session;
    const setup = { clearsPicks: true, onSent: () => this.clear() };
    try {
      const args = this.typed.text ? this.#request("damage").args : this.#aim("damage");
      openForm(session, "damage", args, setup);
    } catch (error) {
      session.refuse(messageOf(error));
    }
  }

  /** @type {(action: string) => Json} All of the args but the figure. */
  #aim = (action) => {
    const { chosen, picks } = this.#session;
    const choices = this.#choicesOf(action).map(([name, [first]]) => [
      name,
      this.#choices[name] ?? first,
    ]);
    const shares = ["halved", "doubled"].map((share) => [
      share,
      chosen.filter((id) => picks.shares.get(id) === share),
    ]);
    const given = [...choices, ...shares].filter(([, value]) => value.length);
    return { targets: chosen, ...Object.fromEntries(given) };
  };

  /** @param {"damage" | "heal" | null} pressed */
  #request(pressed) {
    const session = this.#session;
    if (session.lostPicks) throw new Error(PICK_IS_GONE);
    if (!session.chosen.length) throw new Error("Pick a character first.");
    const { figure, word } = splitKind(this.#text);
    const { means, args } = readAmount(figure);
    const action = pressed ?? means ?? "damage";
    if (means && means !== action) {
      throw new Error(`${this.typed.text} would ${means}. Press Enter, or take the sign away.`);
    }
    if (!session.may(action)) throw new Error(`Only the GM may ${action} in this game.`);
    if ("dice" in args && !session.argsOf(action).amount?.["x-unless"]?.includes("dice")) {
      throw new Error("This game takes a whole number here.");
    }
    if (action === "heal" && session.picks.shares.size) {
      throw new Error("Only damage can be halved or doubled.");
    }
    const kind = word && this.#kindNamed(action, word);
    return { action, args: /** @type {Json} */ ({ ...this.#aim(action), ...args, ...kind }) };
  }

  /** @type {(action: string, word: string) => Json} The choice that a word, or its start, names. */
  #kindNamed = (action, word) => {
    const kinds = this.#choicesOf(action).flatMap(([name, values]) =>
      values.filter(Boolean).map((value) => ({ name, value, label: withSpaces(value) })),
    );
    const [found, ...others] = kinds.filter(({ label }) =>
      label.startsWith(word.replace("-", " ")),
    );
    if (found && !others.length) return { [found.name]: found.value };
    if (!kinds.length) throw new Error(`${titled(action)} takes no word such as “${word}” here.`);
    const meant = (found ? [found, ...others] : kinds).map(({ label }) => label);
    throw new Error(`“${word}” must be one of: ${meant.join(", ")}.`);
  };

  /** A hit clears its pick, and a player who forgets that would deal the next to themselves. */
  #checkAim() {
    const session = this.#session;
    const showsOnlyOwn = session.narrow && session.pane === "own";
    const isSoonAfter = Date.now() - this.#struckAt < SECOND_BLOW_MS;
    if (session.picks.ids.size || showsOnlyOwn || !isSoonAfter) return;
    this.#struckAt = 0;
    const own = session.nameOf(session.chosen[0]);
    throw new Error(`Nobody is picked. Pick a name, or press again to hit ${own}.`);
  }

  /** @param {"damage" | "heal" | null} pressed */
  async #send(pressed) {
    const session = this.#session;
    let request;
    try {
      request = this.#request(pressed);
      if (request.action === "damage") this.#checkAim();
    } catch (error) {
      this.#typedAt = null;
      session.refuse(messageOf(error));
      return;
    }
    const [text, choices] = [this.#text, { ...this.#choices }];
    const targets = /** @type {string[]} */ (request.args.targets);
    this.#lastHit = { targets, turn: this.#turn };
    const isBlow = request.action === "damage" && targets.some((id) => !session.own.includes(id));
    this.#struckAt = isBlow ? Date.now() : 0;
    const restorePicks = session.picks.take();
    this.clear();
    this.#resetChoices();
    if (!(await session.send(request.action, request.args)) && !this.#text && restorePicks()) {
      [this.#text, this.#typedAt, this.#choices, this.#answering] = [
        text,
        null,
        choices,
        undefined,
      ];
    }
  }
}
