"""One websocket, written to without waiting, so that a slow reader holds up nobody."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import orjson
from websockets.asyncio.server import ServerConnection, broadcast
from websockets.exceptions import ConnectionClosed

from tablewire.protocol import Farewell, limits
from tablewire.protocol.errors import LateHello

CLOSE_SECONDS = 2.0
PONG = orjson.dumps({"type": "pong"})


class Peer:
    def __init__(self, socket: ServerConnection, hello_seconds: float):
        self._socket = socket
        self._closing: asyncio.Task[None] | None = None
        self._since_welcome = 0
        late = LateHello(f"Nothing valid came within {hello_seconds:g} seconds of connecting.")
        self._deadline = asyncio.get_running_loop().call_later(hello_seconds, self.dismiss, late)

    @property
    def dismissed(self) -> bool:
        return self._closing is not None

    def identified(self) -> None:
        """Lift the time limit for saying hello."""
        self._deadline.cancel()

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
        broadcast((self._socket,), data, text=True)
        # The welcome is first in the buffer, and may be bigger than the limit by itself.
        self._since_welcome += 0 if welcome else len(data)
        transport = self._socket.transport
        if (
            self._since_welcome > limits.UNSENT_BYTES
            and not transport.is_closing()
            and transport.get_write_buffer_size() > limits.UNSENT_BYTES
        ):
            transport.abort()

    def dismiss(self, why: Farewell, request_id: str | None = None) -> None:
        """Send the error and close. Nothing that arrives from now on is applied."""
        if not self.dismissed:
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
