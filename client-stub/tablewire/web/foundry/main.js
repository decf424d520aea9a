/**
 * The Foundry VTT module: what it hooks into, and what it offers to macros.
 *
 * @import { Json } from "../client.js"
 */

import { characterOf, selectedTokens } from "./characters.js";
import { offerCorrectionsOnCards } from "./chat.js";
import { watchCombat } from "./combat.js";
import { askForLink, connected, current } from "./connection.js";
import { changeHealth, watchHealth } from "./health.js";
import { linkSelected } from "./linking.js";
import { startPublishing } from "./publishing.js";
import { reportSeat, startSeating, takeSeat } from "./seating.js";
import { registerSettings } from "./settings.js";
import { ID, warn } from "./text.js";
import { TableWindow } from "./window.js";

/** @type {TableWindow | undefined} */
let tableWindow;

async function pasteLink() {
  await askForLink();
  reportSeat();
}

async function open() {
  if (!current) await pasteLink();
  if (!current) return;
  tableWindow ??= new TableWindow();
  await tableWindow.render({ force: true });
}

/** @param {string} action */
const onTokens =
  (action) =>
  /** @type {(args?: Json, tokens?: {actor: Actor.Implementation | null}[]) => Promise<unknown>} */
  (args = {}, tokens = selectedTokens()) =>
    changeHealth(
      action,
      tokens.map(({ actor }) => actor),
      args,
    );

const api = {
  get table() {
    return current?.table ?? null;
  },
  /** @type {(action: string, args?: Json, options?: {id?: string}) => Promise<unknown>} */
  act: async (action, args, options) => connected().table.act(action, args, options),
  damage: onTokens("damage"),
  heal: onTokens("heal"),
  characterOf,
  open,
};

Hooks.once("init", () => {
  registerSettings(takeSeat);
  Object.assign(game.modules.get(ID), { api });
  offerCorrectionsOnCards();
});

Hooks.once("ready", () => {
  startSeating();
  startPublishing();
  watchHealth();
  watchCombat();
  Hooks.on("tablewire.change", () => tableWindow?.followConnection());
  takeSeat();
});

Hooks.on("getSceneControlButtons", (controls) => {
  const tools = controls.tokens?.tools;
  if (!tools) return;
  /** @type {[string, string, boolean, () => Promise<unknown>][]} */
  const ours = [
    ["heart-pulse", "TABLEWIRE.Tool.Open", true, open],
    ["link", "TABLEWIRE.Tool.Link", game.user.isGM, linkSelected],
    ["plug", "TABLEWIRE.Tool.Connect", true, pasteLink],
  ];
  for (const [icon, title, visible, run] of ours) {
    const name = `${ID}-${icon}`;
    tools[name] = {
      name,
      title,
      icon: `fa-solid fa-${icon}`,
      order: Object.keys(tools).length,
      button: true,
      visible,
      onChange: () => void run().catch(warn),
    };
  }
});
