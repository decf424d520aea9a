/** Small things that this browser remembers, such as what each character last put in a form. */

const KEY = "tablewire.panel";
const MOST_ENTRIES = 300;

/** @type {Map<string, any>} Oldest first. It is all there is where a browser allows no storage. */
let entries = new Map();

function load() {
  try {
    entries = new Map(JSON.parse(localStorage.getItem(KEY) ?? "[]"));
  } catch {
    // What is in memory will do.
  }
}

load();

/** @param {string} key */
export const recall = (key) => entries.get(key);

/** @type {(key: string, value: unknown) => void} */
export function remember(key, value) {
  load();
  entries.delete(key);
  entries = new Map([...entries.set(key, value)].slice(-MOST_ENTRIES));
  try {
    localStorage.setItem(KEY, JSON.stringify([...entries]));
  } catch {
    // What is in memory will do.
  }
}
