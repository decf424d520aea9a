"""`tablewire play`."""

import asyncio
import hmac
import sys
from contextlib import suppress
from typing import BinaryIO

import click

from tablewire.protocol import Link, NameRequired
from tablewire.server.cli.home import kept_secret


@click.command()
@click.argument("link", envvar="TABLEWIRE_LINK")
@click.option("--name", help="Your name, when LINK is an invite.")
@click.option(
    "--script",
    type=click.File("rb"),
    help="Run the commands in a file, or - for standard input, and stop at the first that fails.",
)
@click.option("--json", "as_json", is_flag=True, help="Print each frame received, one a line.")
def play(link: str, name: str | None, script: BinaryIO | None, as_json: bool) -> None:
    """Sit at a table in the terminal. Put LINK in quotes, or in TABLEWIRE_LINK."""
    from tablewire.client.terminal.script_input import read_script

    parsed = Link.parse(link)
    if script is None and sys.stdin is None:
        raise click.ClickException("Standard input is closed; give --script.")
    lines = read_script(script) if script else None
    try:
        asyncio.run(_play(parsed, name, lines, as_json))
    except NameRequired:
        if script or not sys.stdin.isatty():
            raise click.ClickException("This link is an invite: add --name.") from None
        asyncio.run(_play(parsed, click.prompt("Your name", err=True), lines, as_json))


def _join_key(link: Link, name: str | None) -> str | None:
    """The same invite and name on this machine reopen the same seat, and make no second one."""
    if name:
        with suppress(click.ClickException):
            seat = f"{link.room} {name.casefold()}".encode(errors="replace")
            return hmac.new(kept_secret("join-key").encode(), seat, "sha256").hexdigest()
    return None


async def _play(link: Link, name: str | None, lines: list[str] | None, as_json: bool) -> None:
    from rich.console import Console

    from tablewire.client import connect, fetch_systems
    from tablewire.client.terminal.display import plain
    from tablewire.client.terminal.interpreter import Interpreter
    from tablewire.client.terminal.live import LiveTable
    from tablewire.client.terminal.script import run_lines, run_script
    from tablewire.client.terminal.script_input import standard_input

    # With --json, standard output holds frames and nothing else.
    console = Console(highlight=False, stderr=as_json)
    on_frame = (lambda text: click.echo(text.encode())) if as_json else None
    async with connect(link, name=name, join_key=_join_key(link, name), on_frame=on_frame) as table:
        system = (await fetch_systems(link.server))[table.state["room"]["system"]]
        interpreter = Interpreter(table, system, console)
        if table.link != link:
            console.print(plain(f"Your own link, for coming back: {table.link}"), soft_wrap=True)
        if lines is not None:
            await run_script(interpreter, lines)
        elif as_json or not (sys.stdin.isatty() and sys.stdout.isatty()):
            await run_lines(interpreter, standard_input(table), keep_going=sys.stdin.isatty())
        else:
            await LiveTable(interpreter).run()
