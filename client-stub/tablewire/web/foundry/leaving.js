/**
 * Giving actors back to their game system: when a character goes, the world is unlinked, or the
 * module is turned off.
 *
 * @import { Character } from "../client.js"
 */

import { releaseStatuses, updateHealth } from "./actors.js";
import { actorOf } from "./characters.js";
import { connected, current, isWriter, seat, writerJob } from "./connection.js";
import { askForm, checkbox, paragraph } from "./dialogs.js";
import { leaveRoom, saveLink, worldsRoom } from "./settings.js";
import { ID, inform, t, warn } from "./text.js";

/** The actors that were linked at the last sweep, as one string. */
let swept = "";

export function watchLeaving() {
  Hooks.on("tablewire.change", sweep);
  Hooks.on("createSetting", (setting, _options, user) => onSettingSaved(setting, user));
  Hooks.on("updateSetting", (setting, _changed, _options, user) => onSettingSaved(setting, user));
}

const sweep = writerJob(async () => {
  const { room, characters } = connected().table.state;
  const linked = Object.values(characters).map((who) => who.external_id);
  const now = JSON.stringify([room.id, linked]);
  if (now === swept) return;
  const kept = new Set(linked);
  for (const actor of markedActors()) {
    if (!isWriter()) return;
    if (!kept.has(actor.uuid)) await releaseStatuses(actor).catch(warn);
  }
  swept = now;
});

/** @returns {Actor.Implementation[]} Those that carry the module's flag. */
function markedActors() {
  const tokens = game.scenes.contents.flatMap((scene) => scene.tokens.contents);
  /** @param {any} document */
  const isMarked = (document) => Boolean(document?.flags?.[ID]?.statuses);
  const copies = tokens.filter(({ delta }) => isMarked(delta)).flatMap(({ actor }) => actor ?? []);
  return [...game.actors.filter(isMarked), ...copies];
}

/** @returns {{open: Character[], secret: Character[]}} None, unless the figures are up to date. */
function linkedCharacters() {
  const all = current?.table.online ? Object.values(current.table.state.characters) : [];
  const linked = all.filter(actorOf);
  return {
    open: linked.filter(({ visibility }) => visibility === "full"),
    secret: linked.filter(({ visibility }) => visibility !== "full"),
  };
}

export async function unlinkWorld() {
  if (!worldsRoom()) throw new Error(t("Connect.Missing"));
  const reveal = linkedCharacters().secret.length
    ? checkbox("reveal", t("Leave.Reveal"), true)
    : "";
  const away = current?.table.online ? "" : paragraph(t("Leave.Away"));
  const content = paragraph(t("Leave.Question")) + away + reveal;
  const form = await askForm(t("Leave.Title"), content, t("Leave.Button"), t("Move.Stay"));
  if (!form) return;
  const { open, secret } = linkedCharacters();
  await saveLink(undefined);
  await leaveRoom();
  await handBack([...open, ...(form.has("reveal") ? secret : [])]);
  inform(t("Leave.Done"));
}

/**
 * A module runs on until the reload that turns it off, and this is its only warning.
 * @type {(setting: Setting.Implementation, user: string) => Promise<void>}
 */
async function onSettingSaved({ key, value }, user) {
  if (key !== "core.moduleConfiguration" || /** @type {any} */ (value)[ID] !== false) return;
  const { open, secret } = linkedCharacters();
  seat.leave();
  if (user !== game.user.id) return;
  await handBack(open);
  const question = paragraph(t("Leave.Off"));
  if (secret.length && (await askForm(t("Title"), question, t("Leave.Write"), t("Leave.Keep")))) {
    await handBack(secret);
  }
}

/** @param {Character[]} characters Those whose figures are written. */
async function handBack(characters) {
  for (const who of characters) {
    const actor = actorOf(who);
    if (actor) await updateHealth(actor, who).catch(warn);
  }
  for (const actor of markedActors()) await releaseStatuses(actor).catch(warn);
}
