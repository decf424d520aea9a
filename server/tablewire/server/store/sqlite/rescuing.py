"""Saving a store whose file has been deleted, or had another moved over it, while it is open.

The system keeps a deleted file until it is closed, so until then nothing is lost.
"""

import logging
import shlex
import sqlite3
from pathlib import Path

from tablewire.server.store.drafts import drafting, sync_folder
from tablewire.server.store.errors import StoreError
from tablewire.server.store.sqlite.copying import copy_store
from tablewire.server.store.sqlite.failures import describe_failure
from tablewire.server.store.sqlite.side_files import give_to_owner, new_folder_for_replaced

logger = logging.getLogger(__name__)

# Not the store's own name, or a -wal in the same folder would be taken for the copy's.
RESCUED = "rescued.sqlite3"


def save_deleted(db: sqlite3.Connection, store: Path, folder: Path | None) -> bool:
    """Copy what `db` holds into `folder`, or into a new one. Give whether that worked."""
    try:
        folder = folder or new_folder_for_replaced(store)
        with drafting(folder / RESCUED) as draft:
            copy_store(db, draft, folder)
            give_to_owner(draft.fileno(), store)
        sync_folder(folder.parent)
    except (OSError, sqlite3.Error, StoreError) as error:
        logger.error(
            "The file that was %s has been deleted, and could not be saved: %s. That is tried "
            "again as the server stops, after which the file is gone.",
            store,
            describe_failure(error),
        )
        return False
    logger.warning(
        "The file that was %s has been deleted, but its rooms are saved, with every action. To go "
        "back to them, stop the server and run: tablewire %s",
        store,
        shlex.join(["restore", str(folder / RESCUED), "--store", str(store)]),
    )
    return True
