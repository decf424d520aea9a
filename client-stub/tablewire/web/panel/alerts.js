/** Calling a person who is not looking: their turn has come, or a choice waits. */

import { recall, remember } from "./memory.js";

/** @import { Json, Table } from "../client.js" */

const CHIME = [
  { hertz: 660, at: 0 },
  { hertz: 880, at: 0.14 },
];
const BUZZ_MS = [120, 80, 120];

/** @type {AudioContext | undefined} */
let audio;

/** @type {(table: Table) => string | null} This seat's character whose turn it is. */
function ownTurn({ state, seat }) {
  const current = /** @type {Json} */ (state).turns?.current;
  return seat.id && state.characters[current]?.owner === seat.id ? current : null;
}

/** @param {Table} table What waits for this seat, to go before a page's title. */
export function titlePrefix(table) {
  const { length } = table.prompts;
  return `${length ? `(${length}) ` : ""}${ownTurn(table) ? "Your turn · " : ""}`;
}

/** @param {"sound" | "vibration"} kind */
export const isOn = (kind) => recall(kind) === true;

/** @param {"sound" | "vibration"} kind It is tried at once, so that the person knows it works. */
export function toggleAlert(kind) {
  remember(kind, !isOn(kind));
  if (isOn(kind)) ({ sound: chime, vibration: buzz })[kind]();
}

/**
 * @param {Table} table
 * @returns {() => void} Stops watching.
 */
export function watchForCalls(table) {
  const calls = () => {
    const turn = ownTurn(table) ? [`${table.state.clock.round} ${ownTurn(table)}`] : [];
    return new Set([...turn, ...table.prompts.map(({ prompt }) => prompt.id)]);
  };
  let known = calls();
  const stop = table.on("change", () => {
    const now = calls();
    const isNew = [...now].some((call) => !known.has(call));
    known = now;
    if (isNew && isOn("sound")) chime();
    if (isNew && isOn("vibration")) buzz();
  });
  // A phone lets a page make sounds only after starting them within a touch.
  const allow = () => isOn("sound") && startAudio();
  addEventListener("click", allow);
  return () => {
    stop();
    removeEventListener("click", allow);
  };
}

function startAudio() {
  audio ??= new AudioContext();
  audio.resume();
  return audio;
}

function chime() {
  const context = startAudio();
  for (const { hertz, at } of CHIME) {
    const start = context.currentTime + at;
    const tone = new OscillatorNode(context, { frequency: hertz });
    const volume = new GainNode(context, { gain: 0 });
    tone.connect(volume).connect(context.destination);
    volume.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.001, start + 0.4);
    tone.start(start);
    tone.stop(start + 0.4);
  }
}

function buzz() {
  navigator.vibrate?.(BUZZ_MS);
}
