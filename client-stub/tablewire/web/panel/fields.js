/**
 * Form fields made from JSON Schema. Each keeps what was typed, and reads it as a value.
 *
 * @import { Json, View } from "../client.js"
 * @import { Child } from "./dom.js"
 * @typedef {object} Field
 * @property {() => Child} view
 * @property {() => any} read Undefined where it is left out. It throws if what was typed is wrong.
 * @typedef {object} Place Where a field stands.
 * @property {View | null} state
 * @property {(name: string) => void} changed
 * @property {() => Json | undefined} [sheet] The sheet of the character acted on.
 * @typedef {object} Setup
 * @property {boolean} [required]
 * @property {any} [initial] What it starts with.
 * @property {any} [current] For an edit: what it starts with, and reads as left out.
 * @property {boolean} [unfolded] For an object: show all its fields, with no frame.
 * @property {string} [label]
 * @typedef {{control: (props: Json) => Child, read: () => any}} Input
 * @typedef {(schema: Json, start: any, changed: () => void, place: Place) => Input} InputMaker
 */

import { h } from "./dom.js";
import { plainly, spelt, titled } from "./words.js";

// A sheet's first fields are the ones that most characters need.
const FIELDS_BEFORE_MORE = 2;

let lastId = 0;

/** @type {(schema: Json) => string} */
const typeOf = (schema) => [schema.type].flat()[0];

/** @type {(name: string, schema: Json, place: Place, setup?: Setup) => Field} */
export function makeField(name, schema, place, setup = {}) {
  if (schema.properties) return objectField(name, schema, place, setup);
  const { required = false, current, label = titled(name) } = setup;
  const id = `field-${++lastId}`;
  const start = setup.initial ?? (current === undefined ? schema.default : current);
  const input = inputFor(schema)(schema, start, () => place.changed(name), place);
  const about = plainly(schema.description ?? "");
  const hint = about && h("p", { class: "hint", id: `${id}-hint` }, about);
  const isGroup = typeOf(schema) === "object" || schema.items?.["x-names"];
  return {
    view() {
      if (isGroup)
        return h("fieldset", { key: id }, h("legend", {}, label), input.control({}), hint);
      const control = input.control({
        id,
        required,
        "aria-describedby": about ? `${id}-hint` : null,
      });
      return h("div", { class: "field", key: id }, h("label", { for: id }, label), control, hint);
    },
    read() {
      let value;
      try {
        value = input.read();
      } catch (error) {
        throw new Error(`${label} ${/** @type {Error} */ (error).message}.`);
      }
      if (value === undefined && required) throw new Error(`${label} is needed.`);
      if (current === undefined) return value === schema.default && !required ? undefined : value;
      const empty = { array: [], object: {} }[typeOf(schema)];
      value ??= [schema.type].flat().includes("null") ? null : empty;
      return JSON.stringify(value) === JSON.stringify(current) ? undefined : value;
    },
  };
}

/**
 * @param {[string, Field][]} fields
 * @returns {Json}
 */
export function readAll(fields) {
  const values = fields.map(([name, field]) => [name, field.read()]);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}

/** @type {(name: string, schema: Json, place: Place, setup: Setup) => Field} */
function objectField(name, schema, place, { current, unfolded, required }) {
  /** @type {[string, Field][]} */
  const fields = Object.entries(schema.properties).map(([key, part]) => [
    key,
    makeField(key, part, place, {
      required: schema.required.includes(key),
      current: current?.[key],
    }),
  ]);
  const key = ++lastId;
  return {
    view() {
      const views = fields.map(([, field]) => field.view());
      if (unfolded) return h("div", { class: "stack", key }, views);
      const first = Math.max(FIELDS_BEFORE_MORE, schema.required.length);
      const rest = h("div", { class: "pairs" }, views.slice(first));
      const more = h("details", {}, h("summary", {}, `More of the ${name}`), rest);
      return h(
        "div",
        { class: "stack", key },
        h("div", { class: "pairs" }, views.slice(0, first)),
        more,
      );
    },
    read() {
      const value = readAll(fields);
      return Object.keys(value).length || required ? value : undefined;
    },
  };
}

/** @type {(schema: Json) => InputMaker} */
function inputFor(schema) {
  const type = typeOf(schema);
  if (type === "object") return mappingInput;
  if (type === "array" && schema.items["x-names"]) return charactersInput;
  const isChoice = type === "boolean" || schema.enum || schema["x-names"] || schema["x-from"];
  return isChoice ? choiceInput : textInput;
}

/** @type {(schema: Json, place: Place) => [any, string][]} */
function choicesOf(schema, { state, sheet }) {
  if (schema["x-names"]) {
    const known = schema["x-names"] === "seat" ? state?.seats : state?.characters;
    return Object.entries(known ?? {}).map(([id, { name }]) => [id, name]);
  }
  if (schema["x-from"]) {
    /** @type {Json[]} */
    const items = sheet?.()?.[schema["x-from"]] ?? [];
    return items.map(({ id, ...rest }) => [id, spelt(rest)]);
  }
  /** @type {any[]} */
  const values = schema.enum ?? [true, false];
  return values.filter((value) => value !== null).map((value) => [value, titled(spelt(value))]);
}

