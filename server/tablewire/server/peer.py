"""One websocket, written to without waiting, so that a slow reader holds up nobody."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import orjson
from websockets.asyncio.server import broadcast
from websockets.exceptions import ConnectionClosed

from tablewire.protocol import Farewell
from tablewire.protocol.errors import LateHello
from tablewire.server.doorway import CLOSE_SECONDS, Socket

PONG = orjson.dumps({"type": "pong"})


class Peer:
    def __init__(self, socket: Socket, hello_seconds: float):
        self._socket = socket
        self._closing: asyncio.Task[None] | None = None
        self.stats = socket.doorway.stats
        late = LateHello(f"Nothing valid came within {hello_seconds:g} seconds of connecting.")
        self._deadline = asyncio.get_running_loop().call_later(hello_seconds, self.dismiss, late)

    @property
    def dismissed(self) -> bool:
        return self._closing is not None

    def said_hello(self) -> None:
        self._deadline.cancel()

    def identified(self, *, as_host: bool = False) -> None:
        """Count it as a stranger no more, or raise if the server is full."""
        self._deadline.cancel()
        self._socket.doorway.admit(self._socket, always=as_host)

    async def receive(self) -> str | bytes | None:
        """Give the next frame, or None once the connection is over."""
        with suppress(ConnectionClosed):
            frame = await self._socket.recv()
            if not self.dismissed:
                return frame
        return None

    def send(self, frame: bytes | Mapping[str, Any], *, welcome: bool = False) -> None:
        if self.dismissed:
            return
        data = frame if isinstance(frame, bytes) else orjson.dumps(frame)
        if welcome:
            self._socket.may_lag_by += len(data)
        broadcast((self._socket,), data, text=True)
        self._socket.drop_if_behind()

    def dismiss(self, why: Farewell, request_id: str | None = None) -> None:
        """Send the error and close. Nothing that arrives from now on is applied."""
        if not self.dismissed:
            self.stats.closes[why.code] += 1
            self.send(why.frame(request_id))
            self._closing = asyncio.create_task(self._close(why))

    async def finish(self) -> None:
        """Wait for the close. Frames are read and dropped, or the peer's close could not arrive."""
        self._deadline.cancel()
        if self._closing:
            with suppress(ConnectionClosed):
                async for _ in self._socket:
                    pass
            await self._closing

    async def _close(self, why: Farewell) -> None:
        try:
            async with asyncio.timeout(CLOSE_SECONDS):
                await self._socket.close(why.close_code, why.code)
        except TimeoutError:
            self._socket.transport.abort()
