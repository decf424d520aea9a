"""Copying a store as it is at one moment, while it is written."""

import shutil
import sqlite3
import threading
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO

from tablewire.server.store.drafts import named_draft
from tablewire.server.store.errors import StoreError
from tablewire.server.store.sqlite.failures import DAMAGED
from tablewire.server.store.sqlite.raw_file import JOURNAL_KIND_AT, WITHOUT_WAL

_PAGES_A_STEP = 1000
_INSTRUCTIONS_A_STEP = 1_000_000


def copy_store(
    db: sqlite3.Connection, target: BinaryIO, folder: Path, stop: threading.Event | None = None
) -> int:
    """Write a checked copy to `target`, by way of a file in `folder`. Give its number of rooms."""
    stop = stop or threading.Event()

    def give_up_if_stopped(*_progress: int) -> None:
        if stop.is_set():
            raise StoreError("it was stopped")

    # SQLite can only open a file by name. This one loses its name before it holds anything.
    with (
        named_draft(folder.absolute()) as (name, scratch),
        closing(sqlite3.connect(f"{name.as_uri()}?nolock=1", uri=True)) as copy,
        closing(sqlite3.connect(f"{name.as_uri()}?mode=ro&nolock=1", uri=True)) as checked,
    ):
        copy.execute("PRAGMA journal_mode = OFF")
        copy.execute("PRAGMA synchronous = OFF")
        # Windows cannot delete a file that is open.
        with suppress(PermissionError):
            name.unlink()
        # Outside a transaction, each write to the store would start the copy again.
        db.execute("BEGIN")
        with db:
            db.execute("PRAGMA user_version").fetchall()
            db.backup(copy, pages=_PAGES_A_STEP, progress=give_up_if_stopped)
        # Without a WAL the copy is one file, which opens on a read-only disk too.
        scratch.seek(JOURNAL_KIND_AT)
        scratch.write(WITHOUT_WAL)
        scratch.seek(0)
        scratch.flush()
        checked.set_progress_handler(stop.is_set, _INSTRUCTIONS_A_STEP)
        rooms = _count_rooms_if_whole(checked)
        shutil.copyfileobj(scratch, target)
        return rooms


def _count_rooms_if_whole(db: sqlite3.Connection) -> int:
    try:
        if db.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
            return int(db.execute("SELECT count(*) FROM rooms").fetchone()[0])
    except sqlite3.Error as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_CORRUPT:
            raise
    raise StoreError(DAMAGED)
