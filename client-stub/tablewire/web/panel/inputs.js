/**
 * The control for each type of value. Each keeps what was typed, and reads it as a value.
 *
 * @import { Json } from "../client.js"
 * @import { Child } from "./dom.js"
 * @import { FormContext } from "./fields.js"
 * @typedef {object} Input
 * @property {(props: Json) => Child} control
 * @property {(current?: any) => any} read A mapping merges its typed rows into `current`.
 * @property {(start: any) => void} [restart] A mapping reloads the rows that were not typed in.
 * @typedef {(schema: Json, start: any, changed: () => void, context: FormContext) => Input} InputMaker
 */

import { h } from "./dom.js";
import { formatValue, titled } from "./words.js";

/** @type {(schema: Json) => string} */
export const typeOf = (schema) => [schema.type].flat()[0];

/** @type {(schema: Json) => InputMaker} */
export function inputFor(schema) {
  const type = typeOf(schema);
  if (type === "object") return mappingInput;
  if (type === "array" && schema.items["x-names"]) return charactersInput;
  const isChoice = type === "boolean" || schema.enum || schema["x-names"] || schema["x-from"];
  return isChoice ? choiceInput : textInput;
}

/** @type {(schema: Json, context: FormContext) => [any, string][]} */
function choicesOf(schema, { state, sheet }) {
  if (schema["x-names"]) {
    const known = schema["x-names"] === "seat" ? state?.seats : state?.characters;
    return Object.entries(known ?? {}).map(([id, { name }]) => [id, name]);
  }
  if (schema["x-from"]) {
    /** @type {Json[]} */
    const items = sheet?.()?.[schema["x-from"]] ?? [];
    return items.map(({ id, ...rest }) => [id, formatValue(rest)]);
  }
  /** @type {any[]} */
  const values = schema.enum ?? [true, false];
  return values
    .filter((value) => value !== null)
    .map((value) => [value, titled(formatValue(value))]);
}

/** @type {InputMaker} */
function choiceInput(schema, start, changed, context) {
  let chosen = String(start ?? "");
  const find = () => choicesOf(schema, context).find(([value]) => String(value) === chosen);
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
        choicesOf(schema, context).map(([value, label]) =>
          h("option", { key: value, value: String(value) }, label),
        ),
      ),
    read: () => find()?.[0],
  };
}

/** @type {InputMaker} */
function charactersInput(schema, start, changed, context) {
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
    control: () => h("div", { class: "choices" }, choicesOf(schema.items, context).map(box)),
    read() {
      const present = [...picked].filter((id) => context.state?.characters[id]);
      return present.length ? present : undefined;
    },
  };
}

/** @type {InputMaker} */
function textInput(schema, start, changed, context) {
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
      const words = schema["x-suggests"] ? suggestions(schema["x-suggests"], context) : [];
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

/** @type {(what: string, context: FormContext) => string[]} Such names that are in play. */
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
function mappingInput(schema, start, changed, context) {
  const [keys, values] = [schema.propertyNames, schema.additionalProperties];
  let lastRow = 0;
  /** @typedef {{id: number, was?: string, typed: boolean, key: Input, value: Input}} Row */
  /** @type {(key?: string, value?: unknown) => Row} */
  const makeRow = (key, value) => {
    const typeIn = () => {
      row.typed = true;
      changed();
    };
    const row = {
      id: ++lastRow,
      was: key,
      typed: false,
      key: inputFor(keys)(keys, key, typeIn, context),
      value: inputFor(values)(values, value, typeIn, context),
    };
    return row;
  };
  let rows = Object.entries(start ?? {}).map(([key, value]) => makeRow(key, value));
  const isNamed = (/** @type {Row} */ { key }) => key.read() !== undefined;

  function check() {
    for (const row of rows) {
      const hasValue = row.value.read() !== undefined;
      if (isNamed(row) && !hasValue) throw new Error("needs a value for each name");
      if (!isNamed(row) && hasValue) {
        throw new Error("needs a name for each value; to remove a row, clear both");
      }
    }
    const names = rows.filter(isNamed).map(({ key }) => key.read());
    if (new Set(names).size < names.length) throw new Error("has a name twice");
  }

  return {
    control() {
      // There is always a blank row at the end, to add another with.
      if (!rows.length || isNamed(rows[rows.length - 1])) rows.push(makeRow());
      return rows.map(({ id, key, value }, index) =>
        h(
          "div",
          { class: "pair", key: id },
          key.control({ "aria-label": `Name ${index + 1}` }),
          value.control({ "aria-label": `Value ${index + 1}` }),
        ),
      );
    },
    // The server replaces a mapping whole, and others may have changed it since the form opened.
    read(current = start) {
      check();
      const merged = new Map(Object.entries(current ?? {}));
      const typed = rows.filter((row) => row.typed);
      for (const { was, key } of typed) {
        if (was !== undefined && was !== key.read()) merged.delete(was);
      }
      for (const { key, value } of typed.filter(isNamed)) merged.set(key.read(), value.read());
      return merged.size ? Object.fromEntries(merged) : undefined;
    },
    restart(fresh) {
      const kept = rows.filter((row) => row.typed);
      for (const row of kept) row.was = row.key.read();
      const others = Object.entries(fresh ?? {}).filter(
        ([key]) => !kept.some((r) => r.was === key),
      );
      rows = [...others.map(([key, value]) => makeRow(key, value)), ...kept];
      start = fresh;
    },
  };
}
