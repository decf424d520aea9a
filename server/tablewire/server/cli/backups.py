"""`tablewire backup` and `restore`. They open the store itself."""

import shlex
from pathlib import Path

import click

from tablewire.server.cli.options import store_option
from tablewire.server.cli.output_files import FILE, force_option, is_part_of_store, writing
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
    with writing(file, force, location) as draft:
        rooms = copy_file(location, draft, file.resolve().parent)
    click.echo(f"Backed up {_counted(rooms)} to {file}.")


@click.command()
@click.argument("file", metavar="BACKUP", type=FILE)
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@store_option
def restore(file: Path, yes: bool, location: StoreLocation) -> None:
    """Put BACKUP in the place of the whole SQLite store, which is kept. Stop the server first."""
    from tablewire.server.store.sqlite.restoring import restore_file

    if not isinstance(location, Path):
        raise click.ClickException(
            "Restore PostgreSQL with its own tools: stop the servers, and load pg_dump's file "
            "into an empty database with psql --file=FILE URL"
        )
    if is_part_of_store(file, location):
        raise click.ClickException(f"{file} is the store itself; name a backup of it.")
    if _is_export(file):
        command = shlex.join(["import", str(file), "--replace", "--store", str(location)])
        raise click.ClickException(
            f"{file} is not a backup. If it is a room's export, run: tablewire {command}"
        )

    def confirm(rooms: int) -> None:
        click.echo(f"{file} is whole, and holds {_counted(rooms)}.")
        if not yes and location.exists():
            click.confirm(f"Put it in the place of every room in {location}?", abort=True)

    kept = restore_file(file, location, confirm)
    click.echo(f"Restored {location}." + (f" What was there is kept in {kept}." if kept else ""))


def _is_export(file: Path) -> bool:
    try:
        if not file.is_file():
            raise click.ClickException(f"Cannot read {file}: there is no such file.")
        with file.open(encoding="utf-8-sig", errors="replace") as opened:
            return opened.read(100).lstrip().startswith("{")
    except OSError as error:
        raise click.ClickException(f"Cannot read {file}: {error.strerror}.") from None


def _counted(rooms: int) -> str:
    return f"{rooms:,} room{'' if rooms == 1 else 's'}"
