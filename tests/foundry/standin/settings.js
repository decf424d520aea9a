/** Client settings stay in the browser. All others are documents, which every client is sent. */

import { documents } from "./documents.js";
import { Hooks } from "./hooks.js";
import { ask } from "./network.js";
import { drawMenu } from "./screen.js";

const registered = new Map();

export const settings = {
  register: (scope, key, setting) => registered.set(`${scope}-${key}`, setting),

  registerMenu: (_scope, _key, menu) => drawMenu(menu),

  get(scope, key) {
    const id = `${scope}-${key}`;
    const setting = registered.get(id);
    const shared = documents.get(`Setting.${id}`)?._source.json;
    const json = setting.scope === "client" ? localStorage.getItem(id) : shared;
    return json ? JSON.parse(json) : setting.default;
  },

  async set(scope, key, value) {
    const [id, json] = [`${scope}-${key}`, JSON.stringify(value)];
    if (registered.get(id).scope === "client") localStorage.setItem(id, json);
    else await ask({ op: "set", uuid: `Setting.${id}`, source: { json } });
  },
};

settings.register("core", "time", { scope: "world", default: 0 });
settings.register("core", "moduleConfiguration", { scope: "world", default: {} });

for (const hook of ["createSetting", "updateSetting"]) {
  Hooks.on(hook, ({ id, value }) => {
    registered.get(id)?.onChange?.(value);
    if (id === "core-time") Hooks.callAll("updateWorldTime", value);
  });
}
