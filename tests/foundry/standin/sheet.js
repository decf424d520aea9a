/**
 * An actor's sheet. As `ActorSheet` does, it submits its whole form at each change and again when
 * it is closed, and is redrawn only by an update that changed something.
 */

import { getProperty } from "./data.js";

export class Sheet {
  #form = Object.assign(document.createElement("form"), { id: "sheet" });

  constructor(actor) {
    this.actor = actor;
    actor.openSheet = this;
    this.#form.onsubmit = (event) => event.preventDefault();
    this.#form.onchange = () => this.#submit();
    document.body.append(this.#form);
    this.render();
  }

  render() {
    const inputs = game.system.sheetFields.map((name) => {
      const value = getProperty(this.actor, name) ?? "";
      const input = Object.assign(document.createElement("input"), { name, value });
      input.onchange = () => game.system.onSheetInput?.(input, this.actor);
      return input;
    });
    // Taking away a box that has the focus would make it fire `change` again.
    const boxes = [...this.#form.elements];
    if (boxes.length) for (const [n, box] of boxes.entries()) box.value = inputs[n].value;
    else this.#form.append(...inputs);
  }

  async close() {
    await this.#submit();
    this.#form.remove();
    this.actor.openSheet = null;
  }

  #submit() {
    const figures = [...new FormData(this.#form)].map(([name, text]) => [
      name,
      text === "" ? null : Number(text),
    ]);
    return this.actor.update(Object.fromEntries(figures));
  }
}
