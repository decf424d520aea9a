// A chat bot for any game: node bot.js LINK. Its chat is standard input and output.
import { createInterface } from "node:readline";
import { connect, TablewireError } from "tablewire-client";

const table = await connect(process.argv[2]);
const say = console.log;

table.on("event", (event) => {
  if (event.kind === "roll") say(event.text);
  for (const [id, { before, after }] of Object.entries(event.data.change ?? {})) {
    const name = table.state.characters[id]?.name ?? "Someone";
    say(`${name} ${after < before ? "loses" : "regains"} ${Math.abs(after - before)}.`);
  }
});
say(`Watching ${table.state.room.name}. Say !health or !roll 2d6+1.`);

for await (const line of createInterface({ input: process.stdin })) {
  const [command, ...words] = line.trim().split(" ");
  try {
    if (command === "!roll") await table.act("roll", { dice: words.join(" ") });
    if (command === "!health") {
      for (const { name, bar, health_word } of Object.values(table.state.characters)) {
        say(`${name}: ${bar ? `${bar.value} of ${bar.max}` : health_word.replace("_", " ")}`);
      }
    }
  } catch (error) {
    if (!(error instanceof TablewireError)) throw error;
    say(`Sorry: ${error.message}`);
  }
}
table.close();
