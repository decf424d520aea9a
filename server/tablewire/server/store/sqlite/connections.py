"""Connections to a store that never copy a WAL into a file that it does not belong to."""

import logging
import sqlite3
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext, suppress
from pathlib import Path

from tablewire.server.store.errors import StoreError
from tablewire.server.store.sqlite.lock import WriteLock
from tablewire.server.store.sqlite.pairing import (
    has_foreign_wal,
    set_aside_foreign_wal,
    write_stamp,
)
from tablewire.server.store.sqlite.raw_file import RawFile
from tablewire.server.store.sqlite.rescuing import save_deleted
from tablewire.server.store.sqlite.side_files import WAL, beside
from tablewire.server.store.sqlite.watch import Trouble, Watch

logger = logging.getLogger(__name__)

# About the 1,000 pages at which SQLite would make a checkpoint by itself.
CHECKPOINT_BYTES = 4 * 1024 * 1024


class StoreConnection(sqlite3.Connection):
    """Call `start_watching` after the first read, and `check_files` after each transaction."""

    def __init__(self, path: Path, mode: str, busy_seconds: float):
        #: Hold it around a write transaction.
        self.write_lock: AbstractContextManager[None] = nullcontext()
        self.trouble: Trouble | None = None
        self._path = path
        with ExitStack() as held:
            self._raw = held.enter_context(closing(RawFile(path)))
            super().__init__(
                _address(path, mode),
                busy_seconds,
                isolation_level=None,
                check_same_thread=False,
                uri=True,
            )
            self._held = held.pop_all()

    def start_watching(self) -> None:
        self.execute("PRAGMA user_version").fetchall()
        self._watch = self._held.enter_context(closing(Watch(self._path, self._raw)))

    def check_files(self, *, thorough: bool = False) -> None:
        """Raise StoreError unless the files under the store's name are those that are open."""
        self.trouble = self._watch.look(thorough=thorough)
        if self.trouble:
            raise StoreError(self.trouble.value)

    def maintain(self) -> None:
        """Do what is due between transactions. A reader has nothing to do."""


class ReadingConnection(StoreConnection):
    """Its file is open read-only, so it cannot make a checkpoint, not even as it closes."""

    def __init__(self, path: Path, busy_seconds: float):
        super().__init__(path, "ro", busy_seconds)
        # With this, SQLite reads what there is of a file that has lost its end.
        self.execute("PRAGMA writable_schema = ON")

    def close(self) -> None:
        with self._held:
            super().close()
            self._remove_empty_side_files()

    def _remove_empty_side_files(self) -> None:
        # Reading makes them. SQLite removes them as the last connection that may write closes.
        with suppress(OSError, sqlite3.Error):
            if beside(self._path, WAL).stat().st_size == 0:
                with closing(sqlite3.connect(_address(self._path, "rw"), 0, uri=True)) as db:
                    db.execute("PRAGMA user_version")


class WritingConnection(StoreConnection):
    """It makes its own checkpoints, each after a look at the file that is to be written."""

    def __init__(self, path: Path, busy_seconds: float):
        with ExitStack() as on_failure:
            self._lock = on_failure.enter_context(closing(WriteLock(path, busy_seconds)))
            super().__init__(path, "rw", busy_seconds)
            self._held.push(on_failure.pop_all())
        self.write_lock = self._lock
        self._reader: sqlite3.Connection | None = None
        self._reported: Trouble | None = None
        # Whether a deleted file has been saved. None until that is first tried.
        self._is_saved: bool | None = None
        self._was_wal_large = False

    def start_watching(self) -> None:
        """Call it with the write lock held."""
        self.execute("PRAGMA wal_autocheckpoint = 0")
        # The WAL is cut back to this when it begins again, so its size says when it is full.
        self.execute(f"PRAGMA journal_size_limit = {CHECKPOINT_BYTES}")
        # The file takes a new stamp at once, which no copy that was made before now has.
        first = write_stamp(self, self._raw)
        self._checkpoint()
        second = write_stamp(self, self._raw)
        super().start_watching()
        for replaced in (first, second):
            self._watch.note_replaced(replaced)
        reader = sqlite3.connect(_address(self._path, "ro"), check_same_thread=False, uri=True)
        self._reader = self._held.enter_context(closing(reader))
        reader.execute("PRAGMA user_version").fetchall()

    def _needs_maintenance(self) -> bool:
        if self.trouble != self._reported:
            return True
        if self.trouble:
            if self._is_saved is None and self._is_deleted():
                return True
            # When the trouble was first seen, too little may have been copied in to tell by.
            return has_foreign_wal(self._path, self._watch.past_if_overwritten())
        return self._watch.saw_checkpoint or self._checkpoint_is_due()

    def _checkpoint_is_due(self) -> bool:
        """Whoever has waited for a very large commit goes before its checkpoint."""
        size, was_large = self._watch.wal_bytes, self._was_wal_large
        self._was_wal_large = size > 2 * CHECKPOINT_BYTES
        return size > CHECKPOINT_BYTES and (was_large or not self._was_wal_large)

    def maintain(self) -> None:
        """Make a checkpoint if one is due, or save what can be saved from new trouble."""
        # What fails here, on a full disk say, is tried again, and the next write reports it.
        with suppress(sqlite3.Error, StoreError, OSError):
            if self._needs_maintenance():
                with self._lock:
                    self.trouble = self._watch.look(thorough=True)
                    self._report()
                    if self.trouble:
                        self._rescue()
                    else:
                        self._checkpoint_and_stamp()

    def close(self) -> None:
        # SQLite makes a checkpoint as its last connection closes. While the read-only one is open
        # this is not the last, so that one is closed first only if all is well.
        with self._held, ExitStack() as locked:
            with suppress(StoreError, OSError):
                if reader := self._reader:
                    self._reader = None
                    locked.enter_context(self._lock)
                    self.trouble = self._watch.look(thorough=True)
                    if self.trouble:
                        self._rescue()
                    else:
                        reader.close()
            super().close()

    def _checkpoint_and_stamp(self) -> None:
        is_copied = self._watch.wal_bytes > CHECKPOINT_BYTES and self._checkpoint()
        if is_copied or self._watch.saw_checkpoint:
            self.check_files()
            self._watch.note_replaced(write_stamp(self, self._raw))
            # The stamp may have begun the WAL again, which a file that passed before may not fit.
            self.check_files(thorough=True)
            self._watch.saw_checkpoint = False

    def _checkpoint(self) -> bool:
        """Give whether all of the WAL is now in the file. A reader can hold some of it back."""
        busy, frames, copied = self.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        return bool(not busy and copied == frames)

    def _report(self) -> None:
        if self.trouble == self._reported:
            return
        self._reported = self.trouble
        if self.trouble:
            logger.error("Nothing is being stored in %s: %s.", self._path, self.trouble.value)
        else:
            logger.info("The files of %s are in place again.", self._path)

    def _rescue(self) -> None:
        # A checkpoint follows the open files, so a file that has been parted from its WAL is whole.
        if self.trouble in (Trouble.MOVED, Trouble.REPLACED) and self._watch.is_unwritten():
            with suppress(sqlite3.Error):
                self._checkpoint()
        folder = set_aside_foreign_wal(self._path, self._watch.past_if_overwritten())
        if not self._is_saved and self._is_deleted():
            self._is_saved = save_deleted(self, self._path, folder)

    def _is_deleted(self) -> bool:
        return self._raw.stat().st_nlink == 0


def _address(path: Path, mode: str) -> str:
    return f"{path.absolute().as_uri()}?mode={mode}"
