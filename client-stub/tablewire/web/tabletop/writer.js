/**
 * One writer. Of all the GMs' tabs, only the one that holds the room's lease changes the tabletop,
 * or acts for it.
 *
 * @import { Ack, Json, Table } from "../client.js"
 */

const RETRY_MS = { first: 250, longest: 10_000 };

/**
 * Wrap a job that runs only in the writer's tab, and works from the current state. Calls made
 * while it runs cause one more run, so a missed hook or a change of writer loses nothing.
 * @param {() => boolean} isWriter
 * @param {() => Promise<unknown>} job It is tried again if it fails.
 * @returns {() => Promise<void>}
 */
export function coalescingJob(isWriter, job) {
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

/**
 * Send what a job has worked out. It is never resent, as the next writer works it out again.
 * @type {(table: Table, action: string, args?: Json) => Promise<Ack>}
 */
export async function actAsWriter(table, action, args) {
  if (!table.holdsLease) throw new Error("This tab is no longer the writer.");
  return table.act(action, args, { resend: false });
}
