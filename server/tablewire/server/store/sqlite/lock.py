"""The lock by which our processes take turns to write to one store.

Before 3.51.3, SQLite can lose a commit that one connection makes as another starts a checkpoint
(the "WAL-reset bug"), so both are done under this lock. It is taken on every version, because
SQLite's own lock is not fair: a busy writer can keep it from another for seconds.
"""

import os
import sys
import time
from pathlib import Path

from tablewire.server.store.errors import StoreError
from tablewire.server.store.sqlite.failures import LOCKED
from tablewire.server.store.sqlite.side_files import LOCK, beside, give_to_owner

_POLL_SECONDS = 0.001
# Two bytes of the file. A process holds the first while it waits for the second, so one that has
# just written cannot write again before the one that is waiting.
_NEXT, _WRITING = 0, 1


class WriteLock:
    """The system frees it when its process ends. It does not keep one process's threads apart."""

    def __init__(self, store: Path, wait_seconds: float):
        self._wait_seconds = wait_seconds
        file = beside(store, LOCK)
        try:
            self._descriptor = os.open(file, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
        except FileExistsError:
            self._descriptor = os.open(file, os.O_RDWR)
        else:
            give_to_owner(self._descriptor, store)

    def __enter__(self) -> None:
        deadline = time.monotonic() + self._wait_seconds
        self._wait_for(_NEXT, deadline)
        try:
            self._wait_for(_WRITING, deadline)
        finally:
            _unlock(self._descriptor, _NEXT)

    def __exit__(self, *exception: object) -> None:
        _unlock(self._descriptor, _WRITING)

    def close(self) -> None:
        os.close(self._descriptor)

    def _wait_for(self, byte: int, deadline: float) -> None:
        while not try_lock(self._descriptor, byte):
            if time.monotonic() > deadline:
                raise StoreError(LOCKED)
            time.sleep(_POLL_SECONDS)


def try_lock(descriptor: int, start: int, length: int = 1) -> bool:
    """Lock some bytes of a file, unless another process has a lock on them."""
    try:
        _lock(descriptor, start, length)
    except (BlockingIOError, PermissionError):
        return False
    return True


if sys.platform == "win32":
    import msvcrt

    def _lock(descriptor: int, start: int, length: int) -> None:
        os.lseek(descriptor, start, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, length)

    def _unlock(descriptor: int, byte: int) -> None:
        os.lseek(descriptor, byte, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    def _lock(descriptor: int, start: int, length: int) -> None:
        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, length, start)

    def _unlock(descriptor: int, byte: int) -> None:
        fcntl.lockf(descriptor, fcntl.LOCK_UN, 1, byte)
