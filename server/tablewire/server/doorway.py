"""What sockets may cost, below the protocol: how many there are, and what they send and leave."""

import asyncio
from typing import ClassVar

from websockets.asyncio.server import ServerConnection
from websockets.protocol import Event

from tablewire.protocol import RateLimited, Unavailable, limits
from tablewire.server.rate import RateLimit
from tablewire.server.settings import Settings
from tablewire.server.stats import Stats

CLOSE_SECONDS = 2.0
# One read can hold 40,000 tiny frames, so it is parsed in slices, between which a flood is cut off.
_SLICE_BYTES = 2048


class Doorway:
    """Every open socket. One is a stranger until it has shown a token or the host key."""

    def __init__(self, settings: Settings, stats: Stats):
        self.stats = stats
        self.strangers: dict[Socket, None] = {}
        self.admitted: set[Socket] = set()
        self.frames = RateLimit(settings.rate_limit, times=limits.FRAMES_A_REQUEST)
        self._capacity = settings.max_connections

    def sockets(self) -> type["Socket"]:
        """Give a class of sockets that report here."""
        return type("Socket", (Socket,), {"doorway": self})

    def arrive(self, socket: "Socket") -> None:
        # The oldest goes and not the newest, or silent sockets could keep every player out.
        if len(self.strangers) >= limits.STRANGERS:
            next(iter(self.strangers)).drop("crowded_out")
        self.strangers[socket] = None

    def admit(self, socket: "Socket", *, always: bool) -> None:
        if socket in self.strangers:
            if len(self.admitted) >= self._capacity and not always:
                raise Unavailable("The server is full; try again later.")
            del self.strangers[socket]
            self.admitted.add(socket)

    def leave(self, socket: "Socket") -> None:
        self.strangers.pop(socket, None)
        self.admitted.discard(socket)


class Socket(ServerConnection):
    doorway: ClassVar[Doorway]

    may_lag_by = 0
    is_backed_up = False
    _head_bytes = 0
    _flooding = False

    def drop(self, why: str) -> None:
        self.doorway.leave(self)
        if not self.transport.is_closing():
            self.doorway.stats.closes[why] += 1
        self.transport.abort()

    def drop_if_behind(self) -> None:
        transport = self.transport
        if not transport.is_closing() and transport.get_write_buffer_size() > self.may_lag_by:
            self.drop("not_reading")

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.may_lag_by = limits.UNSENT_BYTES
        self.doorway.arrive(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self.doorway.leave(self)
        super().connection_lost(exc)

    def pause_writing(self) -> None:
        self.is_backed_up = True
        super().pause_writing()

    def resume_writing(self) -> None:
        self.is_backed_up = False
        super().resume_writing()

    def data_received(self, data: bytes) -> None:
        for start in range(0, len(data), _SLICE_BYTES):
            if self._flooding:
                self.transport.pause_reading()
                return
            piece = data[start : start + _SLICE_BYTES]
            if self.request is None:
                if self._head_bytes >= limits.HTTP_HEAD_BYTES:
                    self.drop("long_headers")
                    return
                self._head_bytes += len(piece)
            super().data_received(piece)
        # The library answers websocket pings by itself, read or not.
        if self.is_backed_up:
            self.drop_if_behind()

    def process_event(self, event: Event) -> None:
        """Websocket pings and fragments are no requests, so frames have a limit of their own."""
        if self._flooding:
            return
        try:
            self.doorway.frames.spend(self.id)
        except RateLimited:
            # Not at once: the requests already read get their answers, and the last one 4429.
            self._flooding = True
            self.loop.call_later(CLOSE_SECONDS, self.drop, "flooding")
        else:
            super().process_event(event)
