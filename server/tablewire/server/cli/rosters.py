"""`tablewire roster`."""

import asyncio
from pathlib import Path
from typing import Any, BinaryIO

import click
from attrs import evolve

from tablewire.protocol import Forbidden, Link, NameRequired, Refusal, limits
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.quoting import printable
from tablewire.server.cli.output_files import FILE, force_option, writing

_FORMATS = ("csv", "tsv", "xlsx")
_NOT_THE_GMS = "This link is an invite. Give the GM's link."


@click.group()
def roster() -> None:
    """Bring characters or templates in from a file, or write them to one."""


@roster.command("import")
@click.argument("link")
@click.argument("file", type=click.File("rb"))
@click.option("--templates", is_flag=True, help="Add them to the library, not to the table.")
@click.option("--dry-run", is_flag=True, help="Show what would be added, and add nothing.")
@click.option("--skip-existing", is_flag=True, help="Pass over names that are there already.")
@click.option("--group", help="The group of the characters for whom the file gives none.")
@click.option(
    "--visibility",
    type=click.Choice(["full", "summary", "hidden"]),
    help="The visibility of the characters for whom the file gives none.",
)
def import_roster(link: str, file: BinaryIO, **options: Any) -> None:
    """Add all that FILE lists, or nothing. LINK is the GM's, in quotes.

    FILE is CSV, TSV, .xlsx, or JSON from Foundry, Improved Initiative or Open5e. Give - to paste
    cells. Each new seat's link is printed on a line of its own, after the player's name.
    """
    parsed, data = Link.parse(link), file.read(limits.ROSTER_BYTES + 1)
    result = _ask(parsed, "import_roster", data, **options)
    for row in result.get("rows", ()):
        _say(_described(row))
    if result["unused"]:
        _say(f"Not used: {', '.join(result['unused'])}.")
    for notice in result["notices"]:
        _say(notice)
    if result.get("refusal"):
        raise _failure(result["refusal"]["message"])
    if result["existing"]:
        _say(f"There already, and passed over: {', '.join(result['existing'])}.")
    added = _counted(len(result["names"]), options["templates"])
    if options["dry_run"]:
        seats = ", ".join(seat["name"] for seat in result["seats"])
        _say(f"Would add {added}{seats and f', and seats for {seats}'}. Nothing has changed.")
        return
    _say(f"Added {added}.")
    for seat in result["seats"]:
        own = evolve(parsed, server=result["public_url"] or parsed.server, token=seat["token"])
        _say(f"{seat['name']}  {own}")


@roster.command("export")
@click.argument("link")
@click.option("--out", type=FILE, required=True, help="The file to write: .csv, .tsv or .xlsx.")
@click.option("--templates", is_flag=True, help="Write the library, not the characters.")
@force_option
def export_roster(link: str, out: Path, templates: bool, force: bool) -> None:
    """Write a room's characters, secrets included. LINK is the GM's, in quotes."""
    parsed, kind = Link.parse(link), out.suffix.lower().removeprefix(".")
    if kind not in _FORMATS:
        raise click.ClickException("The name after --out must end in .csv, .tsv or .xlsx.")
    with writing(out, force, None) as draft:
        result = _ask(parsed, "export_roster", templates=templates, format=kind)
        draft.write(result["data"])
    for notice in result["notices"]:
        _say(notice)
    _say(f"Wrote {_counted(result['count'], templates)} to {out}.")


def _ask(link: Link, method: str, *args: Any, **options: Any) -> JsonObject:
    from tablewire.client import connect

    async def ask() -> JsonObject:
        async with connect(link) as table:
            result: JsonObject = await getattr(table, method)(*args, **options)
            return result | {"public_url": table.state["room"].get("public_url")}

    try:
        return asyncio.run(ask())
    except NameRequired:
        raise Forbidden(_NOT_THE_GMS) from None
    except Refusal as refusal:
        raise _failure(refusal.message) from None


def _failure(message: str) -> click.ClickException:
    message = message.replace("Skip the existing names", "Give --skip-existing")
    message = message.replace("skip the existing names", "give --skip-existing")
    return click.ClickException("\n".join(map(printable, message.split("\n"))))


def _say(line: str) -> None:
    click.echo(printable(line))


def _counted(count: int, templates: bool) -> str:
    return f"{count:,} {'template' if templates else 'character'}{'' if count == 1 else 's'}"


def _described(row: JsonObject) -> str:
    bar = row["bar"]
    parts = [
        row["name"],
        f"{bar['value']}/{bar['max']}" + (f" +{bar['temp']}" if bar["temp"] else ""),
        row.get("status", "up") != "up" and row["status"],
        row.get("player") and f"played by {row['player']}",
        row.get("claimable") and "waits for a player",
        row.get("group") and f"in {row['group']}",
        row.get("visibility") == "hidden" and "hidden",
        row["note"] and f"note: {' '.join(row['note'].split())[:60]}",
    ]
    return "  ".join(part for part in parts if part)
