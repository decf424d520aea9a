"""One TCP connection, joining asyncio to the Sans-I/O layer of the websockets library.

The library parses and frames. Opening, closing and every bound on a socket are kept here.
"""

import asyncio
import logging
import socket
import time
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from struct import pack
from typing import cast

from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol

from tablewire.protocol import Unavailable, limits
from tablewire.server.transport.addresses import Address, client_address, parse_address
from tablewire.server.transport.backlog import Backlog
from tablewire.server.transport.inbox import Inbox
from tablewire.server.transport.limiter import ConnectionLimiter

CLOSE_SECONDS = 2.0
# One read can hold 40,000 tiny frames, so it is parsed in slices, between which a flood is cut off.
_SLICE_BYTES = 2048
# A frame of this size can be copied to all of a full room in one turn of the event loop.
_DIRECT_BYTES = 16 * 1024
_BUFFER_BYTES = 32 * 1024
_KERNEL_UNSENT_BYTES = 128 * 1024
_WHOLE_TEXT = 0x81
_LENGTH_IN_TWO_BYTES = 126
_DATA = (Opcode.TEXT, Opcode.BINARY, Opcode.CONT)

# The library logs whole frames at debug level, tokens and all.
_library_logger = logging.getLogger("tablewire.sockets")
_library_logger.setLevel(logging.WARNING)


class Outgoing:
    """A message that is framed once, as RFC 6455 has it, for any number of sockets.

    A server's frames have no mask, and ours no compression, so they are the same on each.
    """

    __slots__ = ("framed", "text")

    def __init__(self, text: bytes):
        self.text = text
        self.framed: bytes | None = None
        if len(text) < _LENGTH_IN_TWO_BYTES:
            self.framed = pack("!BB", _WHOLE_TEXT, len(text)) + text
        elif len(text) <= _DIRECT_BYTES:
            self.framed = pack("!BBH", _WHOLE_TEXT, _LENGTH_IN_TWO_BYTES, len(text)) + text


