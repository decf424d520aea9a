"""`tablewire export` and `import`. They open the store itself, served or not."""

import asyncio
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import attrs
import click

from tablewire.server.cli.options import store_option
from tablewire.server.cli.output_files import FILE, force_option, writing
from tablewire.server.cli.rooms import find_room

if TYPE_CHECKING:
    from tablewire.server.store.location import StoreLocation

# A log shorter than this is done before a bar could be read.
LONG_LOG = 2_000


@click.command()
@click.argument("room")
@click.option(
    "--out",
    "-o",
    type=FILE,
    help="Else standard output, or at a terminal a file named after the room.",
)
@force_option
@store_option
def export(room: str, out: Path | None, force: bool, location: "StoreLocation") -> None:
    """Write ROOM, named by its id or its name, as JSON: its state, seats, history and undo."""
    asyncio.run(_export(room, out, force, location))


async def _export(room: str, out: Path | None, force: bool, location: "StoreLocation") -> None:
    from tablewire.server.exports.document import BadExport
    from tablewire.server.exports.writing import export_lines
    from tablewire.server.store.opening import open_store

    async with open_store(location, writing=False) as store:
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
            with (
                _output(out, force, location) as file,
                _bar("Exporting", stored.record.seq) as progress,
            ):
                async for line in export_lines(store, stored, progress):
                    file.write(line)
        except BadExport as error:
            raise BadExport(f"Cannot export “{name}”: {error}.") from None
    where = f" to {out}" if out else ""
    click.echo(f"Exported “{name}”{where}. It holds the room's secrets and links.", err=not out)


@click.command("import")
@click.argument("file", type=FILE)
@click.option("--replace", is_flag=True, help="If the room is here, discard it for the file's.")
@store_option
def import_(file: Path, replace: bool, location: "StoreLocation") -> None:
    """Add the room that FILE holds: all of it, or nothing. It is safe while the server runs."""
    from tablewire.server.exports.document import BadExport

    try:
        with file.open("rb") as source:
            if not source.seekable():
                raise BadExport("it is read twice, so it must be a file and not a pipe")
            asyncio.run(_import(source, replace, location))
    except (BadExport, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise BadExport(f"Cannot import {file}: {cause}. Nothing was changed.") from None


async def _import(source: BinaryIO, replace: bool, location: "StoreLocation") -> None:
    from tablewire.server.exports.document import BadExport
    from tablewire.server.exports.reading import Export
    from tablewire.server.store.errors import RoomExists, StoreError
    from tablewire.server.store.location import describe_location
    from tablewire.server.store.opening import open_store

    found = Export(source)
    record = found.room.record
    # The file is checked before the store is opened, as other rooms wait while SQLite is written.
    with _bar("Checking ", record.seq) as progress:
        for _ in found.log(progress, thorough=True):
            # Lets Ctrl-C in.
            await asyncio.sleep(0)
    async with open_store(location) as store:
        # Closing the file on Ctrl-C makes the store's thread stop reading it, and roll back.
        with source, _bar("Importing", record.seq) as progress:
            try:
                await store.create(found.room, found.log(progress, thorough=False), replace=replace)
            except StoreError as error:
                # It may have failed as it committed, so nothing is claimed about the store.
                raise StoreError(f"The store failed during the import: {error}.") from None
            except RoomExists:
                raise BadExport(
                    f"room {record.id} is already here; --replace discards it for the file's"
                ) from None
    click.echo(f"Imported “{record.name}”, room {record.id}, into {describe_location(location)}.")
    click.echo("Its links still work, with this server's address before the #.")


@contextmanager
def _bar(label: str, entries: int) -> Iterator[Callable[[], None]]:
    hidden = entries < LONG_LOG or not sys.stderr.isatty()
    with click.progressbar(
        length=entries, label=label, hidden=hidden, file=sys.stderr, update_min_steps=100
    ) as bar:
        yield lambda: bar.update(1)


@contextmanager
def _output(file: Path | None, force: bool, location: "StoreLocation") -> Iterator[BinaryIO]:
    if file:
        with writing(file, force, location) as opened:
            yield opened
        return
    try:
        with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
            yield stream
    except OSError as error:
        raise click.ClickException(f"Cannot write the export: {error.strerror}.") from None
