"""The tables of a SQLite store, and the version of their format."""

import secrets
from itertools import starmap
from operator import attrgetter
from sqlite3 import Connection

import attrs

from tablewire.server.store.columns import log_columns
from tablewire.server.store.errors import StoreError, newer_format
from tablewire.server.store.format.upgrade import LANDMARKS, Migration
from tablewire.server.store.records import FORMAT, LogRecord, PartRecord, size_of_parts

APPLICATION_ID = int.from_bytes(b"TblW")

LOG_COLUMNS = tuple(attrs.fields_dict(LogRecord))
APPEND = f"INSERT INTO log (history, {', '.join(LOG_COLUMNS)}) VALUES (?{', ?' * len(LOG_COLUMNS)})"
log_values = attrgetter(*LOG_COLUMNS)

_STATE_TABLES = (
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
    "CREATE TABLE probe (id INTEGER PRIMARY KEY, noise BLOB NOT NULL)",
)

# What format 2 has in place of format 1's log. Log rows belong to a numbered history and not
# to a room, so that a long one can be written or deleted bit by bit while no room has it.
_LOG_TABLES = (
    "ALTER TABLE rooms ADD history INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE rooms ADD size INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE rooms ADD since_snapshot INTEGER NOT NULL DEFAULT 0",
    """CREATE TABLE log (
        history INTEGER NOT NULL, seq INTEGER NOT NULL, last_seq INTEGER NOT NULL,
        at TEXT NOT NULL, seat TEXT, action_id TEXT, audience TEXT, undoes INTEGER,
        undo_by TEXT, reverses INTEGER NOT NULL DEFAULT 0, gone TEXT, amended_for TEXT,
        action TEXT NOT NULL, args BLOB NOT NULL, result BLOB NOT NULL, effect BLOB NOT NULL,
        events BLOB NOT NULL, snapshot BLOB,
        PRIMARY KEY (history, seq),
        UNIQUE (history, seat, action_id)
    )""",
    "CREATE INDEX log_events ON log (history, seq) WHERE audience IS NOT NULL",
    "CREATE INDEX log_snapshots ON log (history, seq) WHERE snapshot IS NOT NULL",
    "CREATE TABLE loose_histories (history INTEGER PRIMARY KEY, written_at REAL NOT NULL)",
)


def new_history() -> int:
    # SQLite stores a number of this size in six bytes.
    return secrets.randbelow(2**47 - 1) + 1


def stored_format(db: Connection) -> int:
    """Give the file's format, or 0 if it is empty. Refuse a file that this version cannot read."""
    application, version, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application == version == tables == 0:
        return 0
    if application != APPLICATION_ID:
        raise StoreError("it is some other program's database")
    if version > FORMAT:
        raise newer_format(version)
    return int(version)


def bring_up_to_date(db: Connection) -> None:
    """Give the file the current format, inside the caller's write transaction."""
    version = stored_format(db)
    if version == 0:
        for statement in (*_STATE_TABLES, *_LOG_TABLES):
            db.execute(statement)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    elif version == 1:
        _migrate(db)
    # This write finds out now, and not in mid-game, if the file is read-only.
    db.execute(f"PRAGMA user_version = {FORMAT}")


def read_parts(db: Connection, room: str) -> list[PartRecord]:
    query = "SELECT part, key, value FROM parts WHERE room = ? ORDER BY position"
    return [PartRecord(*row) for row in db.execute(query, (room,))]


def _migrate(db: Connection) -> None:
    """A server of format 1 that still has the file open can store nothing after this."""
    db.execute("ALTER TABLE log RENAME TO old_log")
    for statement in _LOG_TABLES:
        db.execute(statement)
    rooms = db.execute("SELECT id, seq FROM rooms").fetchall()
    migration = Migration(sum(seq for _, seq in rooms))
    rows = f"SELECT {log_columns(1)} FROM old_log WHERE room = ?"
    rewrite = "UPDATE parts SET value = ? WHERE room = ? AND part = ? AND key = ?"
    for room, _ in rooms:
        landmarks, old_log = (
            starmap(LogRecord, db.execute(f"{rows} {which}", (room,)))
            for which in (f"AND {LANDMARKS}", "ORDER BY seq DESC")
        )
        parts, log = migration.upgraded(room, read_parts(db, room), landmarks, old_log)
        db.executemany(rewrite, ((part.value, room, part.part, part.key) for part in parts))
        history, size = new_history(), size_of_parts(parts)
        for entry in log:
            db.execute(APPEND, (history, *log_values(entry)))
            size += entry.size
        update = "UPDATE rooms SET history = ?, size = ?, epoch = '' WHERE id = ?"
        db.execute(update, (history, size, room))
    db.execute("DROP TABLE old_log")
