"""The tables of a PostgreSQL store, and the version of their format."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import attrs

from tablewire.server.store.columns import log_columns
from tablewire.server.store.errors import StoreError, newer_format
from tablewire.server.store.format.spool import Spool
from tablewire.server.store.format.upgrade import LANDMARKS, Migration
from tablewire.server.store.postgres.database import Database
from tablewire.server.store.records import (
    BYTES_A_READ,
    FORMAT,
    LogRecord,
    PartRecord,
    in_batches,
    size_of_parts,
)

if TYPE_CHECKING:
    from tablewire.server.store.postgres.database import Connection

# For a migration, which other nodes that start meanwhile wait for.
MIGRATION_SECONDS = 24 * 3600.0
_ROWS_A_READ = 1000

_LOCK = f"SELECT pg_advisory_xact_lock({int.from_bytes(b'TblW')})"

_STATE_TABLES = f"""
    CREATE SCHEMA IF NOT EXISTS tablewire;
    CREATE TABLE IF NOT EXISTS format AS SELECT {FORMAT} AS version;
    CREATE TABLE IF NOT EXISTS rooms (
        id text COLLATE "C" PRIMARY KEY, name text NOT NULL, system text NOT NULL,
        created text COLLATE "C" NOT NULL, seq bigint NOT NULL, epoch text NOT NULL,
        keys bytea NOT NULL DEFAULT ''
    ) WITH (fillfactor = 50);
    CREATE TABLE IF NOT EXISTS parts (
        position bigint GENERATED ALWAYS AS IDENTITY,
        room text COLLATE "C" NOT NULL REFERENCES rooms ON DELETE CASCADE,
        part text COLLATE "C" NOT NULL, key text COLLATE "C" NOT NULL, value bytea NOT NULL,
        PRIMARY KEY (room, part, key)
    ) WITH (fillfactor = 70);
"""

# What format 2 has in place of format 1's log. A node of format 1 gives no `last_seq`, and so
# can store nothing here.
_LOG_TABLES = """
    ALTER TABLE rooms ADD IF NOT EXISTS size bigint NOT NULL DEFAULT 0,
        ADD IF NOT EXISTS since_snapshot bigint NOT NULL DEFAULT 0;
    CREATE TABLE IF NOT EXISTS log (
        seq bigint NOT NULL, last_seq bigint NOT NULL, undoes bigint,
        room text COLLATE "C" NOT NULL REFERENCES rooms ON DELETE CASCADE,
        at text NOT NULL, seat text COLLATE "C", action_id text COLLATE "C",
        undo_by text, reverses boolean NOT NULL DEFAULT false, gone text, amended_for text,
        audience text, action text NOT NULL, args bytea NOT NULL, result bytea NOT NULL,
        events bytea NOT NULL, effect bytea NOT NULL, snapshot bytea,
        CONSTRAINT log_seqs PRIMARY KEY (room, seq),
        CONSTRAINT log_action_ids UNIQUE (action_id, seat, room)
    );
    CREATE INDEX IF NOT EXISTS log_events ON log (room, seq) WHERE audience IS NOT NULL;
    CREATE INDEX IF NOT EXISTS log_snapshots ON log (room, seq) WHERE snapshot IS NOT NULL;
"""


async def prepare(database: Database, *, writing: bool) -> int:
    """Give the store's format. For `writing`, first make the store or bring it up to date."""
    async with database.connection() as db:
        if await db.fetchval("SHOW server_encoding") not in ("UTF8", "SQL_ASCII"):
            raise StoreError("names need a database whose encoding is UTF8")
        if await db.fetchval("SELECT to_regclass('tablewire.format')") is None:
            if not writing:
                raise StoreError("it is empty")
            # One message is one transaction, so a node that freezes cannot keep the lock.
            await db.execute(f"{_LOCK}; {_STATE_TABLES} {_LOG_TABLES}")
        version = int(await db.fetchval("SELECT version FROM format"))
    if version > FORMAT:
        raise newer_format(version)
    if version == FORMAT or not writing:
        return version
    async with database.transaction() as db:
        await _migrate(db)
    return FORMAT


def within_a_read(rows: str, blobs: str, order: str) -> str:
    """Cut a query's rows off after the one that takes the columns in `blobs` past BYTES_A_READ."""
    size = " + ".join(f"octet_length({column})" for column in blobs.split())
    return f"""
        SELECT * FROM (
            SELECT *, sum({size}) OVER (ORDER BY {order}) - ({size}) AS bytes_before
            FROM ({rows}) AS wanted
        ) AS counted WHERE bytes_before < {BYTES_A_READ} ORDER BY {order}
    """


async def copy_log(db: "Connection", room: str, log: Iterable[LogRecord]) -> int:
    """Add rows to a room's log, and give their size."""
    size = 0
    for batch in in_batches(log, _ROWS_A_READ):
        await db.copy_records_to_table(
            "log",
            columns=["room", *attrs.fields_dict(LogRecord)],
            records=[(room, *attrs.astuple(entry, recurse=False)) for entry in batch],
        )
        size += sum(entry.size for entry in batch)
    return size


async def _migrate(db: "Connection") -> None:
    await db.execute(
        "SET LOCAL lock_timeout = 0; SET LOCAL statement_timeout = 0;"
        f"SET LOCAL idle_in_transaction_session_timeout = '10min'; {_LOCK}",
        timeout=MIGRATION_SECONDS,
    )
    if await db.fetchval("SELECT version FROM format") == FORMAT:
        return
    await db.execute(
        # Without statistics, as after an import, each page that we read would sort the whole log.
        f"LOCK rooms, log; ANALYZE log; ALTER TABLE log RENAME TO old_log; {_LOG_TABLES}",
        timeout=MIGRATION_SECONDS,
    )
    rooms = await db.fetch("SELECT id, seq FROM rooms")
    migration = Migration(sum(seq for _, seq in rooms))
    for room, _ in rooms:
        query = "SELECT part, key, value FROM parts WHERE room = $1 ORDER BY position"
        old_parts = [PartRecord(*row) for row in await db.fetch(query, room)]
        query = f"SELECT {log_columns(1)} FROM old_log WHERE room = $1 AND {LANDMARKS}"
        rows = await db.fetch(query, room, timeout=MIGRATION_SECONDS)
        landmarks = (LogRecord(*row) for row in rows)
        with Spool() as old_log:
            await _read_old_log(db, room, old_log, migration)
            parts, log = migration.upgraded(room, old_parts, landmarks, old_log.newest_first())
            await db.executemany(
                "UPDATE parts SET value = $1 WHERE room = $2 AND part = $3 AND key = $4",
                [(part.value, room, part.part, part.key) for part in parts],
            )
            size = size_of_parts(parts) + await copy_log(db, room, log)
        await db.execute("UPDATE rooms SET size = $2, epoch = '' WHERE id = $1", room, size)
    await db.execute(
        f"DROP TABLE old_log; UPDATE format SET version = {FORMAT}", timeout=MIGRATION_SECONDS
    )


async def _read_old_log(db: "Connection", room: str, into: Spool, migration: Migration) -> None:
    rows = f"""
        SELECT {log_columns(1)} FROM old_log WHERE room = $1 AND seq > $2
        ORDER BY seq LIMIT {_ROWS_A_READ}
    """
    after = 0
    while page := await db.fetch(within_a_read(rows, "args events effect", "seq"), room, after):
        for row in page:
            into.append(LogRecord(*row[:-1]))
        after = page[-1]["seq"]
        migration.report_progress()
