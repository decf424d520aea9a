/**
 * Says hello to a link's room while the page's script is on its way, and keeps what it hears for
 * `connect.js`. That takes three round trips off a first load. It must import nothing.
 */

const link = new URLSearchParams(location.hash.slice(1));
const [room, token] = [link.get("room"), link.get("token")];

if (room && token && !("headStart" in globalThis)) {
  const { href } = new URL(`rooms/${encodeURIComponent(room)}`, location.href);
  const socket = new WebSocket(`ws${href.slice(4)}`);
  /** @type {Event[]} */
  const heard = [];
  socket.onopen = () => socket.send(JSON.stringify({ type: "hello", protocol: 1, token }));
  socket.onmessage = (event) => heard.push(event);
  socket.onclose = (event) => heard.push(event);
  Object.assign(globalThis, { headStart: { token, socket, heard } });
}
