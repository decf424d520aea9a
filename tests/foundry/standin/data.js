/** Dotted paths and merging, as Foundry's updates use them. hub.py merges in the same way. */

const isRecord = (value) => value?.constructor === Object;

export const getProperty = (object, path) =>
  path.split(".").reduce((inner, key) => inner?.[key], object);

export function expanded(changes) {
  const result = {};
  for (const [path, value] of Object.entries(changes)) {
    const keys = path.split(".");
    let inner = result;
    for (const key of keys.slice(0, -1)) inner = inner[key] ??= {};
    inner[keys.at(-1)] = value;
  }
  return result;
}

/** Records merge and lists do not. A key that begins with == is replaced whole. */
export function merged(old, changes) {
  const result = { ...old };
  for (const [key, value] of Object.entries(changes)) {
    if (key.startsWith("==")) result[key.slice(2)] = value;
    else result[key] = isRecord(value) && isRecord(old[key]) ? merged(old[key], value) : value;
  }
  return result;
}
