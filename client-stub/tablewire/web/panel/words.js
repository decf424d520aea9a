/** Names from the protocol, as words for people. */

export const PICK_IS_GONE = "The one you picked is no longer here. Pick again, or Clear.";

/** @param {string} name */
export const withSpaces = (name) => name.replaceAll("_", " ");

/** @param {string} name */
export const titled = (name) => withSpaces(name).replace(/^gm$|^./, (start) => start.toUpperCase());

/** @param {string} description Written for the API, with `code` names and null. */
export const plainDescription = (description) =>
  description
    .replace(/ The result is .*/, "")
    .replace(/`(.*?)`/g, (_, name) => withSpaces(name))
    .replace(/\b(n)ull\b/gi, "$1one");

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {number} minutes */
export const clockTime = (minutes) =>
  `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}`;

/**
 * @param {any} value
 * @returns {string}
 */
export function formatValue(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (value === null) return "none";
  if (Array.isArray(value)) {
    return value.map(formatValue).join(typeof value[0] === "object" ? "; " : ", ") || "none";
  }
  if (typeof value !== "object") return String(value);
  const parts = Object.entries(value).filter(([, part]) => part !== null);
  return formatValue(parts.map(([name, part]) => `${withSpaces(name)} ${formatValue(part)}`));
}
