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

/** @param {HTMLDialogElement} dialog */
export function focusFirstBlank(dialog) {
  const controls = /** @type {HTMLInputElement[]} */ ([
    ...dialog.querySelectorAll("input, select, button:not(.close)"),
  ]);
  (controls.find((control) => control.required && !control.value) ?? controls[0])?.focus();
}
