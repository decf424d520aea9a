"""A second connection, in a thread of its own, so that reading a log holds up no commit."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from tablewire.server.store.errors import StoreError
from tablewire.server.store.sqlite.connections import StoreConnection
from tablewire.server.store.sqlite.failures import describe_failure

T = TypeVar("T")


class Reader:
    def __init__(self, db: StoreConnection):
        self._db = db
        self._thread = ThreadPoolExecutor(1, "tablewire-reader")
        self._closed = False

    async def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Run `work` in the thread, on the store as it is at one moment."""
        if self._closed:
            raise StoreError("the store is closed")
        return await asyncio.wrap_future(self._thread.submit(self._transact, work))

    async def close(self) -> None:
        if not self._closed:
            self._closed = True
            await asyncio.wrap_future(self._thread.submit(self._db.close))
            self._thread.shutdown()

    def _transact(self, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            self._db.execute("BEGIN")
            return work(self._db)
        except sqlite3.Error as error:
            raise StoreError(describe_failure(error)) from None
        finally:
            with suppress(sqlite3.Error):
                self._db.rollback()
            # What was read, or the failure, may have come from a file that is not ours.
            self._db.check_files()
