// What must compile, and what must not. tsc fails on an expected error that does not come.
import { type Args, connect, type Table, type TableEvent } from "tablewire-client";

const table = await connect<"soc">("link", { name: "Bot" });
const targets = ["ada"];

await table.act("damage", { targets, amount: 3 }, { id: "once" });
await table.act("damage", { targets, dice: "2d6" });
await table.act("end_round");
await table.act("add_character", { template: "Goblin", sheet: { max_health: 3 } });
// @ts-expect-error
await table.act("damgae", { targets, amount: 3 });
// @ts-expect-error: another game's
await table.act("soak", { actor: "ada", amount: 3 });
// @ts-expect-error
await table.act("damage", { targets, amount: 3, atack: true });
// @ts-expect-error
await table.act("damage", { targets, amount: "3" });
// @ts-expect-error: neither an amount nor dice
await table.act("damage", { targets });
// @ts-expect-error
await table.act("damage");
// @ts-expect-error: it takes none
await table.act("stop_clock", { now: true });
// @ts-expect-error
await table.act("add_character", { name: "Ada", sheet: { max_helth: 3 } });
// @ts-expect-error: it is shown, and cannot be entered
await table.act("edit_character", { target: "ada", sheet: { meal_day: 3 } });
// @ts-expect-error
await table.act("set_options", { options: { death_saves: "never" } });
// @ts-expect-error
await table.preview("heal", { targets, amuont: 3 });
// @ts-expect-error
await table.odds("end_ruond");
for (const { prompt } of table.prompts) await table.act(prompt.action, prompt.args);

const odds = await table.odds("end_round", {}, { repeat: 3 });
odds.characters.ada.status.dead satisfies number | undefined;
// @ts-expect-error
odds.characters.ada.status.ded;

const ada = await table.waitFor((state) => state.characters.ada);
ada.sheet?.closer_to_death satisfies number | undefined;
table.state.clock.day satisfies number;
// @ts-expect-error
ada.sheet?.helth;
// @ts-expect-error: a summary has no sheet
ada.sheet.health;
// @ts-expect-error
ada.status === "unconscious";

const goblin = table.state.library?.templates.Goblin;
goblin?.sheet.max_health satisfies number | undefined;
await table.act("add_character", { name: "Copy", sheet: goblin?.sheet });
// @ts-expect-error
goblin?.sheet.max_helth;

table.on("event", (event) => {
  event.data.change?.ada.after satisfies number | undefined;
  if (event.kind === "damage") event.data.amount satisfies number | undefined;
  // @ts-expect-error
  if (event.kind === "damage") event.data.amuont;
  // @ts-expect-error: another kind's
  if (event.kind === "died") event.data.amount;
  // @ts-expect-error
  if (event.kind === "damgae") return;
});
(await table.history()).events satisfies TableEvent<"soc">[];
(await table.recap({ format: "csv" })) satisfies string;

// @ts-expect-error
await connect<"chess">("link");
// @ts-expect-error: this game's damage needs a kind
({ targets, amount: 3 }) satisfies Args<"aal", "damage">;

// With no game named, what any game has will pass.
const any = await connect("link");
await any.act("soak", { actor: "ada", amount: 3 });
// @ts-expect-error
await any.act("damgae", { targets, amount: 3 });
// @ts-expect-error
await any.act("damage", { targets, amuont: 3 });
// @ts-expect-error
any.on("event", (event) => event.data.amuont);
table satisfies Table;
