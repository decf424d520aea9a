/** Opens the room's socket while the page's script is on its way. It must import nothing. */

const room = new URLSearchParams(location.hash.slice(1)).get("room");

if (room && !("earlySocket" in globalThis)) {
  const { href } = new URL(`rooms/${encodeURIComponent(room)}`, location.href);
  Object.assign(globalThis, { earlySocket: new WebSocket(`ws${href.slice(4)}`) });
}
