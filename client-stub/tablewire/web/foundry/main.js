/**
 * The Foundry VTT module: what it hooks into, and what it offers to macros.
 *
 * @import { Json } from "../client.js"
 */

import { offerButtonsOnCards } from "./card-buttons.js";
import { characterOf, selectedTokens } from "./characters.js";
import { watchCombat } from "./combat.js";
import { connected, current } from "./connection.js";
import { offerControls } from "./controls.js";
import { useGameSystem } from "./game-system.js";
import { changeHealth, watchHealth } from "./health.js";
import { askForLink } from "./joining.js";
import { unlinkWorld, watchLeaving } from "./leaving.js";
import { linkSelected, watchReplacements } from "./linking.js";
import { startPublishing } from "./publishing.js";
import { reportSeat, startSeating, takeSeat } from "./seating.js";
import { watchOutbox } from "./sending.js";
import { registerSettings } from "./settings.js";
import { watchSheets } from "./sheets.js";
import { dnd5e } from "./systems/dnd5e/index.js";
import { pf2e } from "./systems/pf2e.js";
import { ID } from "./text.js";
import { TableWindow } from "./window.js";
import { watchWorldTime } from "./world-time.js";

const SYSTEMS = new Map(Object.entries({ dnd5e, pf2e }));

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
  const system = useGameSystem(SYSTEMS.get(game.system.id));
  registerSettings(takeSeat, system.barPath);
  system.watch?.();
  Object.assign(game.modules.get(ID), { api });
  offerButtonsOnCards(open);
  offerControls({ open, link: linkSelected, connect: pasteLink, unlink: unlinkWorld });
});

Hooks.once("ready", () => {
  startSeating();
  startPublishing();
  watchHealth();
  watchSheets();
  watchReplacements();
  watchCombat();
  watchWorldTime();
  watchOutbox();
  watchLeaving();
  Hooks.on("tablewire.change", () => tableWindow?.followConnection());
  takeSeat();
});
