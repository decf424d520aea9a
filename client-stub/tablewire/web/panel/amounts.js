/** What a person means by the text in the amount box. */

/** @typedef {{means: "damage" | "heal" | null, args: {amount: number} | {dice: string}}} Amount */

/**
 * A leading + heals, and a leading − harms. The server reads dice and sums.
 * @param {string} typed
 * @returns {Amount}
 */
export function readAmount(typed) {
  const [, sign, rest] = /^([-+−–]?)\s*(.*)$/s.exec(typed.normalize("NFKC").trim()) ?? [];
  if (!rest) throw new Error("Type an amount first, such as 7, +7 or 2d6+3.");
  if (/[.,]/.test(rest)) throw new Error(`“${typed}” is not a whole number, a sum or dice.`);
  const signed = sign === "+" ? "heal" : "damage";
  return {
    means: sign ? signed : null,
    args: /^\d+$/.test(rest) ? { amount: Number(rest) } : { dice: rest },
  };
}

/** @param {string} typed Such as "8d6 fire": the amount, and the word for its kind if there is one. */
export function splitKind(typed) {
  const [, figure, word] = /^(.*\d\)?)\s+([a-z][a-z -]*)$/is.exec(typed.trim()) ?? [];
  return word ? { figure, word: word.toLowerCase() } : { figure: typed, word: "" };
}

/** @param {string} typed Whether it says by a sign that it harms or heals. */
export const isSigned = (typed) => /^[-+−–]/.test(typed.normalize("NFKC"));
