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
