/** Names from the protocol, as words for people. */

/** @import { Button, Drawing, Request } from "./session.js" */

export const PICK_IS_GONE = "The one you picked is no longer here. Pick again, or Clear.";

export const PART_MISSING = "Part of the page did not load.";

/** @type {Record<string, string>} */
export const SEEN_AS = { full: "Visible", summary: "Summary", hidden: "Hidden" };

const MOST_NAMES = 4;

/** @param {string} name */
export const withSpaces = (name) =>
  name.replaceAll("_", " ").replace(/\b(gm|dc|hp)\b/g, (letters) => letters.toUpperCase());

/** @param {string} name */
export const titled = (name) => withSpaces(name).replace(/^./, (start) => start.toUpperCase());

/** @param {string[]} names A few, and a count of the rest. */
export function named(names) {
  if (names.length <= MOST_NAMES) return names.join(", ");
  return `${names.slice(0, MOST_NAMES - 1).join(", ")} and ${names.length - MOST_NAMES + 1} more`;
}

/** @type {Button[]} */
const CORE_OPPOSITES = [
  { action: "run_clock", label: "Stop clock", args: { running: false } },
  { action: "bench_group", label: "Bring back", args: { benched: false } },
];

/**
 * Such as "Damage 3 (Ada)".
 * @param {Request} request
 * @param {Drawing} drawing
 * @param {(id: string) => string} [nameOf] Without it, nobody is named.
 */
export function actionInWords({ action, args }, drawing, nameOf) {
  const ids = [args.actor, args.target, args.targets].flat().filter(Boolean);
  const who = nameOf && ids.length ? `(${named(ids.map(nameOf))})` : "";
  const what = args.amount ?? args.dice ?? args.name ?? args.template ?? args.group ?? "";
  // An arg that is false can turn an action into the opposite of its name.
  const denied = Object.keys(args).filter((name) => args[name] === false);
  const label = [...CORE_OPPOSITES, ...(drawing.characterButtons ?? [])]
    .flatMap((button) => (typeof button === "object" && button.action === action ? button : []))
    .find((button) => denied.some((name) => button.args?.[name] === false))?.label;
  const doing = [label ?? titled(action), what, who].filter((part) => part !== "").join(" ");
  return label ? doing : [doing, ...denied.map((name) => `${withSpaces(name)}: no`)].join(", ");
}

/** @param {import("../client.js").Character} who */
export const statusOf = (who) => titled(who.status === "up" ? who.health_word : who.status);

/** @param {string} text For searching, where "zoe" should find Zoë. */
export const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** @param {string} description Written for the API, with `code` names and null. */
export const plainDescription = (description) =>
  description
    .replace(/ The result is .*/, "")
    .replace(/`(.*?)`/g, (_, name) => withSpaces(name))
    .replace(/\b(n)ull\b/gi, "$1one");

/** @type {(refusal: {message: string, field?: string}, system: object) => string} */
export function plainRefusal({ message, field = "" }, system) {
  // A character may be called big_bad, and stays so.
  const vocabulary = JSON.stringify(system);
  const isOurs = (/** @type {string} */ word) => vocabulary.includes(`"${word}":`);
  const label = field
    .split(/[.[\]]/)
    .reverse()
    .find(isOurs);
  const isLed = label && message.startsWith(`${field} `);
  return (isLed ? titled(label) + message.slice(field.length) : message)
    .replace(/\b[a-z]+(_[a-z]+)+\b/g, (word) => (isOurs(word) ? titled(word) : word))
    .replace(/(?<=[\w"”)])$/, ".");
}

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
  const words = parts.map(([name, part]) =>
    name.endsWith("_minute")
      ? `${withSpaces(name.slice(0, -7))} ${clockTime(part)}`
      : `${withSpaces(name)} ${formatValue(part)}`,
  );
  return formatValue(words);
}
