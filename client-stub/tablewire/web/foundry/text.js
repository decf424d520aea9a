/** Interface text, and making other people's text safe for Foundry. */

export const ID = "tablewire";

/** @type {(key: string, values?: Record<string, string>) => string} */
export const t = (key, values = {}) => game.i18n.format(`TABLEWIRE.${key}`, values);

/**
 * Escape for HTML. Foundry would still roll [[1d6]] and link @UUID[…], and dnd5e &Reference[…],
 * so an invisible joiner breaks those up.
 * @param {string} text
 */
export const escaped = (text) =>
  text
    .replace(/[[@]|&(?=\w+\[)/g, "$&\u2060")
    .replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** @param {string} text Only this tab is told. */
export const inform = (text) => void ui.notifications?.info(escaped(text));

/** @param {unknown} error */
export function warn(error) {
  ui.notifications?.warn(escaped(error instanceof Error ? error.message : String(error)));
}
