/**
 * The documents that every client shares, by uuid. Only the hub's word changes one. The evidence
 * for Foundry's own behaviour is the community's v13 typings, unless another is named.
 */

import { clamp, difference, expanded, getProperty, merged } from "./data.js";
import { Hooks } from "./hooks.js";
import { ask } from "./network.js";

export const documents = new Map();

/** The ids of the users who have a tab open. */
export const activity = { users: [] };

export const newId = () => Math.random().toFixed(16).slice(2);

class Document {
  constructor(uuid, source) {
    Object.assign(this, { uuid, source, id: uuid.split(".").at(-1) });
  }

  /** What is stored, before a game system derives anything from it. */
  get _source() {
    return this.source;
  }

  get name() {
    return this._source.name;
  }

  get type() {
    return this._source.type;
  }

  get flags() {
    return this._source.flags ?? {};
  }

  get parent() {
    return documents.get(this.uuid.split(".").slice(0, -2).join(".")) ?? null;
  }

  getFlag(scope, key) {
    return getProperty(this.flags, `${scope}.${key}`);
  }

  setFlag(scope, key, value) {
    return this.update({ [`flags.${scope}.${key}`]: value });
  }

  unsetFlag(scope, key) {
    return this.update({ [`flags.${scope}.-=${key}`]: null });
  }

  /** The system goes first, and then the hook, which sees what is unchanged too. */
  async update(changes, options = {}) {
    const whole = expanded(changes);
    await this._preUpdate?.(whole, options);
    if (!Hooks.call(`preUpdate${kindOf(this.uuid)}`, this, whole, options, game.user.id)) return;
    const changed = difference(this._source, whole);
    if (Object.keys(changed).length) await ask({ op: "update", uuid: this.uuid, changed, options });
  }

  delete(options = {}) {
    return ask({ op: "delete", uuid: this.uuid, options });
  }

  embed(kind, id, source) {
    return ask({ op: "create", uuid: `${this.uuid}.${kind}.${id}`, source });
  }
}

class User extends Document {
  get isGM() {
    return this._source.isGM;
  }

  get active() {
    return activity.users.includes(this.id);
  }

  get character() {
    return documents.get(this._source.character) ?? null;
  }
}

/** An unlinked token's actor is its base actor, with the same id, under the token's own changes. */
export class Actor extends Document {
  constructor(uuid, source) {
    super(uuid, source);
    this.base = uuid.startsWith("Scene.") ? `Actor.${this.id}` : null;
  }

  get _source() {
    return this.base ? merged(documents.get(this.base).source, this.source) : this.source;
  }

  get system() {
    return this._source.system;
  }

  get isToken() {
    return Boolean(this.base);
  }

  get items() {
    return collection("Item", this.uuid);
  }

  get effects() {
    return collection("ActiveEffect", this.uuid);
  }

  get statuses() {
    return new Set(this.effects.contents.flatMap(({ statuses }) => [...statuses]));
  }

  get hasPlayerOwner() {
    return game.users.some((user) => !user.isGM && this.testUserPermission(user, "OWNER"));
  }

  get isOwner() {
    return this.testUserPermission(game.user, "OWNER");
  }

  testUserPermission(user, level) {
    return user.isGM || this._source.ownership[user.id] === level;
  }

  render() {
    this.openSheet?.render();
  }

  async toggleStatusEffect(id, { active, overlay = false } = {}) {
    const status = Object.values(CONFIG.statusEffects).find((one) => one.id === id);
    if (!status) throw new Error(`There is no status ${id}.`);
    const existing = this.effects.get(id);
    if (existing && !active) await existing.delete();
    if (existing || active === false) return;
    const statuses = [id, ...(status.statuses ?? [])];
    await this.embed("ActiveEffect", id, { name: status.name, statuses, overlay });
  }

  async modifyTokenAttribute(attribute, value, isDelta) {
    const bar = getProperty(this.system, attribute);
    const wanted = isDelta ? bar.value + value : value;
    if (wanted === bar.value) return;
    const updates = { [`system.${attribute}.value`]: clamp(wanted, 0, bar.max) };
    const typed = { attribute, value, isDelta, isBar: true };
    if (Hooks.call("modifyTokenAttribute", typed, updates, this)) await this.update(updates);
  }
}

class Item extends Document {
  get system() {
    return this._source.system;
  }
}

class ActiveEffect extends Document {
  get statuses() {
    return new Set(this._source.statuses);
  }
}

class Scene extends Document {
  get tokens() {
    return collection("Token", this.uuid);
  }
}

