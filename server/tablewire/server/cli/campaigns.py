"""`tablewire export` and `import`. They open the store itself, served or not."""

import asyncio
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import attrs
import click

from tablewire.server.cli.options import store_option
from tablewire.server.cli.output_files import FILE, force_option, writing
from tablewire.server.cli.rooms import find_room
from tablewire.server.cli.signals import interruptible

if TYPE_CHECKING:
    from tablewire.server.store.location import StoreLocation
    from tablewire.server.store.records import LogRecord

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
@click.option("--salvage", is_flag=True, help="Leave out any history that is damaged.")
@store_option
def export(
    room: str, out: Path | None, force: bool, salvage: bool, location: "StoreLocation"
) -> None:
    """Write ROOM, named by its id or its name, as JSON: its state, seats, history and undo."""
    asyncio.run(_export(room, out, force, salvage, location))


async def _export(
    room: str, out: Path | None, force: bool, salvage: bool, location: "StoreLocation"
) -> None:
    from tablewire.server.exports.document import BadExport
    from tablewire.server.exports.writing import RoomExport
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
            document = RoomExport(store, stored, salvage=salvage)
            with (
                _output(out, force, location) as file,
                _bar("Exporting", stored.record.seq) as progress,
            ):
                async for piece in document.pieces(progress):
                    file.write(piece)
        except BadExport as error:
            raise BadExport(f"Cannot export “{name}”: {error}.") from None
    where = f" to {out}" if out else ""
    click.echo(f"Exported “{name}”{where}. It holds the room's secrets and links.", err=not out)
    if document.lost:
        lost = f"{document.lost:,} of its {stored.record.seq:,} log entries"
        click.echo(f"Its state is whole, but {lost} could not be read.", err=True)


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
    except MemoryError:
        # What was read is freed only once this block has ended.
        pass
    else:
        return
    raise BadExport(f"Cannot import {file}: there is not enough memory for its largest entry.")


async def _import(source: BinaryIO, replace: bool, location: "StoreLocation") -> None:
    from tablewire.server.exports.document import BadExport
    from tablewire.server.exports.reading import Export
    from tablewire.server.monitoring.logs import start_logging
    from tablewire.server.store.errors import RoomExists, StoreError
    from tablewire.server.store.format.spool import Spool
    from tablewire.server.store.location import describe_location
    from tablewire.server.store.opening import open_store

    found = Export(source)
    record = found.room.record
    with Spool() as spool:
        with _bar("Checking ", record.seq) as progress:
            for seqs in found.read_log(spool):
                progress(seqs)
                # Lets Ctrl-C in.
                await asyncio.sleep(0)
        # A store of an older format is migrated as it opens, and logs how far it has got.
        start_logging("info", as_json=False)
        async with AsyncExitStack() as stack:
            with interruptible():
                store = await stack.enter_async_context(open_store(location))
            with _bar("Importing", record.seq) as progress:
                log = _counted(found.stored_log(spool), progress)
                try:
                    await store.create(found.room, log, replace=replace)
                except StoreError as error:
                    # It may have failed as it committed, so nothing is claimed about the store.
                    raise StoreError(f"The store failed during the import: {error}.") from None
                except RoomExists:
                    raise BadExport(
                        f"room {record.id} is already here; --replace discards it for the file's"
                    ) from None
    click.echo(f"Imported “{record.name}”, room {record.id}, into {describe_location(location)}.")
    click.echo("Its links still work, with this server's address before the #.")


def _counted(log: Iterator["LogRecord"], progress: Callable[[int], None]) -> Iterator["LogRecord"]:
    for entry in log:
        yield entry
        progress(entry.last_seq - entry.seq + 1)


@contextmanager
def _bar(label: str, entries: int) -> Iterator[Callable[[int], None]]:
    hidden = entries < LONG_LOG or not sys.stderr.isatty()
    with click.progressbar(
        length=entries, label=label, hidden=hidden, file=sys.stderr, update_min_steps=100
    ) as bar:
        yield bar.update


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
