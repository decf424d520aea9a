"""The one thread that talks to SQLite. Whatever has queued shares a transaction, and so a sync."""

import asyncio
import queue
import sqlite3
import threading
from collections.abc import Callable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, TypeVar

from attrs import define

from tablewire.server.store.errors import Fenced, StoreError
from tablewire.server.store.sqlite.connections import StoreConnection
from tablewire.server.store.sqlite.failures import describe_failure

T = TypeVar("T")

# With no work, the files are still looked at this often.
IDLE_SECONDS = 1.0


@define
class _Job:
    work: Callable[[sqlite3.Connection], Any]
    writes: bool
    done: asyncio.Future[Any]
    result: Any = None
    error: Exception | None = None


class Writer:
    def __init__(self, db: StoreConnection, path: Path):
        self.last_write_failed = False
        self._db = db
        self._loop = asyncio.get_running_loop()
        self._queue: queue.SimpleQueue[list[_Job] | None] = queue.SimpleQueue()
        # Jobs gather here, on the loop, since waking the thread costs more than most of them do.
        self._gathered: list[_Job] = []
        self._is_busy = False
        self._closed = False
        self._thread = threading.Thread(target=self._run_jobs, name=f"store {path}", daemon=True)
        self._thread.start()

    async def run(self, work: Callable[[sqlite3.Connection], T], *, writes: bool = False) -> T:
        """Run `work` in the thread, all or nothing, and give its result once that is committed.

        It may be rolled back and run again. It must raise Fenced only before it has written.
        """
        if self._closed:
            raise StoreError("the store is closed")
        done: asyncio.Future[T] = self._loop.create_future()
        self._gathered.append(_Job(work, writes, done))
        if not self._is_busy:
            self._is_busy = True
            self._loop.call_soon(self._hand_over)
        return await done

    async def close(self) -> None:
        self._closed = True
        self._hand_over()
        self._queue.put(None)
        await asyncio.to_thread(self._thread.join)

    def _hand_over(self) -> None:
        batch, self._gathered = self._gathered, []
        self._is_busy = bool(batch)
        if batch:
            self._queue.put(batch)

    def _deliver(self, batch: list[_Job]) -> None:
        for job in batch:
            if job.done.cancelled():
                continue
            if job.error:
                job.done.set_exception(job.error)
            else:
                job.done.set_result(job.result)
        self._loop.call_soon(self._hand_over)

    def _run_jobs(self) -> None:
        while (batch := self._next_batch()) is not None:
            if batch:
                self._run_batch(batch)
                self._loop.call_soon_threadsafe(self._deliver, batch)
            else:
                with suppress(StoreError):
                    self._db.check_files()
            self._db.maintain()
        self._db.close()

    def _next_batch(self) -> list[_Job] | None:
        try:
            return self._queue.get(timeout=IDLE_SECONDS)
        except queue.Empty:
            return []

    def _run_batch(self, batch: list[_Job]) -> None:
        writes = any(job.writes for job in batch)
        try:
            if self._db.trouble:
                self._db.check_files()
            with self._db.write_lock if writes else nullcontext():
                self._transact(batch)
            # Also after a failure, which may have come of reading a file that is not ours.
            self._db.check_files()
        except (OSError, StoreError) as error:
            _fail(batch, error)
        if writes:
            self.last_write_failed = any(isinstance(job.error, StoreError) for job in batch)

    def _transact(self, batch: list[_Job]) -> None:
        try:
            self._db.execute("BEGIN IMMEDIATE" if any(job.writes for job in batch) else "BEGIN")
            if all(map(self._attempt, batch)):
                self._db.commit()
            else:
                self._db.rollback()
                # One room's failure is its own, so each job gets a transaction to itself.
                for job in batch if len(batch) > 1 else ():
                    self._transact([job])
        except sqlite3.Error as error:
            with suppress(sqlite3.Error):
                self._db.rollback()
            _fail(batch, error)

    def _attempt(self, job: _Job) -> bool:
        """Run a job. Give False if it failed in a way that needs a rollback."""
        try:
            job.result, job.error = job.work(self._db), None
        except Exception as error:
            job.error = (
                StoreError(describe_failure(error)) if isinstance(error, sqlite3.Error) else error
            )
            return isinstance(error, Fenced)
        return True


def _fail(batch: list[_Job], error: Exception) -> None:
    for job in batch:
        job.error = StoreError(describe_failure(error))
