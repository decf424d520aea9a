/**
 * The ways in: token controls, and for a world with no canvas, settings menus and a key.
 *
 * @typedef {Record<"open" | "link" | "connect" | "unlink", () => Promise<unknown>>} Commands
 */

import { ID, warn } from "./text.js";

/** @param {Commands} commands */
export function offerControls({ open, link, connect, unlink }) {
  addMenu("heart-pulse", "TABLEWIRE.Menu.Open", "TABLEWIRE.Menu.OpenHint", open);
  addMenu("plug", "TABLEWIRE.Menu.Connect", "TABLEWIRE.Menu.ConnectHint", connect);
  addMenu("link-slash", "TABLEWIRE.Menu.Unlink", "TABLEWIRE.Menu.UnlinkHint", unlink, true);

  game.keybindings.register(ID, "open", {
    name: "TABLEWIRE.Tool.Open",
    editable: [{ key: "KeyT", modifiers: ["ALT"] }],
    onDown: () => Boolean(open().catch(warn)),
  });

  Hooks.on("getSceneControlButtons", (controls) => {
    const tools = controls.tokens?.tools;
    if (!tools) return;
    /** @type {[string, string, boolean, () => Promise<unknown>][]} */
    const ours = [
      ["heart-pulse", "TABLEWIRE.Tool.Open", true, open],
      ["link", "TABLEWIRE.Tool.Link", game.user.isGM, link],
      ["plug", "TABLEWIRE.Tool.Connect", true, connect],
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
}

/**
 * @param {string} icon
 * @param {string} label
 * @param {string} hint
 * @param {() => Promise<unknown>} run
 * @param {boolean} restricted Whether it is the GM's.
 */
function addMenu(icon, label, hint, run, restricted = false) {
  // A menu must be an application, which Foundry makes and renders.
  class Menu extends foundry.applications.api.ApplicationV2 {
    /** @override */
    async render() {
      await run().catch(warn);
      return this;
    }
  }
  const menu = { name: label, label, hint, icon: `fa-solid fa-${icon}`, type: Menu, restricted };
  game.settings.registerMenu(ID, icon, menu);
}
