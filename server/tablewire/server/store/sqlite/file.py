"""A SQLite file: opening it, copying it, and what can go wrong with it."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from tablewire.server.store.errors import StoreError
from tablewire.server.store.sqlite.schema import bring_up_to_date, stored_format

BUSY_SECONDS = 5.0

_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full; free some space",
    sqlite3.SQLITE_IOERR: "a read or a write failed; the disk may be full, read-only or failing",
    sqlite3.SQLITE_BUSY: "another program has locked the file; unless it is an import, close it",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only; let this user write to both",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened; the file and its folder must be writable",
    sqlite3.SQLITE_CORRUPT: "the file is damaged; export the rooms that open, or restore a backup",
    sqlite3.SQLITE_NOTADB: "the file is not a Tablewire store, or its start is damaged",
}


def describe_failure(error: Exception) -> str:
    """Name the cause of a failure, and the way out where there is one."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    # The low byte is the family of SQLite's extended code.
    return _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, str(error))


def open_file(path: Path, *, writing: bool) -> sqlite3.Connection:
    """Open a store; for `writing`, make it if it is new. A refused file is left as it is."""
    db = None
    try:
        if not path.exists():
            if not writing:
                raise StoreError("there is no such file")
            path.parent.mkdir(parents=True, exist_ok=True)
            # The file holds the rooms' secrets. SQLite gives its side files the same mode.
            path.touch(mode=0o600)
        db = sqlite3.connect(path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        if writing:
            _prepare(db)
        elif not stored_format(db):
            raise StoreError("it is empty")
    except (OSError, sqlite3.Error, StoreError) as error:
        if db:
            db.close()
        raise StoreError(f"Cannot use the store {path}: {describe_failure(error)}.") from None
    return db


def copy_file(path: Path, target: Path) -> int:
    """Copy a store as it is at one moment, holding up no writer. Give its number of rooms."""
    with closing(open_file(path, writing=False)) as db, closing(sqlite3.connect(target)) as copy:
        try:
            db.backup(copy)
            # Without a WAL the copy is one file, which opens on a read-only disk too.
            copy.execute("PRAGMA journal_mode = DELETE")
            if copy.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise StoreError(_CAUSES[sqlite3.SQLITE_CORRUPT])
            return int(copy.execute("SELECT count(*) FROM rooms").fetchone()[0])
        except (sqlite3.Error, StoreError) as error:
            raise StoreError(f"Cannot back up {path}: {describe_failure(error)}.") from None


def _prepare(db: sqlite3.Connection) -> None:
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("BEGIN IMMEDIATE")
    bring_up_to_date(db)
    db.execute("COMMIT")
    _switch_to_wal(db)


def _switch_to_wal(db: sqlite3.Connection) -> None:
    # SQLite does not always wait for this lock, which two servers starting at once both want.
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
