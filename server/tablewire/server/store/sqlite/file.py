"""Opening a SQLite store, and backing it up."""

import logging
import shlex
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tablewire.server.store.drafts import drafting
from tablewire.server.store.errors import StoreError
from tablewire.server.store.records import FORMAT
from tablewire.server.store.sqlite.connections import (
    ReadingConnection,
    StoreConnection,
    WritingConnection,
)
from tablewire.server.store.sqlite.copying import copy_store
from tablewire.server.store.sqlite.failures import IN_USE, NOT_A_STORE, describe_failure
from tablewire.server.store.sqlite.lock import WriteLock
from tablewire.server.store.sqlite.pairing import has_foreign_wal, set_aside_foreign_wal
from tablewire.server.store.sqlite.raw_file import MAGIC, RawFile
from tablewire.server.store.sqlite.schema import bring_up_to_date, stored_format
from tablewire.server.store.sqlite.side_files import (
    BACKUPS,
    WAL,
    beside,
    give_to_owner,
    size_of,
    time_for_a_name,
)

logger = logging.getLogger(__name__)

BUSY_SECONDS = 5.0


def open_file(path: Path, *, writing: bool) -> StoreConnection:
    """Open a store; for `writing`, make it if it is new. A refused file is left as it is."""
    with explaining(f"Cannot use the store {path}", path):
        return _open_for_writing(path) if writing else open_for_reading(path)


def open_for_reading(path: Path) -> ReadingConnection:
    """As `open_file`, but the caller is to explain a failure."""
    _check_wal(path)
    if not path.exists():
        raise StoreError("there is no such file")
    with ExitStack() as on_failure:
        db = on_failure.enter_context(closing(ReadingConnection(path, BUSY_SECONDS)))
        if not stored_format(db):
            raise StoreError("it is empty")
        db.start_watching()
        on_failure.pop_all()
    return db


def copy_file(
    path: Path, target: BinaryIO, folder: Path, stop: threading.Event | None = None
) -> int:
    """Copy a store, holding up no writer, with `folder` to work in. Give its number of rooms."""
    with explaining(f"Cannot back up {path}", path), closing(open_for_reading(path)) as db:
        rooms = copy_store(db, target, folder, stop)
        db.check_files()
        return rooms


def backups_folder(path: Path) -> Path:
    """Give the folder for the backups that are made unasked, making it first if need be."""
    folder = beside(path, BACKUPS)
    if not folder.exists():
        folder.mkdir(mode=0o700, exist_ok=True)
        give_to_owner(folder, path)
    return folder


@contextmanager
def explaining(failure: str, path: Path) -> Iterator[None]:
    """Turn an error into one line, in which any command names the store at `path`."""
    try:
        yield
    except (OSError, sqlite3.Error, StoreError) as error:
        cause = describe_failure(error)
        for ending in ("--out FILE`", "restore BACKUP`"):
            cause = cause.replace(ending, f"{ending[:-1]} --store {shlex.quote(str(path))}`")
        raise StoreError(f"{failure}: {cause}.") from None


def _check_wal(path: Path) -> None:
    """See to it, before SQLite looks, that a WAL is neither discarded nor wrongly applied."""
    wal = beside(path, WAL)
    if not size_of(wal):
        return
    if not size_of(path):
        raise StoreError(
            f"it is missing or empty, but {wal.name} is there, with its latest actions. Put the "
            "store back beside it. If the store is lost, run `tablewire restore BACKUP`, or move "
            f"{wal.name} to another folder to start with no rooms"
        )
    with closing(RawFile(path)) as raw:
        if not raw.header().startswith(MAGIC):
            raise StoreError(NOT_A_STORE)
    if has_foreign_wal(path):
        with closing(WriteLock(path, BUSY_SECONDS)) as lock, lock:
            set_aside_foreign_wal(path)


def _open_for_writing(path: Path) -> WritingConnection:
    _check_wal(path)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        # The file holds the rooms' secrets. SQLite gives its side files the same mode.
        path.touch(mode=0o600)
    with ExitStack() as on_failure:
        db = on_failure.enter_context(closing(WritingConnection(path, BUSY_SECONDS)))
        with db.write_lock:
            _prepare(db, path)
            db.start_watching()
        on_failure.pop_all()
    return db


def _prepare(db: sqlite3.Connection, path: Path) -> None:
    db.execute("PRAGMA synchronous = FULL")
    # On macOS a plain fsync leaves the data in the drive's cache.
    db.execute("PRAGMA fullfsync = ON")
    db.execute("PRAGMA foreign_keys = ON")
    # A server of the earlier format would be left running, unable to store anything.
    if _needs_migrating(db) and _is_open_elsewhere(db):
        raise StoreError(f"it is unchanged, as it needs format {FORMAT} and {IN_USE}")
    db.execute("BEGIN IMMEDIATE")
    backup = _back_up_before_migrating(path) if _needs_migrating(db) else None
    try:
        bring_up_to_date(db)
    except BaseException:
        # The store is unchanged, and a service that keeps restarting would fill the disk.
        if backup:
            backup.unlink()
        raise
    db.execute("COMMIT")
    if backup:
        # Or the old log's pages would stay in the file, and be copied into every backup.
        with suppress(sqlite3.OperationalError):
            db.execute("VACUUM")
    _switch_to_wal(db)


def _needs_migrating(db: sqlite3.Connection) -> bool:
    return 0 < stored_format(db) < FORMAT


def _is_open_elsewhere(db: sqlite3.Connection) -> bool:
    """Even an idle connection to a file with a WAL keeps others from an exclusive lock."""
    db.execute("PRAGMA busy_timeout = 0")
    db.execute("PRAGMA locking_mode = EXCLUSIVE")
    try:
        db.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise
        return True
    finally:
        # In this mode the lock is given up as the transaction ends.
        db.execute("PRAGMA locking_mode = NORMAL")
        db.rollback()
        db.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000:.0f}")
    return False


def _back_up_before_migrating(path: Path) -> Path:
    try:
        backup = backups_folder(path) / f"before-format-{FORMAT}-{time_for_a_name()}.sqlite3"
        with closing(open_for_reading(path)) as db, drafting(backup) as draft:
            copy_store(db, draft, backup.parent)
            give_to_owner(draft.fileno(), path)
    except (OSError, sqlite3.Error, StoreError) as error:
        raise StoreError(
            f"it is unchanged, as it needs format {FORMAT} and could not first be backed up to "
            f"{beside(path, BACKUPS)}: {describe_failure(error)}"
        ) from None
    logger.warning("Backed up the store to %s, before giving it format %d.", backup, FORMAT)
    return backup


def _switch_to_wal(db: sqlite3.Connection) -> None:
    # SQLite does not always wait for this lock, which a reader may be in the way of.
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
        else:
            return
