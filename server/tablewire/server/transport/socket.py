"""Bounds on what one socket sends and leaves unread, which the websocket library does not set."""

import asyncio
import socket
import time
from collections.abc import Hashable, Sequence
from contextlib import suppress
from typing import ClassVar

from websockets.asyncio.server import ServerConnection
from websockets.protocol import Event, State

from tablewire.protocol import RateLimited, Unavailable, limits
from tablewire.server.transport.addresses import Address, client_address, parse_address
from tablewire.server.transport.backlog import Backlog
from tablewire.server.transport.limiter import ConnectionLimiter

CLOSE_SECONDS = 2.0
# One read can hold 40,000 tiny frames, so it is parsed in slices, between which a flood is cut off.
_SLICE_BYTES = 2048
# A frame of this size can be copied to all of a full room in one turn of the event loop.
_DIRECT_BYTES = 16 * 1024
_KERNEL_UNSENT_BYTES = 128 * 1024


class LimitedSocket(ServerConnection):
    limiter: ClassVar[ConnectionLimiter]
    backlog: ClassVar[Backlog]

    # The client's, once `identify_client` has looked past any trusted proxy.
    address: Address
    # Those with whom it shares a budget for unsent frames. With None, it has its own.
    group: Hashable = None
    is_backed_up = False
    last_heard = 0.0
    _head_bytes = 0
    _flooding = False
    _has_queued = False

    @classmethod
    def counted_by(cls, limiter: ConnectionLimiter, backlog: Backlog) -> type["LimitedSocket"]:
        """Give a subclass whose sockets report to these."""
        return type(cls.__name__, (cls,), {"limiter": limiter, "backlog": backlog})

    def identify_client(self, forwarded: Sequence[str]) -> None:
        """Count this websocket against its client's address, or raise if that has too many."""
        self.address = client_address(self.address, forwarded, self.limiter.proxies)
        limit = self.limiter.websockets_by_address
        if not limit.admits(self, self.address):
            raise Unavailable(
                f"Too many connections come from this address: the limit is {limit.most}. "
                "Close one, or ask the host."
            )

    def send_frame(self, frame: bytes) -> None:
        """Write a small frame at once where nothing is ahead of it, and queue any other."""
        if len(frame) > _DIRECT_BYTES or self.is_backed_up or self in self.backlog.outboxes:
            self.queue_frame((frame,))
        elif self._is_open():
            self.protocol.send_text(frame)
            self.send_data()

    def queue_frame(self, pieces: Sequence[bytes]) -> None:
        if self._is_open():
            if not self._has_queued:
                self._has_queued = True
                self._limit_kernel_buffer()
            self.backlog.add(self, pieces, self.group or self.id)

    def write_fragment(self, fragment: memoryview, *, ends_frame: bool) -> None:
        if not self._is_open():
            self.backlog.remove(self)
            return
        if self.protocol.expect_continuation_frame:
            self.protocol.send_continuation(fragment, fin=ends_frame)
        else:
            self.protocol.send_text(fragment, fin=ends_frame)
        self.send_data()

    def drop(self, why: str) -> None:
        self.limiter.remove(self)
        self.backlog.remove(self)
        if not self.transport.is_closing():
            self.limiter.stats.closes[why] += 1
        self.transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        # A socket that was reset before it was accepted has no address.
        if not self.remote_address:
            self.transport.abort()
            return
        self.address = parse_address(self.remote_address[0])
        if self.limiter.sockets_by_address.admits(self, self.address):
            self.limiter.add(self)
        else:
            self.drop("address_full")

    def connection_lost(self, exc: Exception | None) -> None:
        self.limiter.remove(self)
        self.backlog.remove(self)
        super().connection_lost(exc)

    def pause_writing(self) -> None:
        self.is_backed_up = True
        self.backlog.paused(self)
        super().pause_writing()

    def resume_writing(self) -> None:
        self.is_backed_up = False
        self.backlog.resumed(self)
        # The client is reading, though a keepalive ping may be too far behind to reach it in time.
        for ping in list(self.pending_pings):
            self.acknowledge_pings(ping)
        super().resume_writing()

    def data_received(self, data: bytes) -> None:
        self.last_heard = time.monotonic()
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
        if self.is_backed_up and self.transport.get_write_buffer_size() > limits.UNSENT_BYTES:
            self.drop("not_reading")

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

    def _is_open(self) -> bool:
        return self.protocol.state is State.OPEN and not self.transport.is_closing()

    def _limit_kernel_buffer(self) -> None:
        """The kernel would take megabytes for each socket, and hide a slow reader's progress."""
        if option := getattr(socket, "TCP_NOTSENT_LOWAT", None):
            with suppress(OSError):
                raw = self.transport.get_extra_info("socket")
                raw.setsockopt(socket.IPPROTO_TCP, option, _KERNEL_UNSENT_BYTES)
