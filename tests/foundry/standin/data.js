/** Dotted paths and merging, as Foundry's updates use them. hub.py merges in the same way. */

const isRecord = (value) => value?.constructor === Object;

export const getProperty = (object, path) =>
  path.split(".").reduce((inner, key) => inner?.[key], object);

export function setProperty(object, path, value) {
  const keys = path.split(".");
  let inner = object;
  for (const key of keys.slice(0, -1)) inner = inner[key] ??= {};
  inner[keys.at(-1)] = value;
}

export function expanded(changes) {
  const result = {};
  for (const [path, value] of Object.entries(changes)) setProperty(result, path, value);
  return result;
}

export function flattenObject(object, prefix = "") {
  const parts = Object.entries(object).map(([key, value]) =>
    isRecord(value) ? flattenObject(value, `${prefix}${key}.`) : { [prefix + key]: value },
  );
  return Object.assign({}, ...parts);
}

/** Records merge and lists do not. A key that begins with == is replaced whole, and -= deletes. */
export function merged(old, changes) {
  const result = { ...old };
  for (const [key, value] of Object.entries(changes)) {
    if (key.startsWith("==")) result[key.slice(2)] = value;
    else if (key.startsWith("-=")) delete result[key.slice(2)];
    else result[key] = isRecord(value) && isRecord(old[key]) ? merged(old[key], value) : value;
  }
  return result;
}

/** Only what differs is sent, so an update does not put back the rest of a form. */
export function difference(old, changes) {
  const result = {};
  for (const [key, value] of Object.entries(changes)) {
    if (isRecord(value) && !key.startsWith("==")) {
      const inner = difference(old?.[key], value);
      if (Object.keys(inner).length) result[key] = inner;
    } else if (key.startsWith("-=")) {
      if (old && key.slice(2) in old) result[key] = null;
    } else if (JSON.stringify(value) !== JSON.stringify(old?.[key])) result[key] = value;
  }
  return result;
}

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
