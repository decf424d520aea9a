"""`tablewire recap`."""

import asyncio
import sys
from datetime import date, datetime, timedelta
from typing import Any

import click
import orjson

from tablewire.protocol import BadArgs, Link, NameRequired


class _Moment(click.ParamType):  # type: ignore[type-arg]
    """A date or a time, which is local unless it has a zone."""

    name = "date"

    def __init__(self, *, to_the_days_end: bool = False):
        self._added = timedelta(days=to_the_days_end)

    def convert(self, value: str, param: Any, ctx: Any) -> datetime:
        today = date.today()
        days = {"today": today, "yesterday": today - timedelta(days=1)}
        text = str(days.get(value.strip().lower(), value.strip()))
        try:
            is_a_day = len(text) <= len("2026-12-31")
            return (datetime.fromisoformat(text) + self._added * is_a_day).astimezone()
        except (ValueError, OverflowError, OSError):
            self.fail(f"write {value!r} as {today}, as '{today} 19:30', or as today.", param, ctx)


@click.command()
@click.argument("link", envvar="TABLEWIRE_LINK")
@click.option("--fight", type=int, metavar="N", help="The room's Nth fight, and not its latest.")
@click.option("--since", type=_Moment(), help="All play from this date or time, and not one fight.")
@click.option("--until", type=_Moment(to_the_days_end=True), help="The last date or time.")
@click.option("--players", is_flag=True, help="Keep to what every player may see, for sharing.")
@click.option(
    "--format",
    "kind",
    type=click.Choice(["markdown", "csv", "json"], case_sensitive=False),
    default="markdown",
    show_default=True,
)
def recap(link: str, fight: int | None, kind: str, **options: Any) -> None:
    """Print the story of the latest fight. Put LINK in quotes, or in TABLEWIRE_LINK.

    It holds what that link may see, and counts what was undone or amended as it now stands.
    """
    if fight is not None and (options["since"] or options["until"]):
        raise click.UsageError("Give --fight or dates, but not both.")
    try:
        found = asyncio.run(_ask(Link.parse(link), fight, kind, options))
    except NameRequired:
        raise click.ClickException("This link is an invite. Give your own link.") from None
    except BadArgs as refusal:
        hint = " For other play, give --since." if refusal.field == "fight" else ""
        raise click.ClickException(refusal.message + hint) from None
    if kind == "json":
        click.echo(orjson.dumps(found, option=orjson.OPT_INDENT_2))
    elif sys.stdout.isatty():
        click.echo(found, nl=False)
    else:
        # Without the mark, Excel reads a CSV file in the computer's own code page.
        click.echo(found.encode("utf-8-sig" if kind == "csv" else "utf-8"), nl=False)


async def _ask(link: Link, fight: int | None, kind: str, options: dict[str, Any]) -> Any:
    from tablewire.client import connect
    from tablewire.client.terminal.looking_back import start_of_fight

    async with connect(link) as table:
        return await table.recap(await start_of_fight(table, fight), format=kind, **options)
