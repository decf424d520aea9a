import { isWriter } from "./connection.js";

/**
 * Make a job for the writer that brings something up to date from how things stand. Asking while
 * it runs makes it run once more, so a missed hook or a change of writer loses nothing.
 * @param {() => Promise<unknown>} job
 * @returns {() => Promise<void>}
 */
export function chore(job) {
  let [running, due] = [false, false];
  return async () => {
    due = true;
    if (running) return;
    running = true;
    while (due && isWriter()) {
      due = false;
      await job().catch((error) => console.warn("Tablewire:", error));
    }
    running = false;
  };
}
