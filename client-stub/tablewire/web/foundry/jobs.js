import { isWriter } from "./connection.js";

const RETRY_MS = { first: 250, longest: 10_000 };

/**
 * Wrap a job that runs only in the writer's tab, and works from the current state. Calls made
 * while it runs cause one more run, so a missed hook or a change of writer loses nothing.
 * @param {() => Promise<unknown>} job It is tried again if it fails.
 * @returns {() => Promise<void>}
 */
export function coalescingJob(job) {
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
        pause = Math.min(pause * 2, RETRY_MS.longest);
        due = true;
      }
    }
    running = false;
  };
}
