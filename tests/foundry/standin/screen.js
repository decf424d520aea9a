/** Windows, dialogs, the HUD, the controls and the chat log. Where Foundry takes HTML, so do these. */

import { Hooks } from "./hooks.js";

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const part = (id) => document.getElementById(id);

const notify = (className) => (innerHTML) =>
  part("notifications").append(make("li", { className, innerHTML }));
export const notifications = { info: notify("info"), warn: notify("warning") };

export class ApplicationV2 {
  rendered = false;
  #element = null;
  #renders = Promise.resolve();

  render({ force = false } = {}) {
    this.#renders = this.#renders.then(async () => {
      if (!force && !this.rendered) return;
      const result = await this._renderHTML();
      this.#element ??= this.#frame();
      this._replaceHTML(result, this.#element.querySelector(".window-content"));
      if (!this.rendered) document.body.append(this.#element);
      this.rendered = true;
    });
    return this.#renders;
  }

  close() {
    this.#element.remove();
    [this.#element, this.rendered] = [null, false];
    this._onClose();
  }

  #frame() {
    const { id, classes, position, window: frame } = this.constructor.DEFAULT_OPTIONS;
    const element = make("div", { id, className: ["application", ...classes].join(" ") });
    element.style = `width: ${position.width}px; height: ${position.height}px`;
    const header = make("header", { textContent: game.i18n.localize(frame.title) });
    header.append(make("button", { textContent: "Close window", onclick: () => this.close() }));
    element.append(header, make("section", { className: "window-content" }));
    return element;
  }
}

/** Markup that is given as a string loses the attributes outside `ALLOWED_HTML_ATTRIBUTES`. */
const markupOf = (content) =>
  typeof content === "string" ? content.replace(/ autocomplete="\w+"/g, "") : content.innerHTML;

export const DialogV2 = {
  wait: ({ window: { title }, content, buttons }) =>
    new Promise((resolve) => {
      const dialog = make("dialog", { ariaLabel: title, onclose: () => finish(null) });
      const form = dialog.appendChild(make("form", { innerHTML: markupOf(content) }));
      const finish = (answer) => {
        dialog.remove();
        resolve(answer);
      };
      for (const { action, label } of buttons) {
        form.append(make("button", { value: action, textContent: label }));
      }
      form.onsubmit = (event) => {
        event.preventDefault();
        const { action, callback } = buttons.find((one) => one.action === event.submitter.value);
        finish(callback?.(event, event.submitter) ?? action);
      };
      document.body.appendChild(dialog).showModal();
    }),
};

export function drawControls() {
  const controls = { tokens: { tools: {} } };
  Hooks.callAll("getSceneControlButtons", controls);
  for (const { title, visible, onChange } of Object.values(controls.tokens.tools)) {
    const button = make("button", { textContent: game.i18n.localize(title), onclick: onChange });
    if (visible) part("controls").append(button);
  }
}

/** A settings menu is a class, which is made and rendered when its button is pressed. */
export function drawMenu({ label, type, restricted }) {
  const onclick = () => new type().render({ force: true });
  const button = make("button", { textContent: game.i18n.localize(label), onclick });
  if (game.user.isGM || !restricted) part("menus").append(button);
}

export function bindKey(_scope, _name, { editable: [{ key, modifiers }], onDown }) {
  addEventListener("keydown", (event) => {
    if (event.code === key && modifiers.every((held) => event[`${held.toLowerCase()}Key`]))
      onDown();
  });
}

export function drawHud(token) {
  const bar = make("input", { ariaLabel: "Bar" });
  bar.onchange = () => {
    const { attribute, max } = token.getBarAttribute("bar1");
    const value = Number.parseFloat(bar.value) * (bar.value.endsWith("%") ? max / 100 : 1);
    token.actor.modifyTokenAttribute(attribute, value, /^[+-]/.test(bar.value));
  };
  part("hud").replaceChildren(bar, make("div", { className: "col right" }));
  Hooks.callAll("renderTokenHUD", { document: token }, part("hud"), {}, {});
}

/** Rolls and links are looked for after the HTML is read. dnd5e's enrichers.mjs adds `&Reference`. */
export function drawMessage(message) {
  const item = make("li", { id: message.uuid, innerHTML: message._source.content });
  item.innerHTML = item.innerHTML.replace(
    /\[\[.*?]]|(@|&amp;)\w+\[.*?]/g,
    '<a class="live">$&</a>',
  );
  Hooks.callAll("renderChatMessageHTML", message, item, {});
  const old = part(message.uuid);
  if (old) old.replaceWith(item);
  else part("chat").append(item);
}

Hooks.on("createChatMessage", drawMessage);
Hooks.on("updateChatMessage", drawMessage);
Hooks.on("deleteChatMessage", ({ uuid }) => part(uuid).remove());
