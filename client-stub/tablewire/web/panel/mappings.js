/**
 * The controls for a value that has entries by name, such as skills, or by character.
 * @import { Input, InputMaker } from "./inputs.js"
 */

import { h } from "./dom.js";
import { choicesOf, inputFor } from "./inputs.js";

/** @type {InputMaker} A box for each of the action's targets, or else rows that name a character. */
export function byCharacterInput(schema, start, changed, context) {
  const values = schema.additionalProperties;
  const rows = mappingInput(schema, start, changed, context);
  /** @type {Map<string, Input>} */
  const inputs = new Map();
  /** @returns {[string, string, Input][]} */
  const each = () =>
    choicesOf({ ...schema.propertyNames, "x-only": context.peek?.("targets") ?? [] }, context).map(
      ([id, name]) => {
        const input = inputs.get(id) ?? inputFor(values)(values, start?.[id], changed, context);
        inputs.set(id, input);
        return [id, name, input];
      },
    );
  /** @param {[string, string, Input]} target */
  const box = ([id, name, input]) =>
    h("label", { class: "field", key: id }, h("span", {}, name), input.control({}));
  return {
    shape: "group",
    control: (props) =>
      each().length ? h("div", { class: "boxes-by-name" }, each().map(box)) : rows.control(props),
    read(current) {
      if (!each().length) return rows.read(current);
      const typed = each().map(([id, , input]) => [id, input.read()]);
      const given = typed.filter(([, value]) => value !== undefined);
      return given.length ? Object.fromEntries(given) : undefined;
    },
  };
}

/** @type {InputMaker} */
export function mappingInput(schema, start, changed, context) {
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
    shape: "group",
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
