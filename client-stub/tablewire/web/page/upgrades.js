/** Keeps a copy of the page for opening offline, and moves on to the server's newest version. */

import { h, render } from "../panel/dom.js";
import { version } from "./build.js";
import { ignoringErrors, server } from "./storage.js";

const WORKER = "service-worker.js";
const CACHE = `tablewire ${server} build `;
const RELOADED = `tablewire ${server} reloaded`;
// A reload waits until the person has kept still for this long.
const STILL_MS = 3000;

/** @type {Set<HTMLInputElement>} */
const typedIn = new Set();
let touchedAt = Number.NEGATIVE_INFINITY;
let reloading = false;
/** @type {any} The one way to the worker that the Content-Security-Policy leaves. */
const workerAddress =
  /** @type {any} */ (globalThis).trustedTypes
    ?.createPolicy("worker", { createScriptURL: () => WORKER })
    .createScriptURL("") ?? WORKER;

for (const kind of ["pointerdown", "keydown", "input"]) {
  /** @param {Event} event */
  const note = (event) => {
    touchedAt = performance.now();
    if (kind !== "input") return;
    for (const field of typedIn) if (!field.isConnected) typedIn.delete(field);
    typedIn.add(/** @type {HTMLInputElement} */ (event.composedPath()[0]));
  };
  addEventListener(kind, note, { capture: true });
}

/**
 * Call this whenever the server may have been restarted. A failure waits for the next call.
 * @param {() => boolean} [wouldLoseWork]
 */
export async function checkForUpgrade(wouldLoseWork = () => false) {
  const response = await fetch("builds/latest").catch(() => null);
  // The host has gone back to a version that keeps no copy.
  if (response?.status === 404) return dropCopy();
  const latest = response?.ok && (await response.json().catch(() => null));
  if (!latest) return;
  const isNew = latest.version !== version;
  if (navigator.serviceWorker) await keepCopy(latest).catch(() => (isNew ? dropCopy() : undefined));
  if (isNew && !reloading) reloadWhenIdle(latest.version, wouldLoseWork);
}

/** @param {{version: string, files: string[]}} latest */
async function keepCopy(latest) {
  const name = CACHE + latest.version;
  const cache = await caches.open(name);
  // In a cluster that is being upgraded, the kept page may have come from another version.
  const page = await (await cache.match(".", { ignoreVary: true }))?.text();
  if (!page?.includes(latest.version)) await cache.addAll([".", ...latest.files]);
  for (const other of await caches.keys()) {
    if (other.startsWith(CACHE) && other !== name) await caches.delete(other);
  }
  await navigator.serviceWorker.register(workerAddress);
}

async function dropCopy() {
  await (await navigator.serviceWorker?.getRegistration("."))?.unregister();
}

/** @type {(latest: string, wouldLoseWork: () => boolean) => void} */
function reloadWhenIdle(latest, wouldLoseWork) {
  reloading = true;
  const button = h("button", { class: "primary", onclick: () => location.reload() }, "Reload");
  const toast = document.createElement("aside");
  Object.assign(toast, { className: "toast", ariaLabel: "New version" });
  render(toast, [h("p", { role: "status" }, "A new version is ready."), button]);
  document.body.append(toast);
  // If one reload has not brought the new version, more would only go round in circles.
  const step = `${version} ${latest}`;
  if (ignoringErrors(() => sessionStorage.getItem(RELOADED)) === step) return;
  const reloadIfIdle = () => {
    const isBusy = performance.now() - touchedAt < STILL_MS || hasTypedText() || wouldLoseWork();
    if (isBusy) return void setTimeout(reloadIfIdle, 500);
    ignoringErrors(() => sessionStorage.setItem(RELOADED, step));
    location.reload();
  };
  reloadIfIdle();
}

function hasTypedText() {
  const isText = "textarea, input:not([type=checkbox], [type=radio])";
  return [...typedIn].some((field) => field.isConnected && field.matches(isText) && field.value);
}
