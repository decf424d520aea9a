"""Noticing that the files of an open store have been moved, replaced or written over.

SQLite notices none of these: it goes on committing, to a file that the next start will not find.
"""

import os
import sqlite3
import time
from contextlib import suppress
from enum import Enum
from pathlib import Path

from tablewire.server.store.sqlite.pairing import PastNumbers, is_foreign
from tablewire.server.store.sqlite.raw_file import RawFile, identity_of
from tablewire.server.store.sqlite.side_files import SHM, WAL, beside

# The -shm is looked for at most this often, which is less time than an import takes to start.
SHM_SECONDS = 0.1


class Trouble(Enum):
    MOVED = "the file or its -wal has been moved or deleted; put it back, or restart"
    # The next program to open the store makes a new -shm, and neither sees the other's commits.
    SHM_GONE = "its -shm has been moved or deleted; restart"
    REPLACED = "another file has taken its place; restart to use that one"
    OVERWRITTEN = "another file has been copied over it; restart to use that one"
    UNREADABLE = "another program is writing over the file, or has damaged it"


class Watch:
    """Make it once SQLite has read the store, since that is what makes the WAL."""

    def __init__(self, store: Path, raw: RawFile):
        #: Set when a checkpoint, by any program, is seen. Whoever acts on it clears it.
        self.saw_checkpoint = False
        self.wal_bytes = 0
        self._store, self._raw = store, raw
        self._wal_path = beside(store, WAL)
        self._wal = None
        with suppress(FileNotFoundError):
            self._wal = self._wal_path.open("rb", buffering=0)
            self._wal_identity = identity_of(os.fstat(self._wal.fileno()))
        self._shm_path = beside(store, SHM)
        self._shm_identity = _identity_at(self._shm_path)
        self._shm_due = 0.0
        self._checked = raw.stat()
        self._is_overwritten = False
        self._past = PastNumbers()

    def look(self, *, thorough: bool = False) -> Trouble | None:
        """It mostly costs two `stat` calls, unless the file has changed or it is `thorough`."""
        if self._is_overwritten:
            return Trouble.OVERWRITTEN
        try:
            status = self._store.stat()
            if identity_of(status) != self._raw.identity:
                return Trouble.REPLACED
            if self._wal is None:
                return None
            has_changed = _version(status) != _version(self._checked)
            if has_changed or thorough:
                if is_foreign(self._wal, self._store, self._raw, self._past):
                    self._is_overwritten = True
                    return Trouble.OVERWRITTEN
                self._checked = status
                self.saw_checkpoint |= has_changed
            wal = self._wal_path.stat()
        except OSError:
            return Trouble.MOVED
        except sqlite3.Error:
            return Trouble.UNREADABLE
        self.wal_bytes = wal.st_size
        if identity_of(wal) != self._wal_identity:
            return Trouble.MOVED
        if thorough or time.monotonic() >= self._shm_due:
            if self._shm_identity and _identity_at(self._shm_path) != self._shm_identity:
                self._shm_due = 0.0
                return Trouble.SHM_GONE
            self._shm_due = time.monotonic() + SHM_SECONDS
        return None

    def note_replaced(self, number: bytes) -> None:
        """Call it with the number that each new stamp has replaced."""
        if self._wal:
            self._past.note_replaced(number, self._wal)

    def past_if_overwritten(self) -> PastNumbers | None:
        """The past numbers say nothing of another file, nor of a WAL that a later server began."""
        if self._is_overwritten and _identity_at(self._wal_path) == self._wal_identity:
            return self._past
        return None

    def is_unwritten(self) -> bool:
        """Whether the file, wherever it now is, is as it was when it was last found to be ours."""
        return not self._is_overwritten and _version(self._raw.stat()) == _version(self._checked)

    def close(self) -> None:
        if self._wal:
            self._wal.close()


def _identity_at(path: Path) -> tuple[int, int] | None:
    try:
        return identity_of(path.stat())
    except OSError:
        return None


def _version(status: os.stat_result) -> tuple[int, int]:
    return status.st_mtime_ns, status.st_size
