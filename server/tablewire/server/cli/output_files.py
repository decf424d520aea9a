"""Writing a file that holds secrets, whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import click

from tablewire.server.store.location import StoreLocation

FILE = click.Path(dir_okay=False, path_type=Path)
force_option = click.option("--force", is_flag=True, help="Write over the file if there is one.")


@contextmanager
def drafting(file: Path, force: bool, location: StoreLocation) -> Iterator[Path]:
    """Give a draft that only this user can read. It becomes the file once it is whole, on disk."""
    try:
        file = file.resolve()
        store = f"{location.resolve()}" if isinstance(location, Path) else None
        if store and str(file) in (store, f"{store}-wal", f"{store}-shm"):
            raise click.ClickException(f"{file} is the store itself; choose another name.")
        if file.exists() and not (force and file.is_file()):
            raise click.ClickException(f"{file} exists; choose another name, or give --force.")
        with tempfile.TemporaryDirectory(prefix=".tablewire-", dir=file.parent) as folder:
            draft = Path(folder, "draft")
            draft.touch(mode=0o600)
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written)
            draft.replace(file)
    except OSError as error:
        raise click.ClickException(f"Cannot write {file}: {error.strerror}.") from None


@contextmanager
def writing(file: Path, force: bool, location: StoreLocation) -> Iterator[BinaryIO]:
    with drafting(file, force, location) as draft, draft.open("wb") as opened:
        yield opened
