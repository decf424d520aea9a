"""Putting a backup in a store's place."""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import BinaryIO

from tablewire.server.store.drafts import drafting, sync_folder
from tablewire.server.store.errors import StoreError
from tablewire.server.store.sqlite.copying import copy_store
from tablewire.server.store.sqlite.failures import DAMAGED, IN_USE, describe_failure
from tablewire.server.store.sqlite.file import BUSY_SECONDS, open_for_reading
from tablewire.server.store.sqlite.lock import WriteLock, try_lock
from tablewire.server.store.sqlite.side_files import (
    JOURNAL,
    SHM,
    WAL,
    beside,
    give_to_owner,
    new_folder_for_replaced,
)

# The start and length of the bytes that SQLite keeps locked in each file while a store is open.
# The -shm tells even if the store itself has been moved.
_LOCKED_WHILE_OPEN = {"": (0x4000_0000, 512), SHM: (128, 1)}


def restore_file(backup: Path, store: Path, confirm: Callable[[int], None]) -> Path | None:
    """Replace the store in one step. Give the folder that keeps what was there, if anything was.

    `confirm` is given the checked backup's number of rooms, and may raise to call it off.
    """
    store = beside(store, "")
    try:
        with ExitStack() as held:
            _open_unused(store, held)
        store.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as locked:
            with drafting(store) as draft, ExitStack() as held:
                confirm(_copy_backup(backup, draft, store.parent))
                give_to_owner(draft.fileno(), store)
                locked.enter_context(locked.enter_context(closing(WriteLock(store, BUSY_SECONDS))))
                kept = _keep(_open_unused(store, held), store)
                # SQLite would roll an old journal back into the new file.
                beside(store, JOURNAL).unlink(missing_ok=True)
            # If we are killed here, the next start sees that the WAL is not the new file's.
            for ending in (SHM, WAL):
                beside(store, ending).unlink(missing_ok=True)
            sync_folder(store.parent)
    except (OSError, StoreError) as error:
        raise StoreError(f"Cannot restore {store}: {describe_failure(error)}.") from None
    return kept


def _copy_backup(backup: Path, draft: BinaryIO, folder: Path) -> int:
    try:
        with closing(open_for_reading(backup)) as db:
            return copy_store(db, draft, folder)
    except (sqlite3.Error, StoreError) as error:
        cause = describe_failure(error).replace(DAMAGED, "it is damaged; try an earlier one")
        raise StoreError(f"nothing was changed, as {backup} cannot be used: {cause}") from None


def _open_unused(store: Path, held: ExitStack) -> dict[str, BinaryIO]:
    """Open the store's files by name, and refuse if another process has the store open."""
    files: dict[str, BinaryIO] = {}
    for ending in ("", WAL, SHM, JOURNAL):
        path = beside(store, ending)
        with suppress(FileNotFoundError):
            file = files[path.name] = held.enter_context(path.open("rb+"))
            locked_bytes = _LOCKED_WHILE_OPEN.get(ending)
            if locked_bytes and not try_lock(file.fileno(), *locked_bytes):
                raise StoreError(IN_USE)
    return files


def _keep(files: dict[str, BinaryIO], store: Path) -> Path | None:
    """Copy the files, not move them, so that a kill never leaves the store's name without one."""
    if not files:
        return None
    folder = new_folder_for_replaced(store)
    try:
        for name, file in files.items():
            with drafting(folder / name) as copy:
                file.seek(0)
                shutil.copyfileobj(file, copy)
                give_to_owner(copy.fileno(), store)
    except BaseException:
        shutil.rmtree(folder)
        raise
    sync_folder(folder.parent)
    return folder
