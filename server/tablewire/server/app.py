"""The server as a whole: starting it, routing its sockets, and stopping it cleanly."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.server import ServerConnection, serve

from tablewire.protocol import Restarting, limits
from tablewire.server import http
from tablewire.server.connection import attend, play
from tablewire.server.doorway import CLOSE_SECONDS, Doorway, Socket
from tablewire.server.health import Health
from tablewire.server.lobby import Lobby
from tablewire.server.peer import Peer
from tablewire.server.rate import RateLimit
from tablewire.server.rooms import RESTARTING, Rooms
from tablewire.server.settings import Settings
from tablewire.server.stats import Stats
from tablewire.server.store import Store

# Websocket pings, which find a dead lease holder, and which a throttled browser tab still answers.
KEEPALIVE_SECONDS = 10.0
# With this many waiting their turn, a connection is not read from.
QUEUED_FRAMES = 4

# The library logs whole frames at debug level, tokens and all, and each stray request as an error.
_socket_logger = logging.getLogger("tablewire.sockets")
_socket_logger.setLevel(logging.WARNING)
_socket_logger.addFilter(lambda record: record.msg != "opening handshake failed")


class Server:
    """A running server; `running` makes one."""

    port: int

    def __init__(self, store: Store, settings: Settings):
        self.stats = Stats()
        self.doorway = Doorway(settings, self.stats)
        self.health = Health(store)
        self.rooms = Rooms(store, settings, self.stats)
        self._settings = settings
        self._lobby = Lobby(store, self.rooms, settings)
        self._rate = RateLimit(settings.rate_limit)
        self._peers: set[Peer] = set()
        self._stopped = False

    async def handle(self, socket: ServerConnection) -> None:
        assert isinstance(socket, Socket)
        assert socket.request
        assert socket.response
        path = http.path_of(socket.request)
        # Kept, they would be a sixth of the connection's memory.
        socket.request.headers.clear()
        socket.response.headers.clear()
        peer = Peer(socket, self._settings.hello_seconds)
        if self._stopped:
            peer.dismiss(Restarting(RESTARTING))
        if path == "/lobby":
            conversation = self._lobby.talk(peer, self._rate)
        else:
            conversation = play(peer, path.removeprefix("/rooms/"), self.rooms, self._rate)
        self._peers.add(peer)
        try:
            await attend(peer, conversation)
        finally:
            self._peers.remove(peer)

    async def sweep(self) -> None:
        while True:
            await asyncio.sleep(self._settings.sweep_seconds)
            self._rate.forget_the_full()
            self.doorway.frames.forget_the_full()
            await self.rooms.check_all()

    async def stop(self) -> None:
        await asyncio.gather(self._lobby.stop(), self.rooms.stop())
        self._stopped = True
        for peer in self._peers:
            peer.dismiss(Restarting(RESTARTING))


@asynccontextmanager
async def running(store: Store, settings: Settings) -> AsyncIterator[Server]:
    """Serve until the block ends; then finish the commits in hand, and close with 1012."""
    server = Server(store, settings)
    listener = await serve(
        server.handle,
        settings.host,
        settings.port,
        process_request=lambda _, request: http.respond(request, server.health, settings),
        create_connection=server.doorway.sockets(),
        ssl=settings.tls,
        open_timeout=settings.hello_seconds,
        # Compression halves throughput and more than triples a connection's memory.
        compression=None,
        max_size=limits.FRAME_BYTES,
        max_queue=QUEUED_FRAMES,
        ping_interval=KEEPALIVE_SECONDS,
        ping_timeout=KEEPALIVE_SECONDS,
        close_timeout=CLOSE_SECONDS,
        server_header=None,
        logger=_socket_logger,
        backlog=limits.CONNECTIONS,
    )
    server.port = listener.sockets[0].getsockname()[1]
    sweeper = asyncio.create_task(server.sweep())
    try:
        yield server
    finally:
        # asyncio leaks a socket that it has accepted and not yet set up. Timers run after accepts.
        asyncio.get_running_loop().call_later(0, lambda: listener.close(close_connections=False))
        await server.stop()
        sweeper.cancel()
        server.health.stop()
        # A socket that never sent its HTTP request would otherwise hold up the exit.
        with suppress(TimeoutError):
            await asyncio.wait_for(listener.wait_closed(), CLOSE_SECONDS + 1)
