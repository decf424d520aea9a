/**
 * The control for each type of value. Each keeps what was typed, and reads it as a value.
 *
 * @import { Json } from "../client.js"
 * @import { Child } from "./dom.js"
 * @import { FormContext } from "./fields.js"
 * @typedef {object} Input
 * @property {(props: Json) => Child} control
 * @property {(current?: any) => any} read A mapping merges its typed rows into `current`.
 * @property {"group" | "tick"} [shape] Several controls, or a checkbox; otherwise one control.
 * @property {(start: any) => void} [restart] A mapping reloads the rows that were not typed in.
 * @typedef {(schema: Json, start: any, changed: () => void, context: FormContext) => Input} InputMaker
 */

import { h } from "./dom.js";
import { byCharacterInput, mappingInput } from "./mappings.js";
import { formatValue, named, SEEN_AS, titled } from "./words.js";

// A longer list of words, such as a deck's cards, is quicker typed than ticked.
const MOST_TICKS = 20;
// Those who were picked from a longer list than this are named in a line, until it is opened.
const MOST_OPEN_TICKS = 8;
const LONG_TEXT = 1000;

/** @type {(schema: Json) => string} */
export const typeOf = (schema) => [schema.type].flat()[0];

/** @type {(schema: Json, start?: unknown) => InputMaker} */
export function inputFor(schema, start) {
  const type = typeOf(schema);
  if (type === "object") {
    return schema.propertyNames?.["x-names"] === "character" ? byCharacterInput : mappingInput;
  }
  if (type === "array") {
    const isFew = schema.items.enum?.length <= MOST_TICKS && !schema.items["x-typed"];
    return schema.items["x-names"] || isFew ? severalInput : textInput;
  }
  if (type === "boolean" && typeof start === "boolean" && !schema["x-answers"]) return tickInput;
  const isChoice = type === "boolean" || schema.enum || schema["x-names"] || schema["x-from"];
  return isChoice ? choiceInput : textInput;
}

/** @type {(schema: Json, context: FormContext) => [any, string][]} */
export function choicesOf(schema, { state, peek, drawing }) {
  if (schema["x-names"]) {
    const known = schema["x-names"] === "seat" ? state?.seats : state?.characters;
    const ids = schema["x-only"] ?? Object.keys(known ?? {});
    return ids.flatMap((/** @type {string} */ id) => (known?.[id] ? [[id, known[id].name]] : []));
  }
  if (schema["x-from"]) {
    /** @type {Json[]} */
    const items = state?.characters[peek?.("target")]?.sheet?.[schema["x-from"]] ?? [];
    return items.map(({ id, ...rest }) => [id, (drawing?.describeItem ?? formatValue)(rest)]);
  }
  /** @type {any[]} */
  const values = schema.enum ?? [true, false];
  const isVisibility = Object.keys(SEEN_AS).every((value) => values.includes(value));
  const words = new Map(schema["x-answers"] ?? (isVisibility ? Object.entries(SEEN_AS) : []));
  return values
    .filter((value) => value !== null)
    .map((value) => [
      value,
      words.get(value) ?? (schema["x-verbatim"] ? value : titled(formatValue(value))),
    ]);
}

/** @type {InputMaker} */
function tickInput(_schema, start, changed) {
  let checked = start;
  const onchange = () => {
    checked = !checked;
    changed();
  };
  return {
    shape: "tick",
    control: (props) =>
      h("input", { ...props, required: false, type: "checkbox", checked, onchange }),
    read: () => checked,
  };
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
        schema.default == null && h("option", { value: "" }, "—"),
        choicesOf(schema, context).map(([value, label]) =>
          h("option", { key: value, value: String(value) }, label),
        ),
      ),
    read: () => find()?.[0],
  };
}

