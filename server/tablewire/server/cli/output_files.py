"""The file that a command is asked to write, which holds secrets."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import click

from tablewire.server.store.drafts import drafting
from tablewire.server.store.location import StoreLocation
from tablewire.server.store.sqlite.side_files import JOURNAL, LOCK, SHM, WAL, beside

FILE = click.Path(dir_okay=False, path_type=Path)
force_option = click.option("--force", is_flag=True, help="Write over the file if there is one.")


@contextmanager
def writing(file: Path, force: bool, location: StoreLocation | None) -> Iterator[BinaryIO]:
    """Give a draft that only this user can read. It becomes the file once it is whole, on disk."""
    try:
        file = file.resolve()
        if isinstance(location, Path) and is_part_of_store(file, location):
            raise click.ClickException(f"{file} is the store itself; choose another name.")
        if file.exists() and not (force and file.is_file()):
            raise click.ClickException(f"{file} exists; choose another name, or give --force.")
        with drafting(file) as draft:
            yield draft
    except OSError as error:
        raise click.ClickException(f"Cannot write {file}: {error.strerror}.") from None


def is_part_of_store(file: Path, store: Path) -> bool:
    return any(file.resolve() == beside(store, end) for end in ("", WAL, SHM, JOURNAL, LOCK))
