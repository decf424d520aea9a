"""`tablewire backup`, `export` and `import`. They open the store itself, served or not."""

import asyncio
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import attrs
import click

from tablewire.server.cli.options import store_option
from tablewire.server.cli.rooms import find_room

if TYPE_CHECKING:
    from tablewire.server.store.places import Place

# A log shorter than this is done before a bar could be read.
LONG_LOG = 2_000

_FILE = click.Path(dir_okay=False, path_type=Path)
_force_option = click.option("--force", is_flag=True, help="Write over the file if there is one.")


@click.command()
@click.argument("file", type=_FILE)
@_force_option
@store_option
def backup(file: Path, force: bool, place: "Place") -> None:
    """Copy the whole SQLite store to FILE. It is safe while the server runs."""
    from tablewire.server.store.sqlite_file import copy_file

    if not isinstance(place, Path):
        raise click.ClickException(
            "Back up PostgreSQL with its own tool: pg_dump --schema=tablewire --file=FILE URL"
        )
    with _writing(file, force, place) as draft:
        rooms = copy_file(place, draft)
    click.echo(f"Backed up {rooms:,} room{'' if rooms == 1 else 's'} to {file}.")


@click.command()
@click.argument("room")
@click.option(
    "--out",
    "-o",
    type=_FILE,
    help="Else standard output, or at a terminal a file named after the room.",
)
@_force_option
@store_option
def export(room: str, out: Path | None, force: bool, place: "Place") -> None:
    """Write ROOM, named by its id or its name, as JSON: its state, seats, history and undo."""
    asyncio.run(_export(room, out, force, place))


async def _export(room: str, out: Path | None, force: bool, place: "Place") -> None:
    from tablewire.server.exports import BadExport, export_lines
    from tablewire.server.store.places import opened

    async with opened(place, writing=False) as store:
        found = find_room([attrs.asdict(r) | {"room": r.id} for r in await store.rooms()], room)
        name = found["name"]
        if out == Path("-"):
            out = None
        elif out is None and sys.stdout.isatty():
            out = Path(re.sub(r"\W+", "-", name).strip("-")[:50] or "room").with_suffix(".json")
        try:
            stored = await store.read(found["id"])
            if stored is None:
                raise BadExport("it has no keys, or has just been deleted")
            with _output(out, force, place) as file, _bar("Exporting", stored.record.seq) as tick:
                async for line in export_lines(store, stored, tick):
                    file.write(line)
        except BadExport as error:
            raise BadExport(f"Cannot export “{name}”: {error}.") from None
    where = f" to {out}" if out else ""
    click.echo(f"Exported “{name}”{where}. It holds the room's secrets and links.", err=not out)


@click.command("import")
@click.argument("file", type=_FILE)
@click.option("--replace", is_flag=True, help="If the room is here, discard it for the file's.")
@store_option
def import_(file: Path, replace: bool, place: "Place") -> None:
    """Add the room that FILE holds: all of it, or nothing. It is safe while the server runs."""
    from tablewire.server.exports import BadExport

    try:
        with file.open("rb") as source:
            if not source.seekable():
                raise BadExport("it is read twice, so it must be a file and not a pipe")
            asyncio.run(_import(source, replace, place))
    except (BadExport, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise BadExport(f"Cannot import {file}: {cause}. Nothing was changed.") from None


async def _import(source: BinaryIO, replace: bool, place: "Place") -> None:
    from tablewire.server.exports import BadExport, Export
    from tablewire.server.store import RoomExists, StoreError
    from tablewire.server.store.places import opened, shown

    found = Export(source)
    record = found.room.record
    # Checked before the store is opened, as other rooms wait while SQLite is being written.
    with _bar("Checking ", record.seq) as tick:
        for _ in found.log(tick, thorough=True):
            # Lets Ctrl-C in.
            await asyncio.sleep(0)
    async with opened(place) as store:
        # Closing the file on Ctrl-C makes the store's thread stop reading it, and roll back.
        with source, _bar("Importing", record.seq) as tick:
            try:
                await store.create(found.room, found.log(tick, thorough=False), replace=replace)
            except StoreError as error:
                # It may have failed as it committed, so nothing is claimed about the store.
                raise StoreError(f"The store failed during the import: {error}.") from None
            except RoomExists:
                raise BadExport(
                    f"room {record.id} is already here; --replace discards it for the file's"
                ) from None
    click.echo(f"Imported “{record.name}”, room {record.id}, into {shown(place)}.")
    click.echo("Its links still work, with this server's address before the #.")


@contextmanager
def _bar(label: str, entries: int) -> Iterator[Callable[[], None]]:
    hidden = entries < LONG_LOG or not sys.stderr.isatty()
    with click.progressbar(
        length=entries, label=label, hidden=hidden, file=sys.stderr, update_min_steps=100
    ) as bar:
        yield lambda: bar.update(1)


@contextmanager
def _output(file: Path | None, force: bool, place: "Place") -> Iterator[BinaryIO]:
    if file:
        with _writing(file, force, place) as draft, draft.open("wb") as opened:
            yield opened
        return
    try:
        with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
            yield stream
    except OSError as error:
        raise click.ClickException(f"Cannot write the export: {error.strerror}.") from None


@contextmanager
def _writing(file: Path, force: bool, place: "Place") -> Iterator[Path]:
    """Give a draft that only this user can read. It becomes the file once it is whole, on disk."""
    try:
        file = file.resolve()
        store = f"{place.resolve()}" if isinstance(place, Path) else None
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
