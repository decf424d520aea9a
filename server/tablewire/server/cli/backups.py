"""`tablewire backup`. It opens the store itself, served or not."""

from pathlib import Path

import click

from tablewire.server.cli.options import store_option
from tablewire.server.cli.output_files import FILE, drafting, force_option
from tablewire.server.store.location import StoreLocation


@click.command()
@click.argument("file", type=FILE)
@force_option
@store_option
def backup(file: Path, force: bool, location: StoreLocation) -> None:
    """Copy the whole SQLite store to FILE. It is safe while the server runs."""
    from tablewire.server.store.sqlite.file import copy_file

    if not isinstance(location, Path):
        raise click.ClickException(
            "Back up PostgreSQL with its own tool: pg_dump --schema=tablewire --file=FILE URL"
        )
    with drafting(file, force, location) as draft:
        rooms = copy_file(location, draft)
    click.echo(f"Backed up {rooms:,} room{'' if rooms == 1 else 's'} to {file}.")
