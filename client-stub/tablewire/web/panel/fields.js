/**
 * Form fields made from JSON Schema: an input with its label and hint, or a group of fields.
 *
 * @import { Json, View } from "../client.js"
 * @import { Child } from "./dom.js"
 * @import { Drawing } from "./session.js"
 * @typedef {object} Field
 * @property {() => Child} view
 * @property {() => any} read Undefined where it is left out. It throws if what was typed is wrong.
 * @property {() => boolean} isBlank
 * @property {() => void} restart Reloads the value when another thing is edited, unless typed in.
 * @property {(value: any) => string} [argFor] The arg that takes this value, if not its own.
 * @typedef {object} FormContext What a field needs from its form.
 * @property {View | null} state
 * @property {(name: string) => void} changed
 * @property {Drawing} [drawing]
 * @property {(name: string) => any} [peek] Another arg's value so far.
 * @typedef {object} Setup
 * @property {boolean} [required]
 * @property {any} [initial] What it starts with.
 * @property {() => any} [suggested] What it holds until it is typed in. This is sent.
 * @property {() => any} [current] For an edit: the live value. It is sent only if typed in.
 * @property {boolean} [unfolded] For an object: show all its fields, with no frame.
 * @property {string} [label]
 */

import { h } from "./dom.js";
import { inputFor, typeOf } from "./inputs.js";
import { plainDescription, titled } from "./words.js";

// A sheet's first fields are the ones that most characters need.
const FIELDS_BEFORE_MORE = 2;
/** @type {Record<string, string>} Where an arg's own name would puzzle. */
const LABELS = {
  until: "Until a turn, or for some minutes",
  ongoing: "Damage each round",
  turn_of: "Whose next turn",
  share: "Copies share a roll",
  claimable: "A player may claim it",
  keep_bruising: "Whose Bruising is kept",
};

const SAYS_NOTHING = /^The characters? (who acts|acted on)\.$/;

let lastId = 0;

/** @type {(name: string, schema: Json, context: FormContext, setup?: Setup) => Field} */
export function makeField(name, schema, context, setup = {}) {
  const { required = false, current } = setup;
  const label = setup.label ?? schema["x-label"] ?? LABELS[name] ?? titled(name);
  if (schema.properties) return objectField(name, schema, context, { ...setup, label });
  if (schema.items?.properties) return listField(schema, context, { ...setup, label });
  const id = `field-${++lastId}`;
  let typed = setup.initial !== undefined;
  const changed = () => {
    typed = true;
    context.changed(name);
  };
  const isEdit = () => current?.() !== undefined;
  const start = () =>
    setup.initial ?? (isEdit() ? current?.() : (setup.suggested?.() ?? schema.default));
  const makeInput = () => inputFor(schema, start())(schema, start(), changed, context);
  let input = makeInput();
  const about = SAYS_NOTHING.test(schema.description)
    ? ""
    : plainDescription(schema.description ?? "");
  const hint = about && h("p", { class: "hint", id: `${id}-hint` }, about);
  return {
    view() {
      if (input.shape === "group") {
        const control = input.control({});
        return (
          control &&
          h(
            "fieldset",
            { key: id, class: schema["x-among"] && "among" },
            h("legend", {}, label),
            control,
            hint,
          )
        );
      }
      const control = input.control({
        id,
        required,
        "data-first": Boolean(schema["x-answers"]),
        "aria-describedby": about ? `${id}-hint` : null,
      });
      const caption = h("label", { for: id }, label);
      return input.shape === "tick"
        ? h("div", { class: "tick", key: id }, control, caption, hint)
        : h("div", { class: "field", key: id }, caption, control, hint);
    },
    read() {
      let value;
      try {
        value = input.read(current?.());
      } catch (error) {
        throw new Error(`${label} ${/** @type {Error} */ (error).message}.`);
      }
      const takesNull = [schema.type].flat().includes("null");
      if (value === undefined && required && takesNull) return null;
      if (value === undefined && required) throw new Error(`${label} is needed.`);
      if (!isEdit()) return value === schema.default && !required ? undefined : value;
      if (!typed) return undefined;
      return value ?? (takesNull ? null : { array: [], object: {} }[typeOf(schema)]);
    },
    isBlank() {
      try {
        return [undefined, schema.default].includes(input.read());
      } catch {
        return false;
      }
    },
    restart() {
      if (input.restart) input.restart(start());
      else if (!typed) input = makeInput();
    },
  };
}

/**
 * A field for each property of an object. An amount and the dice that can stand for it share one.
 * @param {Json} schema
 * @param {FormContext} context
 * @param {Setup} setup Its values are those of the whole object.
 * @param {(name: string, schema: Json) => boolean} [shows]
 * @returns {[string, Field][]}
 */