/** @type {InputMaker} */
function severalInput(schema, start, changed, context) {
  const picked = new Set(start ?? []);
  const atFirst = new Set(picked);
  function choices() {
    const among = schema["x-among"] && (context.peek?.(schema["x-among"]) ?? []);
    const all = choicesOf(schema.items, context).filter(([id]) => !among || among.includes(id));
    // In a long list, those already picked must be in sight.
    return all.sort(([a], [b]) => Number(atFirst.has(b)) - Number(atFirst.has(a)));
  }
  /** @param {[string, string]} choice */
  const box = ([id, name]) => {
    const onchange = () => {
      if (!picked.delete(id)) picked.add(id);
      changed();
    };
    const input = h("input", { type: "checkbox", checked: picked.has(id), onchange });
    return h("label", { class: "choice", key: id }, input, name);
  };
  function control() {
    const all = choices();
    const boxes = all.length > 0 && h("div", { class: "choices" }, all.map(box));
    if (!atFirst.size || all.length <= MOST_OPEN_TICKS) return boxes;
    const names = all.filter(([id]) => picked.has(id)).map(([, name]) => name);
    return h("details", {}, h("summary", {}, named(names) || "None"), boxes);
  }
  return {
    shape: "group",
    control,
    read() {
      const offered = new Set(choices().map(([id]) => id));
      const present = [...picked].filter((id) => offered.has(id));
      return present.length ? present : undefined;
    },
  };
}

/** @type {InputMaker} */
function textInput(schema, start, changed, context) {
  let text = [start ?? []].flat().join(" ");
  const type = typeOf(schema);
  /** @param {string} typed */
  const set = (typed) => {
    text = typed;
    changed();
  };
  const isNumber = type === "integer" || type === "number";
  // A phone's number pad may have no minus.
  const flip = () => set(/^\s*[-−]/.test(text) ? text.trim().slice(1) : `-${text.trim()}`);
  const sign = h(
    "button",
    { type: "button", class: "sign", "aria-label": "Plus or minus", onclick: flip },
    "±",
  );
  return {
    control(props) {
      const words = schema["x-words"] ?? suggestions(schema, context);
      const list = words.length ? `${props.id}-words` : null;
      const input = h(schema.maxLength > LONG_TEXT ? "textarea" : "input", {
        ...props,
        value: text,
        oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => set(target.value),
        list,
        autocomplete: "off",
        inputmode: { integer: "numeric", number: "decimal" }[type],
        placeholder: type === "array" ? example(schema.items) : null,
      });
      const options = words.map((/** @type {string} */ value) => h("option", { value }));
      if (isNumber && schema.minimum < 0) return h("div", { class: "signed" }, input, sign);
      return [input, list && h("datalist", { id: list }, options)];
    },
    read() {
      const typed = text.trim();
      if (!typed) return undefined;
      if (type !== "array") return parsed(schema, typed, context);
      return (schema.items.enum ? (context.drawing?.readCards?.(typed) ?? typed) : typed)
        .split(/[\s,]+/)
        .filter(Boolean)
        .map((word) => parsed(schema.items, word, context));
    },
  };
}

/** @param {Json} item One value, since how many are needed depends on the roll. */
const example = (item) => `such as ${item.enum?.[0] ?? Math.min(item.maximum ?? 4, 4)}`;

/** @type {(schema: Json, context: FormContext) => string[]} Such names in play, and the game's. */
function suggestions({ "x-suggests": what, examples = [] }, { state, drawing }) {
  if (!what) return [];
  const shelf = /** @type {Json | null} */ (state)?.library?.[what];
  if (shelf) return Object.keys(shelf).sort();
  const names = Object.values(state?.characters ?? {}).flatMap((who) => {
    if (what === "conditions") return who.conditions.map(({ name }) => name);
    return what === "groups" ? (who.group ?? []) : Object.keys(who.sheet?.[what] ?? {});
  });
  const standard = what === "conditions" ? (drawing?.conditions ?? []) : [];
  return [...new Set([...names, ...standard, ...examples])].sort();
}

/** @type {(schema: Json, word: string, context: FormContext) => any} */
function parsed(schema, word, { drawing }) {
  if (schema.enum) {
    const meant = (drawing?.readCards?.(word) ?? word).toLowerCase();
    const found = schema.enum.find((/** @type {any} */ one) => `${one}`.toLowerCase() === meant);
    if (found === undefined) throw new Error(`cannot have “${word}”`);
    return found;
  }
  if (schema["x-amount"]) return /^\d+$/.test(word) ? Number(word) : word;
  const type = typeOf(schema);
  if (type !== "integer" && type !== "number") return word;
  if (word.toLowerCase() === "none" && schema.type.includes("null")) return null;
  const plain = word.replace("−", "-");
  if (/^[+-]?\d+$/.test(plain)) return Number(plain);
  if (type === "number" && /^[+-]?\d*[.,]\d+$/.test(plain)) return Number(plain.replace(",", "."));
  throw new Error(`must be a ${type === "integer" ? "whole " : ""}number, not “${word}”`);
}
