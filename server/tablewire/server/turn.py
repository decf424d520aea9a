"""A room attends to one request at a time, and to none once it has closed."""

import asyncio
from collections.abc import Awaitable, Callable

from tablewire.protocol import Farewell
from tablewire.server.store import Fenced, StoreError


class Turn:
    """`async with` waits its turn. `settle` is given trouble with the store, and sets `closed`."""

    def __init__(self, settle: Callable[[Fenced | StoreError], Awaitable[None]]):
        self.order = asyncio.Lock()
        self.closed: Farewell | None = None
        self._settle = settle

    async def __aenter__(self) -> None:
        await self.order.acquire()
        if self.closed:
            self.order.release()
            raise self._farewell()

    async def __aexit__(self, _kind: object, error: BaseException | None, _at: object) -> None:
        try:
            if error and isinstance(error, Fenced | StoreError):
                await self._settle(error)
                raise self._farewell() from None
        finally:
            self.order.release()

    def _farewell(self) -> Farewell:
        """A new one each time, as an exception that is raised again keeps its old tracebacks."""
        assert self.closed
        return type(self.closed)(self.closed.message)
