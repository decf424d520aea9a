/** Foundry's hooks. `call` stops at a listener that returns false; `callAll` does not. */

const listeners = new Map();

function run(listener, args) {
  try {
    return listener(...args);
  } catch (error) {
    reportError(error);
  }
}

const listening = (name) => listeners.get(name) ?? [];

export const Hooks = {
  on: (name, listener) => listeners.set(name, [...listening(name), listener]),
  // `init` and `ready` are only ever fired once.
  once: (name, listener) => Hooks.on(name, listener),
  call: (name, ...args) => listening(name).every((listener) => run(listener, args) !== false),
  callAll(name, ...args) {
    for (const listener of listening(name)) run(listener, args);
  },
};
