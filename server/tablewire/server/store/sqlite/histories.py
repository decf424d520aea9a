"""Writing and deleting a long log in short transactions, between which other rooms commit.

A history that no room has is loose. It is either being imported, or waiting to be deleted.
"""

import time
from collections.abc import Iterable
from functools import partial
from sqlite3 import Connection

from tablewire.server.store.errors import StoreError
from tablewire.server.store.records import BYTES_A_READ, LogRecord, in_batches
from tablewire.server.store.sqlite.schema import APPEND, log_values
from tablewire.server.store.sqlite.writer import Writer

ROWS_A_TRANSACTION = 500
# An import that has written nothing for this long is taken to have been killed.
ABANDONED_SECONDS = 600.0
_DISCARDED = 0.0


async def write_loose(writer: Writer, history: int, log: Iterable[LogRecord]) -> int:
    """Write a log as a loose history, and give its size."""

    def begin(db: Connection) -> None:
        db.execute("INSERT INTO loose_histories VALUES (?, ?)", (history, time.time()))

    def append(batch: list[LogRecord], db: Connection) -> None:
        _keep_alive(db, history)
        db.executemany(APPEND, ((history, *log_values(entry)) for entry in batch))

    await writer.run(begin, writes=True)
    size = 0
    for batch in in_batches(log, ROWS_A_TRANSACTION):
        await writer.run(partial(append, batch), writes=True)
        size += sum(entry.size for entry in batch)
    return size


def adopt(db: Connection, history: int) -> None:
    """Make a history no longer loose, in the transaction that gives it to a room."""
    _keep_alive(db, history)
    db.execute("DELETE FROM loose_histories WHERE history = ?", (history,))


def abandon(history: int, db: Connection) -> None:
    """Give up an import, unless a room has its history after all."""
    query = "UPDATE loose_histories SET written_at = ? WHERE history = ?"
    db.execute(query, (_DISCARDED, history))


def delete_room(db: Connection, room: str) -> bool:
    """Delete a room, and leave its history for `sweep`. Give False if there was no such room."""
    query = "INSERT INTO loose_histories SELECT history, ? FROM rooms WHERE id = ?"
    db.execute(query, (_DISCARDED, room))
    return db.execute("DELETE FROM rooms WHERE id = ?", (room,)).rowcount > 0


async def sweep(writer: Writer) -> None:
    """Delete each loose history that no import is writing."""

    def unwanted(db: Connection) -> list[int]:
        query = "SELECT history FROM loose_histories WHERE written_at < ?"
        return [row[0] for row in db.execute(query, (time.time() - ABANDONED_SECONDS,))]

    for history in await writer.run(unwanted):
        while await writer.run(partial(_delete_some, history), writes=True):
            pass


def _delete_some(history: int, db: Connection) -> bool:
    """Tell whether any rows are left."""
    query = "UPDATE loose_histories SET written_at = ? WHERE history = ?"
    if not db.execute(query, (_DISCARDED, history)).rowcount:
        return False
    query = (
        "SELECT seq, length(events) + length(effect) FROM log WHERE history = ?"
        " ORDER BY seq LIMIT ?"
    )
    last, size = None, 0
    for seq, length in db.execute(query, (history, ROWS_A_TRANSACTION)).fetchall():
        if size < BYTES_A_READ:
            last, size = seq, size + length
    if last is None:
        db.execute("DELETE FROM loose_histories WHERE history = ?", (history,))
        return False
    db.execute("DELETE FROM log WHERE history = ? AND seq <= ?", (history, last))
    return True


def _keep_alive(db: Connection, history: int) -> None:
    query = "UPDATE loose_histories SET written_at = ? WHERE history = ? AND written_at != ?"
    if not db.execute(query, (time.time(), history, _DISCARDED)).rowcount:
        raise StoreError("the import stood still for so long that its rows were cleared away")
