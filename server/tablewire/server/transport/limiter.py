"""How many sockets a server holds."""

from typing import Protocol

from tablewire.protocol import Unavailable, limits
from tablewire.server.monitoring.stats import Stats
from tablewire.server.settings import Settings
from tablewire.server.transport.addresses import AddressLimit
from tablewire.server.transport.rate import RateLimit


class Droppable(Protocol):
    def drop(self, why: str) -> None: ...


class ConnectionLimiter:
    """Every open socket. One is unidentified until it has shown a token or the host key."""

    def __init__(self, settings: Settings, stats: Stats):
        self.stats = stats
        # Oldest first.
        self.unidentified: dict[Droppable, None] = {}
        self.admitted: set[Droppable] = set()
        self.frames = RateLimit(settings.rate_limit, times=limits.FRAMES_A_REQUEST)
        self.proxies = settings.trusted_proxies
        most = settings.max_address_connections
        self.websockets_by_address = AddressLimit(most, self.proxies)
        # The spare ones load the page, and hear why a websocket is refused.
        sockets = most + limits.SPARE_SOCKETS_AN_ADDRESS if most else 0
        self.sockets_by_address = AddressLimit(sockets, self.proxies)
        self._capacity = settings.max_connections

    def add(self, socket: Droppable) -> None:
        # Dropping the newest instead would let silent sockets keep every player out.
        if len(self.unidentified) >= limits.UNIDENTIFIED_SOCKETS:
            next(iter(self.unidentified)).drop("crowded_out")
        self.unidentified[socket] = None

    def admit(self, socket: Droppable, *, even_if_full: bool) -> None:
        if socket in self.unidentified:
            if len(self.admitted) >= self._capacity and not even_if_full:
                raise Unavailable("The server is full; try again later.")
            del self.unidentified[socket]
            self.admitted.add(socket)

    def remove(self, socket: Droppable) -> None:
        self.unidentified.pop(socket, None)
        self.admitted.discard(socket)
        self.websockets_by_address.remove(socket)
        self.sockets_by_address.remove(socket)
