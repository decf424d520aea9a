/** Keeps the focus inside the panel, since keys pressed outside it never reach the amount. */

/**
 * Make a change. If it removes the focused element, the nearest ancestor takes the focus, so that
 * Tab goes on from there. An input never does, because a phone would raise its keyboard.
 * @param {ShadowRoot} root
 * @param {() => void} change
 */
export function keepingFocus(root, change) {
  const ancestors = [];
  for (let part = root.activeElement; part; part = part.parentElement) {
    if (part.matches("[tabindex], dialog")) ancestors.push(/** @type {HTMLElement} */ (part));
  }
  change();
  for (const part of ancestors) {
    if (!hasFocus(root)) part.focus({ preventScroll: true });
  }
}

/**
 * A closed dialog holds on to the focus until the next frame.
 * @param {ShadowRoot} root
 */
export const hasFocus = ({ activeElement }) =>
  activeElement !== null && !activeElement.closest("dialog:not([open])");

/**
 * Put the focus where typing, or else Enter, will do what is wanted.
 * @param {HTMLDialogElement} dialog
 */
export function focusFirstBlank(dialog) {
  const controls = /** @type {HTMLInputElement[]} */ ([
    ...dialog.querySelectorAll("input, select, textarea, button:not(.close)"),
  ]).filter((control) => !control.closest("details:not([open])"));
  /** @param {string} selector */
  const first = (selector) => controls.find((control) => control.matches(selector));
  const control =
    first("[data-first]") ??
    controls.find(({ required, value }) => required && !value) ??
    first("form input:not([type]), form textarea") ??
    first(".outcome button") ??
    controls[0];
  control?.focus();
  if (control?.matches("form input:not([type])")) control.select();
}
