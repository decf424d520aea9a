/**
 * What was typed on a sheet. An update says only what the figure is to be, which a system works out
 * from the actor, and a secret character's actor is out of date.
 *
 * @typedef {object} Typed
 * @property {string} path
 * @property {number} [change] If it had a sign, as "-5" does.
 * @property {HTMLInputElement} input
 */

import { barPath } from "./settings.js";

const SIGNED = /^[+-]\d+$/;
/** A change that has led to no update by now never will. */
const FORGET_MS = 1000;

/** @type {Typed | undefined} */
let latest;

/** @param {HTMLInputElement} input */
const pathOf = (input) => input.dataset.name ?? input.name;

export function watchTyping() {
  /** @param {Event} event */
  const onChange = ({ target: input }) => {
    if (!(input instanceof HTMLInputElement)) return;
    const text = input.value.replace(/\s/g, "");
    const change = SIGNED.test(text) ? Number(text) : undefined;
    const typed = { path: pathOf(input), change, input };
    latest = typed;
    setTimeout(() => latest === typed && takeTyped(), FORGET_MS);
  };
  // Capturing comes before the sheet's own listener, which may rewrite the text.
  document.addEventListener("change", onChange, { capture: true });
  watchRetyping();
}

/**
 * A browser fires no `change` for the figure that a box showed already. That figure is news to the
 * room if the character is secret, or an earlier edit has yet to come back.
 */
function watchRetyping() {
  /** @type {WeakMap<EventTarget, string>} The text of each box that has had no `change` for it. */
  const entered = new WeakMap();
  /** @type {(kind: string, listener: (input: HTMLInputElement) => unknown) => void} */
  const listen = (kind, listener) =>
    document.addEventListener(
      kind,
      ({ target }) => target instanceof HTMLInputElement && listener(target),
      { capture: true },
    );
  listen("input", (input) => {
    if (pathOf(input).startsWith(`system.${barPath()}.`)) entered.set(input, input.value);
  });
  listen("change", (input) => entered.delete(input));
  listen("focusout", (input) => {
    const isRetyped = entered.get(input) === input.value;
    entered.delete(input);
    if (isRetyped) input.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

export function takeTyped() {
  const typed = latest;
  latest = undefined;
  return typed;
}
