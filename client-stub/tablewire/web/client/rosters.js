/** Importing a roster, which goes up in chunks. */

import { TablewireError } from "./errors.js";
import { randomKey } from "./links.js";

/** @import { Json } from "../client.js" */

/** @typedef {(fields: Json, id?: string) => Promise<Json>} Ask */

const ROSTER = { mostBytes: 5 * 1024 * 1024, chunkBytes: 48000, tries: 3 };
/** @type {WeakMap<Blob, string>} Each file's name on the server, so that it goes up only once. */
const uploads = new WeakMap();

/** @type {(ask: Ask, file: Blob, options: Json) => Promise<Json>} */
export async function sendRoster(ask, file, { id = randomKey(), ...options }) {
  if (file.size > ROSTER.mostBytes) {
    const message = "The file is over 5 MiB, the most for a roster.";
    throw new TablewireError({ code: "limit", message });
  }
  const upload = uploads.get(file) ?? randomKey();
  uploads.set(file, upload);
  for (let tries = 0; ; tries++) {
    try {
      const ack = await ask({ ...options, type: "import_roster", upload }, id);
      return { ...ack.result, seq: ack.seq };
    } catch (error) {
      const isMissing = error instanceof TablewireError && error.code === "stale";
      if (!isMissing || tries === ROSTER.tries) throw error;
    }
    await sendChunks(ask, upload, new Uint8Array(await file.arrayBuffer()));
  }
}

/**
 * A chunk is refused if the server has lost those before it, which the next import shows.
 * @type {(ask: Ask, upload: string, bytes: Uint8Array) => Promise<void>}
 */
async function sendChunks(ask, upload, bytes) {
  const chunks = [];
  for (let offset = 0; offset < (bytes.length || 1); offset += ROSTER.chunkBytes) {
    const part = bytes.subarray(offset, offset + ROSTER.chunkBytes);
    const data = btoa(Array.from(part, (byte) => String.fromCharCode(byte)).join(""));
    chunks.push(ask({ type: "upload", upload, size: bytes.length, offset, data }));
  }
  await Promise.allSettled(chunks);
}