/** @type {InputMaker} */
function choiceInput(schema, start, changed, place) {
  let chosen = String(start ?? "");
  const find = () => choicesOf(schema, place).find(([value]) => String(value) === chosen);
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) => {
    chosen = target.value;
    changed();
  };
  return {
    control: (props) =>
      h(
        "select",
        { ...props, value: find() ? chosen : "", onchange },
        schema.default === undefined && h("option", { value: "" }, "—"),
        choicesOf(schema, place).map(([value, label]) =>
          h("option", { key: value, value: String(value) }, label),
        ),
      ),
    read: () => find()?.[0],
  };
}

/** @type {InputMaker} */
function charactersInput(schema, start, changed, place) {
  const picked = new Set(start ?? []);
  /** @param {[string, string]} choice */
  const box = ([id, name]) => {
    const onchange = () => {
      if (!picked.delete(id)) picked.add(id);
      changed();
    };
    const input = h("input", { type: "checkbox", checked: picked.has(id), onchange });
    return h("label", { class: "choice", key: id }, input, name);
  };
  return {
    control: () => h("div", { class: "choices" }, choicesOf(schema.items, place).map(box)),
    read() {
      const present = [...picked].filter((id) => place.state?.characters[id]);
      return present.length ? present : undefined;
    },
  };
}

/** @type {InputMaker} */
function textInput(schema, start, changed, place) {
  let text = [start ?? []].flat().join(" ");
  const type = typeOf(schema);
  /** @param {{target: HTMLInputElement}} event */
  const oninput = ({ target }) => {
    text = target.value;
    changed();
  };
  const numeric = type === "integer" && schema.minimum >= 0;
  const example = schema.items?.enum
    ? `${schema.items.enum[0]} ${schema.items.enum.at(-1)}`
    : "3 5";
  return {
    control(props) {
      const words = schema["x-suggests"] ? suggestions(schema["x-suggests"], place) : [];
      const list = words.length ? `${props.id}-words` : null;
      return [
        h("input", {
          ...props,
          value: text,
          oninput,
          list,
          autocomplete: "off",
          inputmode: numeric ? "numeric" : null,
          placeholder: type === "array" ? `such as ${example}` : null,
        }),
        list &&
          h(
            "datalist",
            { id: list },
            words.map((value) => h("option", { value })),
          ),
      ];
    },
    read() {
      const typed = text.trim();
      if (!typed) return undefined;
      if (type !== "array") return parsed(schema, typed);
      return typed
        .split(/[\s,]+/)
        .filter(Boolean)
        .map((word) => parsed(schema.items, word));
    },
  };
}

/** @type {(what: string, place: Place) => string[]} The names of this kind that are in play. */
function suggestions(what, { state }) {
  const names = Object.values(state?.characters ?? {}).flatMap((who) =>
    what === "conditions"
      ? who.conditions.map(({ name }) => name)
      : Object.keys(who.sheet?.[what] ?? {}),
  );
  return [...new Set(names)].sort();
}

/** @type {(schema: Json, word: string) => any} */
function parsed(schema, word) {
  if (schema.enum) {
    const found = schema.enum.find(
      (/** @type {any} */ value) => `${value}`.toLowerCase() === word.toLowerCase(),
    );
    if (found === undefined) throw new Error(`cannot have “${word}”`);
    return found;
  }
  if (typeOf(schema) !== "integer") return word;
  if (word.toLowerCase() === "none" && schema.type.includes("null")) return null;
  if (!/^[+\-−]?\d+$/.test(word)) throw new Error(`must be a whole number, not “${word}”`);
  return Number(word.replace("−", "-"));
}

/** @type {InputMaker} */
function mappingInput(schema, start, changed, place) {
  const [keys, values] = [schema.propertyNames, schema.additionalProperties];
  /** @type {(key?: string, value?: unknown) => {id: number, key: Input, value: Input}} */
  const row = (key, value) => ({
    id: ++lastId,
    key: inputFor(keys)(keys, key, changed, place),
    value: inputFor(values)(values, value, changed, place),
  });
  const rows = Object.entries(start ?? {}).map(([key, value]) => row(key, value));
  const isBlank = (/** @type {{key: Input}} */ { key }) => key.read() === undefined;
  return {
    control() {
      // There is always a blank row at the end, to add another with.
      if (!rows.length || !isBlank(rows[rows.length - 1])) rows.push(row());
      return rows.map(({ id, key, value }, place) =>
        h(
          "div",
          { class: "pair", key: id },
          key.control({ "aria-label": `Name ${place + 1}` }),
          value.control({ "aria-label": `Value ${place + 1}` }),
        ),
      );
    },
    read() {
      const pairs = rows.filter((r) => !isBlank(r)).map((r) => [r.key.read(), r.value.read()]);
      if (pairs.some(([, value]) => value === undefined)) throw new Error("needs a value for each");
      if (new Map(/** @type {any} */ (pairs)).size < pairs.length)
        throw new Error("has a name twice");
      return pairs.length ? Object.fromEntries(pairs) : undefined;
    },
  };
}
