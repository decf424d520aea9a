/** Opens the page from the copy that `page/upgrades.js` keeps, so that it needs no network. */

addEventListener("fetch", (/** @type {any} */ event) => {
  const { request } = event;
  if (request.mode !== "navigate" && !/\/builds\/[0-9a-f]+\//.test(request.url)) return;
  const kept = caches.match(request, { ignoreSearch: true, ignoreVary: true }).catch(() => null);
  event.respondWith(kept.then((response) => response ?? fetch(request)));
});
