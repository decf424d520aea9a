"""A room with as many clients as a test wants."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

import orjson
from attrs import evolve

from tablewire.client.lobby import Lobby, RoomLinks
from tablewire.client.table import Table
from tablewire.client.testing.wire import Wire
from tablewire.protocol import Link, limits
from tablewire.protocol.frames import JsonObject


class StubClient(Table):
    """A `Table` that keeps every frame that it receives, behind a `wire` that can be cut."""

    def __init__(self, server: str):
        super().__init__()
        self.wire = Wire(server)
        self.frames: list[JsonObject] = []
        self._server = server

    @property
    def link(self) -> Link:
        return evolve(super().link, server=self._server)


class StubRoom:
    """Each method that joins gives a new connection, which is closed with the room."""

    def __init__(self, links: RoomLinks, cleanup: AsyncExitStack):
        self.links = links
        self.clients: list[StubClient] = []
        self._cleanup = cleanup

    async def gm(self, **options: Any) -> StubClient:
        return await self.join(self.links.gm, **options)

    async def player(self, name: str, **options: Any) -> StubClient:
        return await self.join(self.links.invite, name=name, **options)

    async def watcher(self, **options: Any) -> StubClient:
        return await self.join(self.links.watch, **options)

    async def join(
        self,
        link: Link,
        *,
        name: str | None = None,
        join_key: str | None = None,
        lease: str | None = None,
        heartbeat: float = limits.PING_SECONDS,
    ) -> StubClient:
        """Join by any link, such as another client's `link` for a second tab of its seat."""
        client = StubClient(link.server)
        joined = asyncio.get_running_loop().create_future()

        async def hold_connection() -> None:
            async with (
                client.wire.open() as wire,
                client._connected(
                    evolve(link, server=wire.address),
                    {"name": name, "join_key": join_key, "lease": lease},
                    heartbeat,
                    lambda text: client.frames.append(orjson.loads(text)),
                ),
            ):
                joined.set_result(None)
                await asyncio.Event().wait()

        # The connection has its own task, so that a fixture on another event loop can close it.
        connection_task = asyncio.create_task(hold_connection())
        self._cleanup.push_async_callback(_cancel, connection_task)
        await asyncio.wait([joined, connection_task], return_when=asyncio.FIRST_COMPLETED)
        if connection_task.done():
            connection_task.result()
        self.clients.append(client)
        return client

    async def settle(self) -> None:
        """Wait until every client that is still open has caught up with the furthest."""
        seq = max(client.seq for client in self.clients)
        for client in self.clients:
            if not client._connection.close_reason:
                await _catch_up(client, seq)


async def _cancel(task: asyncio.Task[None]) -> None:
    if task.cancel():
        if task.get_loop() is asyncio.get_running_loop():
            await asyncio.wait([task])
        else:
            await asyncio.to_thread(task.get_loop().run_until_complete, asyncio.wait([task]))


async def _catch_up(client: Table, seq: int) -> None:
    await client.wait_for(lambda _: client.seq >= seq)


@asynccontextmanager
async def stub_room(
    server: str, host_key: str, game: str | None = None, options: Mapping[str, Any] | None = None
) -> AsyncIterator[StubRoom]:
    """Make a room on a server that listens on plain http, and close its clients afterwards."""
    links = await Lobby(server, host_key).create_room("Stub table", game, options)
    async with AsyncExitStack() as cleanup:
        yield StubRoom(links, cleanup)