class Socket(asyncio.Protocol):
    transport: asyncio.Transport
    inbox: Inbox
    # The client's, once `identify_client` has looked past any trusted proxy.
    address: Address

    def __init__(
        self,
        limiter: ConnectionLimiter,
        backlog: Backlog,
        open_seconds: float,
        on_request: Callable[["Socket", Request], object],
    ):
        self.limiter = limiter
        self.backlog = backlog
        # Those with whom it shares a budget for unsent frames. With None, it has its own.
        self.group: Hashable = None
        self.is_open = False
        self.is_backed_up = False
        self.last_heard = 0.0
        self.pinged_at: float | None = None
        loop = asyncio.get_running_loop()
        self.closed: asyncio.Future[None] = loop.create_future()
        # It stands for this socket in tables that may outlive it.
        self._key = object()
        self._on_request = on_request
        # Compression would halve throughput, and more than triple a connection's memory.
        self._protocol = ServerProtocol(max_size=limits.FRAME_BYTES, logger=_library_logger)
        self._open_seconds = open_seconds
        self._deadline: asyncio.TimerHandle | None = None
        # None once the HTTP request has come.
        self._head_bytes: int | None = 0
        self._held: list[bytes] | None = None
        self._flooding = False
        self._has_queued = False
        self._in_a_frame = False

    # Opening and closing

    def answer(self, request: Request, response: Response | None) -> None:
        """Send an HTTP response or, given none, try to open a websocket."""
        protocol = self._protocol
        if protocol.state is State.CONNECTING and not protocol.close_expected():
            response = response or protocol.accept(request)
            protocol.send_response(response)
            self._cancel_deadline()
            if protocol.state is State.CONNECTING:
                reading_seconds = len(response.body) / limits.SLOWEST_DOWNLOAD_BYTES_A_SECOND
                self._abort_in(self._open_seconds + reading_seconds)
            self._flush()

    def identify_client(self, forwarded: Sequence[str]) -> None:
        """Count this websocket against its client's address, or raise if that has too many."""
        self.address = client_address(self.address, forwarded, self.limiter.proxies)
        limit = self.limiter.websockets_by_address
        if not limit.admits(self, self.address):
            raise Unavailable(
                f"Too many connections come from this address: the limit is {limit.most}. "
                "Close one, or ask the host."
            )

    def close(self, code: int, reason: str = "") -> None:
        """Begin the closing handshake. `closed` is done within `CLOSE_SECONDS`."""
        self.inbox.end()
        if self.is_open:
            self.release_frames()
            self._protocol.send_close(code, reason)
            self._flush()

    def fail(self, code: int, reason: str) -> None:
        """Close without waiting for the client's answer."""
        if self.is_open:
            self._protocol.fail(code, reason)
            self._flush()
        self.inbox.end()

    def drop(self, why: str) -> None:
        self.limiter.remove(self)
        self.backlog.remove(self)
        if not self.transport.is_closing():
            self.limiter.stats.closes[why] += 1
        self.abort()

    def abort(self) -> None:
        self.is_open = False
        self.transport.abort()

    # Sending

    def send(self, message: Outgoing) -> None:
        """Write a small message at once where nothing is ahead of it, and queue any other."""
        if message.framed is None or self.is_backed_up or self in self.backlog.outboxes:
            self.queue_frame((message.text,))
        elif self._held is not None:
            self._held.append(message.framed)
        elif self.is_open and not self.transport.is_closing():
            self.transport.write(message.framed)

    def hold_frames(self) -> None:
        """Keep small messages until `release_frames`, so that they share one write."""
        self._held = []

    def release_frames(self) -> None:
        held, self._held = self._held, None
        if held and self.is_open and not self.transport.is_closing():
            self.transport.write(b"".join(held))

    def queue_frame(self, pieces: Sequence[bytes]) -> None:
        self.release_frames()
        if self.is_open and not self.transport.is_closing():
            if not self._has_queued:
                self._has_queued = True
                self._limit_kernel_buffer()
            self.backlog.add(self, pieces, self.group or self._key)

    def write_fragment(self, fragment: memoryview, *, ends_frame: bool) -> None:
        if not self.is_open or self.transport.is_closing():
            self.backlog.remove(self)
            return
        send = self._protocol.send_continuation if self._in_a_frame else self._protocol.send_text
        send(fragment, fin=ends_frame)
        self._in_a_frame = not ends_frame
        self._flush()

    def ping(self) -> None:
        self.pinged_at = time.monotonic()
        self._protocol.send_ping(b"")
        self._flush()

    # asyncio calls these

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.set_write_buffer_limits(_BUFFER_BYTES)
        self.inbox = Inbox(self.transport)
        self._abort_in(self._open_seconds)
        # A socket that was reset before it was accepted has no address.
        if not (remote := transport.get_extra_info("peername")):
            self.abort()
            return
        self.address = parse_address(remote[0])
        if self.limiter.sockets_by_address.admits(self, self.address):
            self.limiter.add(self)
        else:
            self.drop("address_full")

    def data_received(self, data: bytes) -> None:
        self.last_heard, self.pinged_at = time.monotonic(), None
        for start in range(0, len(data), _SLICE_BYTES):
            if self._flooding:
                self.transport.pause_reading()
                return
            piece = data[start : start + _SLICE_BYTES]
            if self._head_bytes is not None:
                if self._head_bytes >= limits.HTTP_HEAD_BYTES:
                    self.drop("long_headers")
                    return
                self._head_bytes += len(piece)
            self._protocol.receive_data(piece)
            self._take_events()
        # The library answers each websocket ping, whether or not the client reads the answers.
        if self.is_backed_up and self.transport.get_write_buffer_size() > limits.UNSENT_BYTES:
            self.drop("not_reading")

    def eof_received(self) -> None:
        self._protocol.receive_eof()
        self._take_events()

    def connection_lost(self, exc: Exception | None) -> None:
        self.is_open = False
        self._protocol.receive_eof()
        self._cancel_deadline()
        self.limiter.remove(self)
        self.backlog.remove(self)
        self.inbox.end()
        if not self.closed.cancelled():
            self.closed.set_result(None)

    def pause_writing(self) -> None:
        self.is_backed_up = True
        # Any other socket has a deadline of its own.
        if self.is_open:
            self.backlog.paused(self)

    def resume_writing(self) -> None:
        self.is_backed_up = False
        # The client is reading, though a keepalive ping may be too far behind to reach it in time.
        self.pinged_at = None
        self.backlog.resumed(self)

    def _take_events(self) -> None:
        events = self._protocol.events_received()
        self._flush()
        for event in events:
            if isinstance(event, Frame):
                self._take_frame(event)
            else:
                self._head_bytes = None
                self._on_request(self, cast(Request, event))

    def _take_frame(self, frame: Frame) -> None:
        """Websocket pings and fragments are no requests, so frames have a limit of their own."""
        if self._flooding:
            return
        if not self.limiter.frames.take(self._key):
            self._flooding = True
            asyncio.get_running_loop().call_later(CLOSE_SECONDS, self._drop_for_flooding)
        elif frame.opcode in _DATA:
            try:
                self.inbox.put(frame)
            except UnicodeDecodeError as error:
                self.fail(CloseCode.INVALID_DATA, f"{error.reason} at position {error.start}")

    def _drop_for_flooding(self) -> None:
        """The requests already read first get their answers, and then 4429."""
        if self.inbox.has_waiting and not self.closed.done():
            asyncio.get_running_loop().call_later(CLOSE_SECONDS, self._drop_for_flooding)
        else:
            self.drop("flooding")

    def _flush(self) -> None:
        """Write what the library has to send, and follow it into any new state."""
        protocol, transport = self._protocol, self.transport
        self.is_open = protocol.state is State.OPEN and not transport.is_closing()
        for data in protocol.data_to_send():
            if transport.is_closing():
                break
            if data:
                transport.write(data)
            elif transport.can_write_eof():
                with suppress(OSError):
                    transport.write_eof()
            else:
                transport.close()
        if not self.is_open and self._deadline is None and not self.closed.done():
            self._abort_in(CLOSE_SECONDS)

    def _abort_in(self, seconds: float) -> None:
        self._deadline = asyncio.get_running_loop().call_later(seconds, self.abort)

    def _cancel_deadline(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None

    def _limit_kernel_buffer(self) -> None:
        """The kernel would take megabytes for each socket, and hide a slow reader's progress."""
        # Under TLS, the socket may be gone a moment before the transport says so.
        raw = self.transport.get_extra_info("socket")
        if raw and (option := getattr(socket, "TCP_NOTSENT_LOWAT", None)):
            with suppress(OSError):
                raw.setsockopt(socket.IPPROTO_TCP, option, _KERNEL_UNSENT_BYTES)
