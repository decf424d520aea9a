/**
 * How the table page draws this game.
 * @import { Drawing } from "../../../../../client-stub/tablewire/web/panel/session.js"
 */

const DECIDING_SAVES = 3;

export const characterButtons = [
  "grant_temporary",
  "concentrate",
  "stabilize",
  "short_rest",
  "long_rest",
];

export const tableButtons = () => [];

/** @type {Drawing["draw"]} */
export const draw = (sheet, kit, who) => {
  /** @type {(label: string, count: number, tone: string, face: string) => ReturnType<typeof kit.boxes>} */
  const saves = (label, count, tone, face) =>
    who.status === "dying" &&
    kit.boxes(label, `${count} / ${DECIDING_SAVES}`, [
      { count, tone, face },
      { count: DECIDING_SAVES - count, tone: "spent" },
    ]);
  /** @type {(label: string, types: string[]) => {text: string} | false} */
  const defence = (label, types) => types.length > 0 && { text: `${label} ${types.join(", ")}` };
  const hitDice = Object.entries(sheet.hit_dice)
    .filter(([, all]) => all > 0)
    .map(([die, all]) => `${all - (sheet.hit_dice_spent[die] ?? 0)}/${all} ${die}`);
  const maximum = sheet.current_max_hp;
  return [
    kit.bar("Hit points", { value: sheet.hp, max: maximum, temp: sheet.temp_hp }),
    saves("Saves passed", sheet.death_successes, "health", "✓"),
    saves("Saves failed", sheet.death_failures, "danger", "✕"),
    kit.facts(
      { text: `AC ${sheet.armor_class}` },
      sheet.bloodied && who.status === "up" && { text: "Bloodied", tone: "danger" },
      sheet.concentrating && { text: `Concentrating on ${sheet.concentrating}`, tone: "energy" },
      sheet.exhaustion > 0 && { text: `Exhaustion ${sheet.exhaustion}`, tone: "warning" },
      maximum !== sheet.max_hp && { text: `Usual maximum ${sheet.max_hp}` },
      // A monster's hit dice would only crowd its card.
      !sheet.dies_at_zero && hitDice.length > 0 && { text: `Hit dice ${hitDice.join(", ")}` },
      sheet.dies_at_zero && who.owner !== null && { text: "Dies at 0", tone: "danger" },
      defence("Resists", sheet.resistances),
      defence("Immune to", sheet.immunities),
      defence("Vulnerable to", sheet.vulnerabilities),
    ),
  ];
};
