/** The documents that every client shares, by uuid. Only the hub's word changes one. */

import { expanded, getProperty, merged } from "./data.js";
import { Hooks } from "./hooks.js";
import { ask } from "./network.js";

export const documents = new Map();

class Document {
  constructor(uuid, source) {
    Object.assign(this, { uuid, source, id: uuid.split(".").at(-1) });
  }

  get data() {
    return this.source;
  }

  get name() {
    return this.data.name;
  }

  getFlag(scope, key) {
    return this.data.flags?.[scope]?.[key];
  }

  setFlag(scope, key, value) {
    return this.update({ flags: { [scope]: { [key]: value } } });
  }

  async update(changes, options = {}) {
    const changed = expanded(changes);
    const hook = `preUpdate${this.constructor.name}`;
    if (!Hooks.call(hook, this, changed, options, game.user.id)) return;
    if (JSON.stringify(merged(this.data, changed)) === JSON.stringify(this.data)) return;
    await ask({ op: "update", uuid: this.uuid, changed, options });
  }

  delete() {
    return ask({ op: "delete", uuid: this.uuid });
  }
}

class User extends Document {
  get isGM() {
    return this.data.isGM;
  }

  get character() {
    return documents.get(this.data.character) ?? null;
  }
}

/** An unlinked token's actor is its base actor, with the same id, under the token's own changes. */
export class Actor extends Document {
  constructor(uuid, source) {
    super(uuid, source);
    this.base = uuid.startsWith("Scene.") ? `Actor.${this.id}` : null;
  }

  get data() {
    return this.base ? merged(documents.get(this.base).source, this.source) : this.source;
  }

  get system() {
    return this.data.system;
  }

  get statuses() {
    return new Set(this.data.effects.map(({ id }) => id));
  }

  get hasPlayerOwner() {
    return game.users.some((user) => !user.isGM && this.testUserPermission(user, "OWNER"));
  }

  testUserPermission(user, level) {
    return user.isGM || this.data.ownership[user.id] === level;
  }

  async toggleStatusEffect(id, { active = !this.statuses.has(id), overlay = false } = {}) {
    const { statusEffects: known } = CONFIG;
    const status = Array.isArray(known) ? known.find((one) => one.id === id) : known[id];
    if (!status) throw new Error(`There is no status ${id}.`);
    const others = this.data.effects.filter((effect) => effect.id !== id);
    await this.update({ effects: active ? [...others, { id, overlay }] : others });
  }

  async modifyTokenAttribute(attribute, value, isDelta) {
    const bar = getProperty(this.system, attribute);
    const wanted = isDelta ? bar.value + value : value;
    if (wanted === bar.value) return;
    const updates = { [`system.${attribute}.value`]: Math.min(Math.max(wanted, 0), bar.max) };
    const typed = { attribute, value, isDelta, isBar: true };
    if (Hooks.call("modifyTokenAttribute", typed, updates, this)) await this.update(updates);
  }
}

class Token extends Document {
  get actor() {
    return documents.get(this.data.actor);
  }

  get hidden() {
    return this.data.hidden;
  }

  getBarAttribute(name) {
    const attribute = this.data[name];
    const bar = attribute && getProperty(this.actor.system, attribute);
    return bar ? { type: "bar", attribute, ...bar } : null;
  }
}

class Combat extends Document {
  get round() {
    return this.data.round;
  }

  get combatants() {
    return collection("Combatant", this.uuid);
  }
}

class Combatant extends Document {
  get actor() {
    return documents.get(this.data.actor);
  }

  get defeated() {
    return this.data.defeated;
  }
}

export class ChatMessage extends Document {
  static create({ _id, ...source }, { keepId = false } = {}) {
    const id = keepId ? _id : Math.random().toFixed(16).slice(2);
    if (!/^[a-zA-Z0-9]{16}$/.test(id)) throw new Error(`${id} is not a document's id.`);
    return ask({ op: "create", uuid: `ChatMessage.${id}`, source });
  }

  get author() {
    return game.users.get(this.data.author);
  }
}

class Setting extends Document {}

const KINDS = { User, Actor, Token, Combat, Combatant, ChatMessage, Setting };
const kindOf = (uuid) => uuid.split(".").at(-2);

export function collection(kind, parent = "") {
  const all = () =>
    [...documents.values()].filter(({ uuid }) => kindOf(uuid) === kind && uuid.startsWith(parent));
  return {
    get contents() {
      return all();
    },
    get: (id) => all().find((document) => document.id === id),
    has: (id) => all().some((document) => document.id === id),
    filter: (test) => all().filter(test),
    some: (test) => all().some(test),
  };
}

export const load = (uuid, source) => documents.set(uuid, new KINDS[kindOf(uuid)](uuid, source));

/** Apply a change and fire its hooks, as each client does. */
export function apply({ op, uuid, source, changed, options = {}, user }) {
  if (op === "create") load(uuid, source);
  const document = documents.get(uuid);
  const prior = { round: document.round };
  if (op === "update") document.source = merged(document.source, changed);
  if (op === "delete") documents.delete(uuid);
  if (document.round !== prior.round && document.round) {
    Hooks.callAll("combatTurnChange", document, prior, { round: document.round });
  }
  Hooks.callAll(op + kindOf(uuid), document, ...(changed ? [changed] : []), options, user);
}
