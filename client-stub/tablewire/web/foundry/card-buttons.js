/**
 * The buttons on a chat card: Undo and Correct… for the GM, and an answer for whoever is asked.
 *
 * @import { ActionStatus } from "../client.js"
 * @import { Card } from "./chat.js"
 */

import { offers, openCorrection } from "../panel/corrections.js";
import { titled } from "../panel/words.js";
import { actorOf } from "./characters.js";
import { cardOf } from "./chat.js";
import { connected, current } from "./connection.js";
import { gameSystem } from "./game-system.js";
import { worldsRoom } from "./settings.js";
import { t, warn } from "./text.js";

/** @type {ActionStatus} */
const STANDS = { state: "stands", undo: "gm", redo: false, amend: true };

/** @param {() => Promise<unknown>} openWindow For a prompt that the game system has no roll for. */
export function offerButtonsOnCards(openWindow) {
  Hooks.on("renderChatMessageHTML", (message, html) => {
    const card = cardOf(message, worldsRoom());
    const body = html.querySelector(".tablewire-card");
    if (!card || !body) return;
    const { state } = card.status ?? STANDS;
    if (state !== "stands") {
      body.classList.add(`tablewire-${state}`);
      body.append(element("footer", t(`State.${state}`)));
    }
    body.append(...(card.prompts ?? []).map((id) => answerButton(id, openWindow)));
    // Without its entry's time, an old card could undo another action after a restore.
    if (game.user.isGM && card.undoable && card.at) body.append(corrections(card, card.at));
  });
  Hooks.on("tablewire.change", () => {
    for (const found of document.querySelectorAll("button.tablewire-answer")) {
      showIfOpen(/** @type {HTMLElement} */ (found));
    }
  });
}

/** @type {(card: Card, at: string) => HTMLElement} */
function corrections({ seq, kind, status = STANDS }, at) {
  const offered = offers({ id: null, role: "gm" }, { by: null, kind, status });
  /** @type {(what: "undo" | "correct") => () => Promise<unknown>} */
  const start = (what) => async () => openCorrection(connected().table, what, { seq, at });
  const menu = element("menu", "");
  if (offered.undo)
    menu.append(button(t(status.redo ? "Undo.Redo" : "Undo.Button"), start("undo")));
  if (offered.correct) menu.append(button(t("Undo.Correct"), start("correct")));
  return menu;
}

/** @param {string | undefined} id A prompt's. It is found if this seat has yet to answer it. */
function unanswered(id) {
  const table = current?.table;
  if (table?.unsent.some(({ args }) => args.prompt === id)) return undefined;
  return table?.prompts.find(({ prompt }) => prompt.id === id);
}

/** @type {(id: string, openWindow: () => Promise<unknown>) => HTMLElement} */
function answerButton(id, openWindow) {
  const answer = button("", async () => {
    const open = unanswered(id);
    const actor = open && actorOf(connected().table.state.characters[open.character]);
    await ((actor?.isOwner && open && gameSystem().answer?.(actor, open.prompt)) || openWindow());
  });
  answer.className = "tablewire-answer";
  answer.dataset.prompt = id;
  showIfOpen(answer);
  return answer;
}

/** @param {HTMLElement} answer */
function showIfOpen(answer) {
  const open = unanswered(answer.dataset.prompt);
  const name = open && current?.table.state.characters[open.character].name;
  const label = open ? `${name}: ${titled(open.prompt.action)}` : "";
  answer.hidden = !open;
  if (answer.textContent !== label) answer.textContent = label;
}

/** @type {(label: string, run: () => Promise<unknown>) => HTMLElement} */
const button = (label, run) =>
  Object.assign(element("button", label), { type: "button", onclick: () => run().catch(warn) });

/** @type {(tag: string, textContent: string) => HTMLElement} */
const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