export function makeFields(schema, context, { initial, suggested, current }, shows = () => true) {
  const { properties, required = [] } = schema;
  const shown = Object.keys(properties).filter((name) => shows(name, properties[name]));
  const dice = shown.find((name) => properties[name]["x-dice"]);
  const amount = dice && shown.find((name) => properties[name]["x-unless"]?.includes(dice));
  return shown.flatMap((name) => {
    const part = properties[name];
    const setup = {
      required: required.includes(name) && !part["x-unless"],
      initial: initial?.[name],
      suggested: () => suggested?.()?.[name],
      current: () => current?.()?.[name],
      unfolded: name === "options",
    };
    if (amount && name === dice) return [];
    if (!dice || name !== amount) return [[name, makeField(name, part, context, setup)]];
    const either = { type: "string", "x-amount": true, description: "A number, or dice." };
    const field = makeField(name, either, context, {
      ...setup,
      required: required.includes(name) && part["x-unless"].length === 1,
      initial: initial?.[name] ?? initial?.[dice],
    });
    return [[name, { ...field, argFor: (value) => (typeof value === "string" ? dice : name) }]];
  });
}

/**
 * @param {[string, Field][]} fields
 * @returns {Json}
 */
export function readAll(fields) {
  const values = fields.map(([name, field]) => {
    const value = field.read();
    return [field.argFor?.(value) ?? name, value];
  });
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
function objectField(name, schema, context, setup) {
  const fields = makeFields(schema, context, setup);
  const key = ++lastId;
  const isExtra = !setup.unfolded && name !== "sheet" && !setup.required;
  const isBlank = () => fields.every(([, field]) => field.isBlank());
  /** @type {(entry: [string, Field], index: number) => boolean} */
  const isFirst = ([part], index) =>
    (context.drawing?.mainFields?.includes(part) ?? index < FIELDS_BEFORE_MORE) ||
    schema.required?.includes(part) ||
    typeof setup.suggested?.()?.[part] === "boolean";
  /** @param {[string, Field][]} some */
  const views = (some) => some.map(([, field]) => field.view());
  return {
    view() {
      if (setup.unfolded) return h("div", { class: "stack", key }, views(fields));
      if (name !== "sheet") {
        const open = !isExtra || setup.initial !== undefined;
        const all = h("div", { class: "pairs" }, views(fields));
        return h("details", { key, open }, h("summary", {}, setup.label), all);
      }
      const rest = views(fields.filter((entry, index) => !isFirst(entry, index)));
      const more = h("summary", {}, "More of the sheet");
      return h(
        "div",
        { class: "stack", key },
        h("div", { class: "pairs" }, views(fields.filter(isFirst))),
        rest.length > 0 && h("details", {}, more, h("div", { class: "pairs" }, rest)),
      );
    },
    read() {
      if (isExtra && isBlank()) return undefined;
      const value = readAll(fields);
      return Object.keys(value).length || setup.required ? value : undefined;
    },
    isBlank,
    restart() {
      for (const [, field] of fields) field.restart();
    },
  };
}

/** @type {(schema: Json, context: FormContext, setup: Setup) => Field} A row for each object. */
function listField(schema, context, { initial, current, required, label = "" }) {
  const key = ++lastId;
  let typed = initial !== undefined;
  /** @type {FormContext} */
  const watched = Object.create(context);
  watched.changed = (name) => {
    typed = true;
    context.changed(name);
  };
  /** @param {Json} [item] */
  const makeRow = (item) => ({
    key: ++lastId,
    fields: makeFields(withoutHints(schema.items), watched, { initial: item }),
  });
  /** @type {() => ReturnType<typeof makeRow>[]} */
  const load = () => (initial ?? current?.() ?? []).map(makeRow);
  let rows = load();
  if (required && !rows.length) rows.push(makeRow());
  const filled = () => rows.filter(({ fields }) => fields.some(([, field]) => !field.isBlank()));
  /** @type {(text: string, name: string, change: () => void) => Child} */
  const button = (text, name, change) => {
    const onclick = () => {
      change();
      watched.changed("");
    };
    return h("button", { type: "button", class: "quiet", "aria-label": name, onclick }, text);
  };
  const about = plainDescription(schema.description ?? "");
  return {
    view: () =>
      h(
        "fieldset",
        { key },
        h("legend", {}, label),
        about && h("p", { class: "hint" }, about),
        rows.map((row, index) =>
          h(
            "div",
            { class: "item", key: row.key, role: "group", "aria-label": `${label} ${index + 1}` },
            row.fields.map(([, field]) => field.view()),
            button("×", `Remove row ${index + 1} of ${label}`, () => rows.splice(index, 1)),
          ),
        ),
        button("Add a row", `Add a row to ${label}`, () => rows.push(makeRow())),
      ),
    read() {
      const items = filled().map(({ fields }) => readAll(fields));
      if (!items.length && required) throw new Error(`${label} needs a row.`);
      if (current?.() !== undefined) return typed ? items : undefined;
      return items.length ? items : undefined;
    },
    isBlank: () => !filled().length,
    restart() {
      if (!typed) rows = load();
    },
  };
}

/** @type {(schema: Json) => Json} Hints that are repeated in every row would drown the rows. */
function withoutHints(schema) {
  const parts = Object.entries(schema.properties).map(([name, part]) => [
    name,
    { ...part, description: "" },
  ]);
  return { ...schema, properties: Object.fromEntries(parts) };
}
