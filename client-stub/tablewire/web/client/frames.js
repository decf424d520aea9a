/** Writing frames, and reading them. */

import { TablewireError } from "./errors.js";

/** @import { Ack, Json } from "../client.js" */

const FRAME_BYTES = 65536;
const ID = /^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$/;

/**
 * The server cannot answer a bad id or an oversized frame, so it would be resent for ever.
 * @param {Json} message
 */
export function frameOf(message) {
  const frame = JSON.stringify(message, refuseBadValues);
  if (typeof message.id !== "string" || !ID.test(message.id)) {
    throw new TablewireError({ code: "bad_message", message: `id must match ${ID}` });
  }
  if (new TextEncoder().encode(frame).length > FRAME_BYTES) {
    throw new TablewireError({ code: "limit", message: "The request is over 64 KiB." });
  }
  return frame;
}

/** @type {(frame: Json) => Ack} */
export const ackOf = ({ seq, result, duplicate = false }) => ({ seq, result, duplicate });

/**
 * Give a copy of `value` with one patch step applied. The server replaces lists whole.
 * @param {any} value
 * @param {string[]} path
 * @param {Json} op
 */
export function withOpApplied(value, [step, ...deeper], op) {
  const key = step.replaceAll("~1", "/").replaceAll("~0", "~");
  const copy = Object.assign(Object.create(Object.getPrototypeOf(value)), value);
  if (deeper.length) copy[key] = withOpApplied(value[key], deeper, op);
  else if (op.op === "remove") delete copy[key];
  else copy[key] = op.value;
  return copy;
}

const LONE_SURROGATE = /\p{Surrogate}/gu;

/** @type {(key: string, value: unknown) => unknown} */
export const wellFormed = (_, value) =>
  typeof value === "string" ? value.replace(LONE_SURROGATE, "\uFFFD") : value;

/**
 * JSON would turn NaN into null, which means "left out". The server cannot read a lone surrogate.
 * @type {(key: string, value: unknown) => unknown}
 */
const refuseBadValues = (key, value) => {
  const broken = wellFormed(key, key) !== key || !Object.is(wellFormed(key, value), value);
  if (broken || (typeof value === "number" && !Number.isFinite(value))) {
    const message = `${wellFormed(key, key)} cannot be written as JSON.`;
    throw new TablewireError({ code: "bad_args", message, field: key });
  }
  return value;
};
