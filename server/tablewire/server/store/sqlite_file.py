"""Opening a SQLite file: its format, schema and settings."""

import sqlite3
import time
from pathlib import Path

from tablewire.server.store import FORMAT, StoreError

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
)


def open_file(path: Path) -> sqlite3.Connection:
    """Open a store for writing, making it if it is new. A file that is refused is left as it is."""
    db = None
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            # It holds the rooms' secrets, and SQLite gives its side files the same mode.
            path.touch(mode=0o600)
        db = sqlite3.connect(path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        _prepare(db)
    except (OSError, sqlite3.Error, StoreError) as error:
        if db:
            db.close()
        cause = error.strerror if isinstance(error, OSError) else error
        raise StoreError(f"Cannot use the store {path}: {cause}.") from None
    return db


def _prepare(db: sqlite3.Connection) -> None:
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("BEGIN IMMEDIATE")
    application, version, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application == version == tables == 0:
        for statement in _SCHEMA:
            db.execute(statement)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    elif application != APPLICATION_ID:
        raise StoreError("it is some other program's database")
    elif version > FORMAT:
        raise StoreError(
            f"it has format {version} and this Tablewire reads up to {FORMAT}; upgrade Tablewire"
        )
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
