"""A room takes one request at a time, and none once it has closed."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from tablewire.protocol import Farewell
from tablewire.server.store.errors import Fenced, StoreError


class RoomLock:
    """`async with` raises the room's farewell if it has closed.

    A store's failure inside the block is given to `on_store_failure`, which must set `closed`.
    """

    def __init__(self, on_store_failure: Callable[[Fenced | StoreError], Awaitable[None]]):
        self.closed: Farewell | None = None
        self._lock = asyncio.Lock()
        self._on_store_failure = on_store_failure

    async def __aenter__(self) -> None:
        await self._lock.acquire()
        if self.closed:
            self._lock.release()
            raise self._farewell()

    async def __aexit__(self, _kind: object, error: BaseException | None, _at: object) -> None:
        try:
            if error and isinstance(error, Fenced | StoreError):
                await self._on_store_failure(error)
                raise self._farewell() from None
        finally:
            self._lock.release()

    @asynccontextmanager
    async def even_if_closed(self) -> AsyncIterator[None]:
        async with self._lock:
            yield

    def _farewell(self) -> Farewell:
        """Give a copy of `closed`: an exception that is raised again keeps its old tracebacks."""
        assert self.closed
        return type(self.closed)(self.closed.message)
