"""The tables of a SQLite store, and the version of their format."""

from sqlite3 import Connection

from tablewire.server.store.errors import StoreError, newer_format
from tablewire.server.store.records import FORMAT

APPLICATION_ID = int.from_bytes(b"TblW")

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
    if not stored_format(db):
        for statement in _SCHEMA:
            db.execute(statement)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    # This write finds out now, and not in mid-game, if the file is read-only.
    db.execute(f"PRAGMA user_version = {FORMAT}")
