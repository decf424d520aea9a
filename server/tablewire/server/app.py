"""The server as a whole: starting it, routing its sockets, and stopping it cleanly."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.server import ServerConnection, serve

from tablewire.protocol import Restarting, Unavailable, limits
from tablewire.server.endpoints.lobby import Lobby
from tablewire.server.endpoints.play import serve_room
from tablewire.server.farewells import RESTARTING
from tablewire.server.http import routes
from tablewire.server.http.health import Health
from tablewire.server.monitoring.stats import Load, Stats
from tablewire.server.replay.service import Replays
from tablewire.server.room.odds import OddsQueue
from tablewire.server.room.rooms import Rooms
from tablewire.server.rosters.service import Rosters
from tablewire.server.settings import Settings
from tablewire.server.store.contract import Store
from tablewire.server.transport.backlog import Backlog
from tablewire.server.transport.connection import serve_connection
from tablewire.server.transport.limiter import ConnectionLimiter
from tablewire.server.transport.peer import Peer
from tablewire.server.transport.rate import RateLimit
from tablewire.server.transport.socket import CLOSE_SECONDS, LimitedSocket

# The time between websocket pings. They find a dead lease holder, and a browser answers them
# even in a throttled tab.
KEEPALIVE_SECONDS = 10.0
# A connection is not read from while this many of its frames are waiting.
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
        self.limiter = ConnectionLimiter(settings, self.stats)
        self.backlog = Backlog(settings)
        self.health = Health(store)
        self.rooms = Rooms(store, settings, self.stats)
        self._settings = settings
        self._lobby = Lobby(store, self.rooms, settings)
        self._rosters = Rosters(settings.chance)
        self._odds = OddsQueue(settings)
        self._replays = Replays(store, settings)
        self._rate = RateLimit(settings.rate_limit)
        self._peers: set[Peer] = set()
        self._stopped = False

    async def handle(self, socket: ServerConnection) -> None:
        assert isinstance(socket, LimitedSocket)
        assert socket.request
        assert socket.response
        path = routes.path_of(socket.request)
        peer = Peer(socket, self._settings.hello_seconds)
        try:
            socket.identify_client(socket.request.headers.get_all("X-Forwarded-For"))
        except Unavailable as why:
            peer.dismiss(why)
        # The HTTP headers would be a sixth of the connection's memory, and are not read again.
        socket.request.headers.clear()
        socket.response.headers.clear()
        if self._stopped:
            peer.dismiss(Restarting(RESTARTING))
        if path == "/lobby":
            endpoint = self._lobby.serve(peer, self._rate)
        else:
            room_id = path.removeprefix("/rooms/")
            endpoint = serve_room(
                peer,
                room_id,
                self.rooms,
                self._rosters,
                self._odds,
                self._replays,
                self._rate,
                self._settings,
            )
        self._peers.add(peer)
        try:
            await serve_connection(peer, endpoint)
        finally:
            self._peers.remove(peer)

    def load(self) -> Load:
        limiter = self.limiter
        return Load(
            len(self.rooms.live),
            len(limiter.admitted),
            len(limiter.unidentified),
            self.backlog.total.size,
        )

    async def sweep(self) -> None:
        while True:
            await asyncio.sleep(self._settings.sweep_seconds)
            self._rate.prune()
            self._odds.allowance.prune()
            self._replays.budget.prune()
            self._rosters.uploads.prune()
            self.limiter.frames.prune()
            self._lobby.host_key.prune()
            self.backlog.drop_stalled()
            await self.rooms.close_all_lost()

    async def stop(self) -> None:
        self.health.stopping = True
        self._odds.stop()
        await asyncio.gather(self._lobby.stop(), self.rooms.stop())
        self._stopped = True
        for peer in self._peers:
            peer.dismiss(Restarting(RESTARTING))


@asynccontextmanager
async def running(store: Store, settings: Settings) -> AsyncIterator[Server]:
    """Serve until the block ends; then finish the pending commits, and close with 1012."""
    server = Server(store, settings)
    listener = await serve(
        server.handle,
        settings.host,
        settings.port,
        process_request=lambda _, request: routes.respond(request, server.health, settings),
        create_connection=LimitedSocket.counted_by(server.limiter, server.backlog),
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
    sweepers = [asyncio.create_task(sweep()) for sweep in (server.sweep, server.rooms.sweep_store)]
    try:
        yield server
    finally:
        # Closing now would make asyncio leak a socket that it has accepted but not yet set up.
        # A timer runs only after that set-up.
        asyncio.get_running_loop().call_later(0, lambda: listener.close(close_connections=False))
        await server.stop()
        for sweeper in sweepers:
            sweeper.cancel()
        server.health.stop()
        # A socket that never sent its HTTP request would otherwise hold up the exit.
        with suppress(TimeoutError):
            await asyncio.wait_for(listener.wait_closed(), CLOSE_SECONDS + 1)
