"""A relay on loopback between one client and the server, which can fail as a network does."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Self
from urllib.parse import urlsplit


class Wire:
    def __init__(self, server: str):
        #: As a proxy would, close a connection on which one side is quiet for this long.
        self.idle_seconds: float | None = None
        self._server = urlsplit(server)
        self._is_cut = False
        self._swallowing: set[str] = set()
        self._writers: set[asyncio.StreamWriter] = set()
        self._relays: set[asyncio.Task[None]] = set()
        self.address: str

    def cut(self) -> None:
        """Drop the connection, and let no new one through until `mend`."""
        self._is_cut = True
        self._abort_connections()

    def swallow(self, *, requests: bool = True, replies: bool = True) -> None:
        """Lose traffic silently, until `mend`. With `requests=False`, actions still land."""
        lost = {"requests": requests, "replies": replies}
        self._swallowing = {direction for direction in lost if lost[direction]}

    def mend(self) -> None:
        """Let traffic through again. The client reconnects by itself."""
        if self._swallowing:
            self._abort_connections()
        self._is_cut, self._swallowing = False, set()

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Self]:
        """Relay until the block ends. Connect to `address` in place of the server."""
        listener = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.address = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        try:
            yield self
        finally:
            self.cut()
            # asyncio leaks a socket that it has accepted and not yet set up. A timer fires only
            # after that setup has run.
            await asyncio.sleep(0.001)
            listener.close()
            await asyncio.sleep(0.001)
            await asyncio.gather(*self._relays, return_exceptions=True)

    def _abort_connections(self) -> None:
        for writer in self._writers:
            writer.transport.abort()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        relay = asyncio.create_task(self._relay(reader, writer))
        self._relays.add(relay)
        relay.add_done_callback(self._relays.discard)

    async def _relay(self, requests: asyncio.StreamReader, client: asyncio.StreamWriter) -> None:
        writers = [client]
        try:
            with suppress(OSError):
                if not self._is_cut:
                    host, port = self._server.hostname, self._server.port
                    replies, server = await asyncio.open_connection(host, port)
                    writers.append(server)
                # The wire may have been cut while connecting.
                if len(writers) == 2 and not self._is_cut:
                    self._writers.update(writers)
                    await asyncio.gather(
                        self._forward("requests", requests, server),
                        self._forward("replies", replies, client),
                    )
        finally:
            self._writers.difference_update(writers)
            for writer in writers:
                writer.close()
                with suppress(OSError):
                    await writer.wait_closed()

    async def _forward(
        self, direction: str, source: asyncio.StreamReader, sink: asyncio.StreamWriter
    ) -> None:
        with suppress(OSError):
            while data := await asyncio.wait_for(source.read(1 << 16), self.idle_seconds):
                if direction not in self._swallowing:
                    sink.write(data)
                    await sink.drain()
        sink.close()
