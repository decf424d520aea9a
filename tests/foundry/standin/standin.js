/**
 * A stand-in for the few parts of Foundry that the module uses, written from Foundry's API pages
 * and the community's typings. It loads the module by its manifest. The query names the `user`, the
 * `version` of Foundry to be like, and a game `system`. With `canvas=off` there are no controls.
 */

import { flattenObject, getProperty, setProperty } from "./data.js";
import {
  Actor,
  activity,
  apply,
  ChatMessage,
  collection,
  documents,
  fromUuidSync,
  KINDS,
  load,
} from "./documents.js";
import { Hooks } from "./hooks.js";
import { ask, faults, joinHub } from "./network.js";
import * as screen from "./screen.js";
import { settings } from "./settings.js";
import { Sheet } from "./sheet.js";

const MODULE = "/modules/tablewire/";
const query = new URLSearchParams(location.search);
const fetchJson = async (path) => (await fetch(MODULE + path)).json();

const manifest = await fetchJson("module.json");
const words = await fetchJson(manifest.languages[0].path);
const system = {
  id: query.get("system"),
  ...(await import(`./systems/${query.get("system")}.js`)),
};
const { statuses } = system;
KINDS.Actor = system.Actor;
const channels = new Map();

function localize(key) {
  if (!key.startsWith("TABLEWIRE.")) return key.replace("EFFECT.Status", "");
  const text = getProperty(words, key);
  if (typeof text !== "string") reportError(new Error(`The language file lacks ${key}.`));
  return text;
}

Object.assign(globalThis, {
  Hooks,
  Actor,
  ChatMessage,
  fromUuidSync,
  ui: { notifications: screen.notifications },
  canvas: { tokens: { controlled: [] } },
  foundry: {
    utils: { flattenObject, getProperty, setProperty },
    applications: { api: { ApplicationV2: screen.ApplicationV2, DialogV2: screen.DialogV2 } },
  },
  CONFIG: {
    specialStatusEffects: { DEFEATED: "dead" },
    time: { roundTime: 6 },
    statusEffects:
      query.get("version") === "13"
        ? statuses
        : Object.fromEntries(statuses.map((status) => [status.id, status])),
  },
  game: {
    world: { id: "world" },
    modules: new Map([[manifest.id, {}]]),
    system,
    settings,
    keybindings: { register: screen.bindKey },
    time: {
      get worldTime() {
        return settings.get("core", "time");
      },
      advance: (seconds) => settings.set("core", "time", game.time.worldTime + seconds),
    },
    actors: collection("Actor"),
    scenes: collection("Scene"),
    users: collection("User"),
    combats: collection("Combat"),
    messages: collection("ChatMessage"),
    i18n: {
      localize,
      format: (key, values) => localize(key).replace(/{(\w+)}/g, (_, name) => values[name]),
    },
    socket: {
      on: (channel, listener) => channels.set(channel, listener),
      emit(channel, message, { recipients } = {}) {
        if (manifest.socket) ask({ op: "emit", channel, message, recipients });
      },
    },
  },
});

for (const path of manifest.styles) {
  const link = document.createElement("link");
  document.head.append(Object.assign(link, { rel: "stylesheet", href: MODULE + path }));
}

const world = await joinHub(query.get("user"), (frame) => {
  if (frame.op === "emit") channels.get(frame.channel)?.(frame.message, frame.user);
  else if (frame.op === "active") activity.users = frame.users;
  else apply(frame);
});
for (const [uuid, source] of Object.entries(world)) load(uuid, source);
game.user = game.users.get(query.get("user"));

// A module that is turned off is not loaded, and is told nothing.
if (settings.get("core", "moduleConfiguration")[manifest.id] !== false) {
  for (const path of manifest.esmodules) await import(MODULE + path);
}
Hooks.callAll("init");
if (query.get("canvas") !== "off") screen.drawControls();
for (const message of game.messages.contents) screen.drawMessage(message);
Hooks.callAll("ready");

// What follows is for the tests, and is no part of Foundry.
const token = (id) => documents.get(`Scene.field.Token.${id}`);
Object.assign(globalThis, {
  api: game.modules.get(manifest.id).api,
  standin: {
    ask,
    faults,
    token,
    /** What the system's next dice show, as `{die, bonus}`. */
    dice: [],
    openSheet: (id) => void new Sheet(token(id).actor),
    openHud: (id) => screen.drawHud(token(id)),
    select(ids) {
      canvas.tokens.controlled = ids.map((id) => ({ document: token(id), actor: token(id).actor }));
    },
  },
});
