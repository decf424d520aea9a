"""The one thread that talks to SQLite. Whatever has queued shares a transaction, and so a sync."""

import asyncio
import os
import queue
import sqlite3
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from attrs import define

from tablewire.server.store.errors import Fenced, StoreError
from tablewire.server.store.sqlite.file import describe_failure

T = TypeVar("T")


@define
class _Job:
    work: Callable[[sqlite3.Connection], Any]
    writes: bool
    done: asyncio.Future[Any]
    result: Any = None
    error: Exception | None = None


class Writer:
    def __init__(self, db: sqlite3.Connection, path: Path):
        self.last_write_failed = False
        self._db = db
        # Reading makes the WAL, which holds the latest commits and stays while we have it open.
        db.execute("PRAGMA user_version")
        files = (path, Path(f"{path.resolve()}-wal"))
        self._files = {file: file.stat() for file in files if file.exists()}
        self._loop = asyncio.get_running_loop()
        self._queue: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._closed = False
        self._thread = threading.Thread(target=self._run_jobs, name="tablewire-store", daemon=True)
        self._thread.start()

    async def run(self, work: Callable[[sqlite3.Connection], T], *, writes: bool = False) -> T:
        """Run `work` in the thread, all or nothing, and give its result once that is committed.

        It may be rolled back and run again. It must raise Fenced only before it has written.
        """
        if self._closed:
            raise StoreError("the store is closed")
        done: asyncio.Future[T] = self._loop.create_future()
        self._queue.put(_Job(work, writes, done))
        return await done

    async def close(self) -> None:
        self._closed = True
        self._queue.put(None)
        await asyncio.to_thread(self._thread.join)

    def _run_jobs(self) -> None:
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
        writes = any(job.writes for job in batch)
        try:
            self._db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            if all(map(self._attempt, batch)):
                self._db.commit()
                self._check_files_exist()
            else:
                self._db.rollback()
                # One room's failure is its own, so each job gets a transaction to itself.
                for job in batch if len(batch) > 1 else ():
                    self._transact([job])
        except (sqlite3.Error, StoreError) as error:
            with suppress(sqlite3.Error):
                self._db.rollback()
            for job in batch:
                job.error = StoreError(describe_failure(error))
        if writes:
            self.last_write_failed = any(isinstance(job.error, StoreError) for job in batch)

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

    def _check_files_exist(self) -> None:
        # SQLite goes on writing to a deleted file, and all of that is gone at the next start.
        with suppress(OSError):
            if all(os.path.samestat(was, file.stat()) for file, was in self._files.items()):
                return
        raise StoreError("the file or its -wal has been moved or deleted; put it back, or restart")


def _deliver(batch: list[_Job]) -> None:
    for job in batch:
        if job.done.cancelled():
            continue
        if job.error:
            job.done.set_exception(job.error)
        else:
            job.done.set_result(job.result)
