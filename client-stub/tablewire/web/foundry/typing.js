/**
 * What was typed on a sheet. An update says only what the figure is to be, which a system works out
 * from the actor, and a secret character's actor is out of date.
 *
 * @typedef {object} Typed
 * @property {string} path
 * @property {number} [change] If it had a sign, as "-5" does.
 * @property {HTMLInputElement} input
 */

const SIGNED = /^[+-]\d+$/;
/** A change that has led to no update by now never will. */
const FORGET_MS = 1000;

/** @type {Typed | undefined} */
let latest;

export function watchTyping() {
  /** @param {Event} event */
  const onChange = ({ target: input }) => {
    if (!(input instanceof HTMLInputElement)) return;
    const text = input.value.replace(/\s/g, "");
    const change = SIGNED.test(text) ? Number(text) : undefined;
    const typed = { path: input.dataset.name ?? input.name, change, input };
    latest = typed;
    setTimeout(() => latest === typed && takeTyped(), FORGET_MS);
  };
  // Capturing comes before the sheet's own listener, which may rewrite the text.
  document.addEventListener("change", onChange, { capture: true });
}

export function takeTyped() {
  const typed = latest;
  latest = undefined;
  return typed;
}
