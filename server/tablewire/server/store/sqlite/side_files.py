"""The files and folders beside a store, whose names are the store's with an ending."""

import itertools
import os
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path

WAL, SHM, JOURNAL = "-wal", "-shm", "-journal"
LOCK, BACKUPS = "-lock", "-backups"


def beside(store: Path, ending: str) -> Path:
    # SQLite puts its side files beside the target of a symbolic link.
    return Path(os.path.realpath(store) + ending)


def size_of(file: Path) -> int:
    """A missing file counts as empty."""
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return 0


def time_for_a_name() -> str:
    return f"{datetime.now():%Y-%m-%d-%H%M%S}"


def new_folder_for_replaced(store: Path) -> Path:
    stem = beside(store, f"-replaced-{time_for_a_name()}")
    names = itertools.chain([stem], (Path(f"{stem}-{number}") for number in itertools.count(2)))
    folder = next(name for name in names if not name.exists())
    folder.mkdir(mode=0o700)
    give_to_owner(folder, store)
    return folder


def give_to_owner(made: Path | int, store: Path) -> None:
    """What root makes for another user's store must not shut that user's server out."""
    if sys.platform != "win32" and os.geteuid() == 0:
        with suppress(OSError):
            owner = (store if store.exists() else store.parent).stat()
            os.chown(made, owner.st_uid, owner.st_gid, follow_symlinks=isinstance(made, int))
