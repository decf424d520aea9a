"""One websocket, written to without waiting, so that a slow reader holds up nobody."""

import asyncio
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, cast

import orjson

from tablewire.protocol import Farewell
from tablewire.protocol.errors import LateHello
from tablewire.server.transport.addresses import Address
from tablewire.server.transport.inbox import Message
from tablewire.server.transport.socket import CLOSE_SECONDS, Outgoing, Socket

PONG = Outgoing(orjson.dumps({"type": "pong"}))


class Peer:
    def __init__(self, socket: Socket, hello_seconds: float):
        self.dismissed = False
        self._socket = socket
        self._closing: asyncio.Task[None] | None = None
        self.stats = socket.limiter.stats
        loop = asyncio.get_running_loop()
        self._deadline = loop.call_later(hello_seconds, self._dismiss_as_late, hello_seconds)

    @property
    def address(self) -> Address:
        return self._socket.address

    @property
    def last_heard(self) -> float:
        return self._socket.last_heard

    def share_budget(self, group: Hashable) -> None:
        """Count what it has yet to be sent together with the others of this group."""
        self._socket.group = group
        self._socket.backlog.regroup(self._socket, group)

    def said_hello(self) -> None:
        self._deadline.cancel()

    def identified(self, *, as_host: bool = False) -> None:
        """Note that it has shown a token or the host key, or raise if the server is full."""
        self._deadline.cancel()
        self._socket.limiter.admit(self._socket, even_if_full=as_host)

    def answer_at_once(self, answer: Callable[[Message], bool]) -> None:
        """Offer `answer` each message that nothing is ahead of. It says if it has dealt with it."""
        self._socket.inbox.answer_at_once = answer

    async def receive(self) -> Message | None:
        """Give the next frame, or None once the connection is over."""
        frame = None if self.dismissed else await self._socket.inbox.take()
        return None if self.dismissed else frame

    def send(self, frame: Outgoing | bytes | Sequence[bytes] | Mapping[str, Any]) -> None:
        """Send one frame: as JSON to encode, as its bytes, or as those bytes in pieces."""
        if self.dismissed:
            return
        if isinstance(frame, dict):
            self._socket.send(Outgoing(orjson.dumps(frame)))
        elif isinstance(frame, Outgoing):
            self._socket.send(frame)
        elif isinstance(frame, bytes):
            self._socket.send(Outgoing(frame))
        else:
            self._socket.queue_frame(cast(Sequence[bytes], frame))

    def hold_frames(self) -> None:
        """Let the small frames from now until `release_frames` share one write."""
        self._socket.hold_frames()

    def release_frames(self) -> None:
        self._socket.release_frames()

    def dismiss(self, why: Farewell, request_id: str | None = None) -> None:
        """Send the error and close. Nothing that arrives from now on is applied."""
        if not self.dismissed:
            self.stats.closes[why.code] += 1
            self.send(why.frame(request_id))
            self.dismissed = True
            self._socket.inbox.end()
            self._closing = asyncio.create_task(self._close(why))

    async def finish(self) -> None:
        self._deadline.cancel()
        self._socket.inbox.answer_at_once = None
        if self._closing:
            await self._closing

    def _dismiss_as_late(self, seconds: float) -> None:
        self.dismiss(LateHello(f"Nothing valid came within {seconds:g} seconds of connecting."))

    async def _close(self, why: Farewell) -> None:
        try:
            async with asyncio.timeout(CLOSE_SECONDS):
                await self._socket.backlog.wait_until_written(self._socket)
            self._socket.close(why.close_code, why.code)
        except TimeoutError:
            self._socket.abort()


def send_to_all(peers: Iterable[Peer], frame: bytes) -> None:
    message = Outgoing(frame)
    for peer in peers:
        if not peer.dismissed:
            peer._socket.send(message)
