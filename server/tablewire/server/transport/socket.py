"""Bounds on what one socket sends and leaves unread, which the websocket library does not set."""

import asyncio
from typing import ClassVar

from websockets.asyncio.server import ServerConnection
from websockets.protocol import Event

from tablewire.protocol import RateLimited, limits
from tablewire.server.transport.limiter import ConnectionLimiter

CLOSE_SECONDS = 2.0
# One read can hold 40,000 tiny frames, so it is parsed in slices, between which a flood is cut off.
_SLICE_BYTES = 2048


class LimitedSocket(ServerConnection):
    limiter: ClassVar[ConnectionLimiter]

    unsent_allowance = 0
    is_backed_up = False
    _head_bytes = 0
    _flooding = False

    @classmethod
    def counted_by(cls, limiter: ConnectionLimiter) -> type["LimitedSocket"]:
        """Give a subclass whose sockets report to this limiter."""
        return type(cls.__name__, (cls,), {"limiter": limiter})

    def drop(self, why: str) -> None:
        self.limiter.remove(self)
        if not self.transport.is_closing():
            self.limiter.stats.closes[why] += 1
        self.transport.abort()

    def drop_if_behind(self) -> None:
        transport = self.transport
        if not transport.is_closing() and transport.get_write_buffer_size() > self.unsent_allowance:
            self.drop("not_reading")

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.unsent_allowance = limits.UNSENT_BYTES
        self.limiter.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self.limiter.remove(self)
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
        # The library answers each websocket ping, whether or not the client reads the answers.
        if self.is_backed_up:
            self.drop_if_behind()

    def process_event(self, event: Event) -> None:
        """Websocket pings and fragments are no requests, so frames have a limit of their own."""
        if self._flooding:
            return
        try:
            self.limiter.frames.spend(self.id)
        except RateLimited:
            # The drop waits, so that the requests already read get their answers, and then 4429.
            self._flooding = True
            self.loop.call_later(CLOSE_SECONDS, self.drop, "flooding")
        else:
            super().process_event(event)
