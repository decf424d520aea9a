"""A backup for each day that a store is served."""

import asyncio
import logging
import shutil
import sqlite3
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from datetime import date
from pathlib import Path

from tablewire.server.store.drafts import drafting
from tablewire.server.store.errors import StoreError
from tablewire.server.store.sqlite.file import (
    backups_folder,
    copy_file,
    explaining,
    open_for_reading,
)
from tablewire.server.store.sqlite.side_files import BACKUPS, WAL, beside, give_to_owner, size_of

logger = logging.getLogger(__name__)

# How soon a new day, a first room or a mended disk is noticed.
CHECK_SECONDS = 600.0
# A backup must leave this much of the disk for play.
SPARE_BYTES = 64 * 1024 * 1024

_DAILY = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9].sqlite3"


@asynccontextmanager
async def backing_up_daily(store: Path, keep: int) -> AsyncIterator[None]:
    """Keep `keep` daily backups, from a thread of their own, until the block ends."""
    stop = threading.Event()
    thread = threading.Thread(target=_run, args=(store, keep, stop), name="tablewire-backups")
    thread.start()
    try:
        yield
    finally:
        stop.set()
        await asyncio.to_thread(thread.join)


def _run(store: Path, keep: int, stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            back_up_day(store, date.today(), keep, stop)
        except StoreError as error:
            if not stop.is_set():
                logger.error("Today's backup failed, and will be tried again. %s", error)
        stop.wait(CHECK_SECONDS)


def back_up_day(store: Path, day: date, keep: int, stop: threading.Event | None = None) -> None:
    """Make the day's backup, unless there is one or the store has no rooms, and drop the oldest."""
    backup = beside(store, BACKUPS) / f"{day}.sqlite3"
    with explaining(f"Cannot back up {store}", store):
        if backup.exists() or not (rooms := _room_ids(store)):
            return
    try:
        folder = backups_folder(store)
        # The copy is on disk twice for a moment.
        needed = 2 * (size_of(store) + size_of(beside(store, WAL))) + SPARE_BYTES
        if shutil.disk_usage(folder).free < needed:
            raise StoreError(f"It needs {needed // 2**20:,} MiB free in {folder}.")
        with drafting(backup) as draft:
            copy_file(store, draft, folder, stop)
            give_to_owner(draft.fileno(), store)
        logger.info("Backed up the store to %s.", backup)
        _drop_oldest(backup, rooms, keep)
    except OSError as error:
        raise StoreError(f"Cannot write in {backup.parent}: {error.strerror}.") from None


def _drop_oldest(newest: Path, rooms: set[str], keep: int) -> None:
    # A backup that has none of today's rooms is of an earlier store, and may be all that is left.
    earlier = [
        backup
        for backup in sorted(newest.parent.glob(_DAILY), reverse=True)
        if backup != newest and _has_any_of(backup, rooms)
    ]
    for backup in earlier[keep - 1 :]:
        backup.unlink(missing_ok=True)


def _has_any_of(backup: Path, rooms: set[str]) -> bool:
    try:
        return not rooms.isdisjoint(_room_ids(backup))
    except (OSError, sqlite3.Error, StoreError):
        return False


def _room_ids(store: Path) -> set[str]:
    with closing(open_for_reading(store)) as db:
        return {room for (room,) in db.execute("SELECT id FROM rooms")}
