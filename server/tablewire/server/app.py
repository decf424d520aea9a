"""The server as a whole: starting it, routing its sockets, and stopping it cleanly."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from functools import partial

from websockets.http11 import Request

from tablewire.protocol import Restarting, Unavailable
from tablewire.server.endpoints.lobby import Lobby
from tablewire.server.endpoints.play import RoomEndpoint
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
from tablewire.server.transport.listener import Listener
from tablewire.server.transport.peer import Peer
from tablewire.server.transport.rate import RateLimit
from tablewire.server.transport.socket import Socket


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
        self._play = RoomEndpoint(
            self.rooms, self._rosters, self._odds, self._replays, self._rate, settings
        )
        self._peers: set[Peer] = set()
        self._stopped = False

    def handle(self, socket: Socket, request: Request) -> Awaitable[None]:
        path = routes.path_of(request)
        peer = Peer(socket, self._settings.hello_seconds)
        try:
            socket.identify_client(request.headers.get_all("X-Forwarded-For"))
        except Unavailable as why:
            peer.dismiss(why)
        if self._stopped:
            peer.dismiss(Restarting(RESTARTING))
        if path == "/lobby":
            endpoint = self._lobby.serve(peer, self._rate)
        else:
            endpoint = self._play.serve(peer, path.removeprefix("/rooms/"))
        return self._serve(peer, endpoint)

    async def _serve(self, peer: Peer, endpoint: Awaitable[None]) -> None:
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
    respond = partial(routes.respond, health=server.health, settings=settings)
    listener = Listener(server.limiter, server.backlog, respond, server.handle)
    server.port = await listener.start(settings)
    chores = (server.sweep, server.rooms.sweep_store, listener.keep_alive)
    sweepers = [asyncio.create_task(sweep()) for sweep in chores]
    try:
        yield server
    finally:
        await asyncio.gather(listener.stop_accepting(), server.stop())
        for sweeper in sweepers:
            sweeper.cancel()
        server.health.stop()
        await listener.wait_closed()
