"""The one thread that talks to SQLite. Whatever has queued shares a transaction, and so a sync."""

import asyncio
import queue
import sqlite3
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from attrs import define

from tablewire.server.store import StoreError

T = TypeVar("T")


@define
class _Job:
    work: Callable[[sqlite3.Connection], Any]
    writes: bool
    done: asyncio.Future[Any]
    result: Any = None
    error: Exception | None = None


class Writer:
    def __init__(self, db: sqlite3.Connection):
        self._db = db
        self._loop = asyncio.get_running_loop()
        self._queue: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._closed = False
        self._thread = threading.Thread(target=self._serve, name="tablewire-store", daemon=True)
        self._thread.start()

    async def run(self, work: Callable[[sqlite3.Connection], T], *, writes: bool = False) -> T:
        """Run `work` in the thread, all or nothing, and give its result once that is committed."""
        if self._closed:
            raise StoreError("the store is closed")
        done: asyncio.Future[T] = self._loop.create_future()
        self._queue.put(_Job(work, writes, done))
        return await done

    async def close(self) -> None:
        self._closed = True
        self._queue.put(None)
        await asyncio.to_thread(self._thread.join)

    def _serve(self) -> None:
        while True:
            queued = [self._queue.get()]
            while not self._queue.empty():
                queued.append(self._queue.get())
            if batch := [job for job in queued if job]:
                self._transact(batch)
                self._loop.call_soon_threadsafe(_deliver, batch)
            if len(batch) < len(queued):
                self._db.close()
                return

    def _transact(self, batch: list[_Job]) -> None:
        try:
            self._db.execute("BEGIN IMMEDIATE" if any(job.writes for job in batch) else "BEGIN")
            for job in batch:
                self._attempt(job)
            self._db.execute("COMMIT")
        except sqlite3.Error as error:
            with suppress(sqlite3.Error):
                self._db.execute("ROLLBACK")
            for job in batch:
                job.error = StoreError(str(error))

    def _attempt(self, job: _Job) -> None:
        """One job's failure is its own, unless SQLite has given up the whole transaction."""
        self._db.execute("SAVEPOINT job")
        try:
            job.result = job.work(self._db)
        except Exception as error:
            if not self._db.in_transaction:
                raise sqlite3.OperationalError(str(error)) from error
            job.error = StoreError(str(error)) if isinstance(error, sqlite3.Error) else error
            self._db.execute("ROLLBACK TO job")
        self._db.execute("RELEASE job")


def _deliver(batch: list[_Job]) -> None:
    for job in batch:
        if job.done.cancelled():
            continue
        if job.error:
            job.done.set_exception(job.error)
        else:
            job.done.set_result(job.result)