class Token extends Document {
  get actor() {
    return documents.get(this._source.actor);
  }

  get delta() {
    return this.actor.base ? { flags: this.actor.source.flags ?? {} } : null;
  }

  get hidden() {
    return this._source.hidden;
  }

  getBarAttribute(name) {
    const attribute = this._source[name];
    const bar = attribute && getProperty(this.actor.system, attribute);
    return bar ? { type: "bar", attribute, ...bar, ...this.actor.barFigures } : null;
  }
}

class Combat extends Document {
  get round() {
    return this._source.round;
  }

  get combatants() {
    return collection("Combatant", this.uuid);
  }

  /** Highest first, those with no initiative last, and ties by id. */
  get turns() {
    const score = ({ initiative }) => initiative ?? -1e9;
    return this.combatants.contents.sort((a, b) => score(b) - score(a) || (a.id > b.id ? 1 : -1));
  }

  get turn() {
    return this._source.turn ?? null;
  }

  get combatant() {
    return this.turns[this.turn];
  }

  getTimeDelta(fromRound, _fromTurn, toRound) {
    return (toRound - fromRound) * CONFIG.time.roundTime;
  }

  startCombat() {
    return this.update({ round: 1, turn: 0 });
  }

  nextRound() {
    return this.update({ round: this.round + 1, turn: 0 });
  }

  nextTurn() {
    return this.turns[this.turn + 1] ? this.update({ turn: this.turn + 1 }) : this.nextRound();
  }

  previousTurn() {
    const last = { round: this.round - 1, turn: this.turns.length - 1 };
    return this.update(this.turn ? { turn: this.turn - 1 } : last);
  }
}

class Combatant extends Document {
  get actor() {
    return documents.get(this._source.actor);
  }

  get initiative() {
    return this._source.initiative ?? null;
  }

  get defeated() {
    return this._source.defeated;
  }

  get isDefeated() {
    return this.defeated || Boolean(this.actor?.statuses.has("dead"));
  }
}

export class ChatMessage extends Document {
  static create({ _id, ...source }, { keepId = false } = {}) {
    const id = keepId ? _id : newId();
    if (!/^[a-zA-Z0-9]{16}$/.test(id)) throw new Error(`${id} is not a document's id.`);
    return ask({ op: "create", uuid: `ChatMessage.${id}`, source });
  }

  get author() {
    return game.users.get(this._source.author);
  }
}

class Setting extends Document {
  get key() {
    return this.id.replace("-", ".");
  }

  get value() {
    return JSON.parse(this._source.json);
  }
}

/** A game system puts its own class of actor here. */
export const KINDS = {
  ...{ User, Actor, Item, ActiveEffect, Scene, Token },
  ...{ Combat, Combatant, ChatMessage, Setting },
};
const kindOf = (uuid) => uuid.split(".").at(-2);

export function collection(kind, parent) {
  const prefix = parent ? `${parent}.${kind}.` : `${kind}.`;
  const all = () => [...documents.values()].filter(({ uuid, id }) => uuid === prefix + id);
  return {
    get contents() {
      return all();
    },
    get: (id) => documents.get(prefix + id),
    has: (id) => documents.has(prefix + id),
    filter: (test) => all().filter(test),
    some: (test) => all().some(test),
  };
}

/** The uuid that a token's own actor had throws once the token is linked: foundryvtt#13757. */
export function fromUuidSync(uuid) {
  const token = uuid.match(/^(Scene\.\w+\.Token\.\w+)\.Actor\./)?.[1];
  if (documents.get(token)?.actor.base === null) throw new Error("Actor is not embedded in Token.");
  return documents.get(uuid) ?? null;
}

export const load = (uuid, source) => documents.set(uuid, new KINDS[kindOf(uuid)](uuid, source));

/** Apply a change and fire its hooks, as each client does. */
export function apply({ op, uuid, source, changed, options = {}, user }) {
  if (op === "create") load(uuid, source);
  const document = documents.get(uuid);
  const prior = { round: document.round, turn: document.turn };
  if (op === "update") document.source = merged(document.source, changed);
  if (op === "delete") documents.delete(uuid);
  if ("combatTurn" in options) document.parent.source.turn = options.combatTurn;
  if (op === "update") {
    document._onUpdate?.(changed, options, user);
    document.render?.();
  }
  const now = { round: document.round, turn: document.turn };
  if (now.round && (now.round !== prior.round || now.turn !== prior.turn)) {
    Hooks.callAll("combatTurnChange", document, prior, now);
  }
  Hooks.callAll(op + kindOf(uuid), document, ...(changed ? [changed] : []), options, user);
}
