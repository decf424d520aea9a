"""A SQLite file: its format, schema and settings, what can go wrong with it, and copying it."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from tablewire.server.store import FORMAT, StoreError, newer_format

APPLICATION_ID = int.from_bytes(b"TblW")
BUSY_SECONDS = 5.0

_SCHEMA = (
    """CREATE TABLE rooms (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, system TEXT NOT NULL, created TEXT NOT NULL,
        seq INTEGER NOT NULL, epoch TEXT NOT NULL
    )""",
    """CREATE TABLE keys (
        room TEXT PRIMARY KEY REFERENCES rooms ON DELETE CASCADE, value BLOB NOT NULL
    )""",
    """CREATE TABLE parts (
        position INTEGER PRIMARY KEY,
        room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
        part TEXT NOT NULL, key TEXT NOT NULL, value BLOB NOT NULL,
        UNIQUE (room, part, key)
    )""",
    """CREATE TABLE log (
        room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
        seq INTEGER NOT NULL, at TEXT NOT NULL, seat TEXT, action_id TEXT,
        audience TEXT, undoes INTEGER, action TEXT NOT NULL,
        args BLOB NOT NULL, result BLOB NOT NULL, events BLOB NOT NULL, effect BLOB NOT NULL,
        PRIMARY KEY (room, seq),
        UNIQUE (room, seat, action_id)
    )""",
    "CREATE TABLE probe (id INTEGER PRIMARY KEY, noise BLOB NOT NULL)",
)

_TROUBLES = {
    sqlite3.SQLITE_FULL: "the disk is full; free some space",
    sqlite3.SQLITE_IOERR: "a read or a write failed; the disk may be full, read-only or failing",
    sqlite3.SQLITE_BUSY: "another program has locked the file; unless it is an import, close it",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only; let this user write to both",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened; the file and its folder must be writable",
    sqlite3.SQLITE_CORRUPT: "the file is damaged; export the rooms that open, or restore a backup",
    sqlite3.SQLITE_NOTADB: "the file is not a Tablewire store, or its start is damaged",
}


def trouble(error: Exception) -> str:
    """Name the cause of a failure, and the way out where there is one."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    # The low byte is the family of SQLite's extended code.
    return _TROUBLES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, str(error))


def open_file(path: Path, *, writing: bool) -> sqlite3.Connection:
    """Open a store; for `writing`, make it if it is new. A refused file is left as it is."""
    db = None
    try:
        if not path.exists():
            if not writing:
                raise StoreError("there is no such file")
            path.parent.mkdir(parents=True, exist_ok=True)
            # It holds the rooms' secrets, and SQLite gives its side files the same mode.
            path.touch(mode=0o600)
        db = sqlite3.connect(path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        if writing:
            _prepare(db)
        elif _is_new(db):
            raise StoreError("it is empty")
    except (OSError, sqlite3.Error, StoreError) as error:
        if db:
            db.close()
        raise StoreError(f"Cannot use the store {path}: {trouble(error)}.") from None
    return db


def copy_file(path: Path, target: Path) -> int:
    """Copy a store as it is at one moment, holding up no writer. Give its number of rooms."""
    with closing(open_file(path, writing=False)) as db, closing(sqlite3.connect(target)) as copy:
        try:
            db.backup(copy)
            # So that the copy is one file, which opens on a read-only disk too.
            copy.execute("PRAGMA journal_mode = DELETE")
            if copy.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise StoreError(_TROUBLES[sqlite3.SQLITE_CORRUPT])
            return int(copy.execute("SELECT count(*) FROM rooms").fetchone()[0])
        except (sqlite3.Error, StoreError) as error:
            raise StoreError(f"Cannot back up {path}: {trouble(error)}.") from None


def _is_new(db: sqlite3.Connection) -> bool:
    """Tell an empty file from a store that this version reads, and refuse anything else."""
    application, version, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application == version == tables == 0:
        return True
    if application != APPLICATION_ID:
        raise StoreError("it is some other program's database")
    if version > FORMAT:
        raise newer_format(version)
    return False


def _prepare(db: sqlite3.Connection) -> None:
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("BEGIN IMMEDIATE")
    if _is_new(db):
        for statement in _SCHEMA:
            db.execute(statement)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    # Also finds out now, and not in mid-game, that the file cannot be written.
    db.execute(f"PRAGMA user_version = {FORMAT}")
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
