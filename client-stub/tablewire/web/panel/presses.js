/** A double click must act once, though its first click may put a new button under the pointer. */

const DOUBLE_TAP = { ms: 400, pixels: 24 };

/**
 * Ignore the second half of a double click or tap that involves a button, and a held Enter.
 * @param {HTMLElement} frame
 */
export function ignoreRepeatedPresses(frame) {
  let byTouch = false;
  /** @type {{click: MouseEvent, at: number, onButton: boolean} | null} */
  let last = null;

  /**
   * Not every phone counts taps in `detail`.
   * @param {MouseEvent} event
   */
  function isSecondTap({ timeStamp, clientX, clientY }) {
    if (!byTouch || !last || timeStamp - last.at > DOUBLE_TAP.ms) return false;
    const distance = Math.hypot(clientX - last.click.clientX, clientY - last.click.clientY);
    return distance < DOUBLE_TAP.pixels;
  }

  /** @param {MouseEvent} event */
  function filter(event) {
    // The keyboard's clicks have no count.
    if (event.detail === 0) return;
    const onButton = isOnButton(event);
    if ((onButton || last?.onButton) && (event.detail > 1 || isSecondTap(event))) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.type === "click") last = { click: event, at: event.timeStamp, onButton };
  }

  frame.addEventListener("pointerdown", ({ pointerType }) => {
    byTouch = pointerType !== "mouse";
  });
  // The second mousedown would take the focus out of a form that the first click opened.
  frame.addEventListener("mousedown", filter, { capture: true });
  frame.addEventListener("click", filter, { capture: true });
  frame.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
}

/** @param {Event} event */
const isOnButton = ({ target }) =>
  target instanceof Element && target.closest("button:not([data-repeats])") !== null;
