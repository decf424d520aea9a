/**
 * Form fields made from JSON Schema: an input with its label and hint, or a group of fields.
 *
 * @import { Json, View } from "../client.js"
 * @import { Child } from "./dom.js"
 * @typedef {object} Field
 * @property {() => Child} view
 * @property {() => any} read Undefined where it is left out. It throws if what was typed is wrong.
 * @property {() => void} restart Reloads the value when another thing is edited, unless typed in.
 * @typedef {object} FormContext What a field needs from its form.
 * @property {View | null} state
 * @property {(name: string) => void} changed
 * @property {() => Json | undefined} [sheet] The sheet of the character acted on.
 * @typedef {object} Setup
 * @property {boolean} [required]
 * @property {any} [initial] What it starts with.
 * @property {() => any} [current] For an edit: the live value. It is sent only if typed in.
 * @property {boolean} [unfolded] For an object: show all its fields, with no frame.
 * @property {string} [label]
 */

import { h } from "./dom.js";
import { inputFor, typeOf } from "./inputs.js";
import { plainDescription, titled } from "./words.js";

// A sheet's first fields are the ones that most characters need.
const FIELDS_BEFORE_MORE = 2;

let lastId = 0;

/** @type {(name: string, schema: Json, context: FormContext, setup?: Setup) => Field} */
export function makeField(name, schema, context, setup = {}) {
  if (schema.properties) return objectField(name, schema, context, setup);
  const { required = false, current, label = titled(name) } = setup;
  const id = `field-${++lastId}`;
  let typed = setup.initial !== undefined;
  const changed = () => {
    typed = true;
    context.changed(name);
  };
  const isEdit = () => current?.() !== undefined;
  const start = () => setup.initial ?? (isEdit() ? current?.() : schema.default);
  const makeInput = () => inputFor(schema)(schema, start(), changed, context);
  let input = makeInput();
  const about = plainDescription(schema.description ?? "");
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
        value = input.read(current?.());
      } catch (error) {
        throw new Error(`${label} ${/** @type {Error} */ (error).message}.`);
      }
      if (value === undefined && required) throw new Error(`${label} is needed.`);
      if (!isEdit()) return value === schema.default && !required ? undefined : value;
      if (!typed) return undefined;
      const empty = { array: [], object: {} }[typeOf(schema)];
      return value ?? ([schema.type].flat().includes("null") ? null : empty);
    },
    restart() {
      if (input.restart) input.restart(start());
      else if (!typed) input = makeInput();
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

/** @type {(fields: [string, Field][]) => Json} Leaves out the fields that cannot be read. */
export function readValid(fields) {
  const readable = fields.filter(([, field]) => {
    try {
      field.read();
      return true;
    } catch {
      return false;
    }
  });
  return readAll(readable);
}

/** @type {(name: string, schema: Json, context: FormContext, setup: Setup) => Field} */
function objectField(name, schema, context, { current, initial, unfolded, required }) {
  /** @type {[string, Field][]} */
  const fields = Object.entries(schema.properties).map(([key, part]) => [
    key,
    makeField(key, part, context, {
      required: schema.required.includes(key),
      initial: initial?.[key],
      current: () => current?.()?.[key],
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
    restart() {
      for (const [, field] of fields) field.restart();
    },
  };
}
