"""One websocket, written to without waiting, so that a slow reader holds up nobody."""

import asyncio
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import orjson
from websockets.exceptions import ConnectionClosed

from tablewire.protocol import Farewell
from tablewire.protocol.errors import LateHello
from tablewire.server.transport.addresses import Address
from tablewire.server.transport.socket import CLOSE_SECONDS, LimitedSocket

PONG = orjson.dumps({"type": "pong"})


class Peer:
    def __init__(self, socket: LimitedSocket, hello_seconds: float):
        self.dismissed = False
        self._socket = socket
        self._closing: asyncio.Task[None] | None = None
        self.stats = socket.limiter.stats
        late = LateHello(f"Nothing valid came within {hello_seconds:g} seconds of connecting.")
        self._deadline = asyncio.get_running_loop().call_later(hello_seconds, self.dismiss, late)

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

    async def receive(self) -> str | bytes | None:
        """Give the next frame, or None once the connection is over."""
        try:
            frame = await self._socket.recv()
        except ConnectionClosed:
            return None
        return None if self.dismissed else frame

    def send(self, frame: bytes | Sequence[bytes] | Mapping[str, Any]) -> None:
        """Send one frame: as JSON to encode, as its bytes, or as those bytes in pieces."""
        if self.dismissed:
            return
        if isinstance(frame, bytes):
            self._socket.send_frame(frame)
        elif isinstance(frame, Mapping):
            self._socket.send_frame(orjson.dumps(frame))
        else:
            self._socket.queue_frame(frame)

    def dismiss(self, why: Farewell, request_id: str | None = None) -> None:
        """Send the error and close. Nothing that arrives from now on is applied."""
        if not self.dismissed:
            self.stats.closes[why.code] += 1
            self.send(why.frame(request_id))
            self.dismissed = True
            self._closing = asyncio.create_task(self._close(why))

    async def finish(self) -> None:
        """Wait for the close, discarding frames so that the client's close frame can arrive."""
        self._deadline.cancel()
        if self._closing:
            with suppress(ConnectionClosed):
                async for _ in self._socket:
                    pass
            await self._closing

    async def _close(self, why: Farewell) -> None:
        try:
            async with asyncio.timeout(CLOSE_SECONDS):
                await self._socket.backlog.wait_until_written(self._socket)
                await self._socket.close(why.close_code, why.code)
        except TimeoutError:
            self._socket.transport.abort()


def send_to_all(peers: Iterable[Peer], frame: bytes) -> None:
    for peer in peers:
        if not peer.dismissed:
            peer._socket.send_frame(frame)
