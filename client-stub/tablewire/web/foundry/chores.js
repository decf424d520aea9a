import { isWriter } from "./connection.js";

const RETRY_MS = { first: 250, last: 10_000 };

/**
 * Make a job for the writer that brings something up to date from how things stand. Asking while
 * it runs makes it run once more, so a missed hook or a change of writer loses nothing.
 * @param {() => Promise<unknown>} job It is tried again if it fails.
 * @returns {() => Promise<void>}
 */
export function chore(job) {
  let [running, due] = [false, false];
  return async () => {
    due = true;
    if (running) return;
    running = true;
    let pause = RETRY_MS.first;
    while (due && isWriter()) {
      due = false;
      try {
        await job();
      } catch (error) {
        console.warn("Tablewire:", error);
        await new Promise((resolve) => setTimeout(resolve, pause));
        pause = Math.min(pause * 2, RETRY_MS.last);
        due = true;
      }
    }
    running = false;
  };
}
