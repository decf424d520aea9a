"""The `tablewire` command. Each subcommand imports what it needs, so that all start quickly."""

import io
import sys
from typing import Any

import click

from tablewire.protocol import TablewireError
from tablewire.server import VERSION
from tablewire.server.cli.backups import backup, restore
from tablewire.server.cli.bench import bench
from tablewire.server.cli.campaigns import export, import_
from tablewire.server.cli.demo import demo
from tablewire.server.cli.foundry_module import foundry_module
from tablewire.server.cli.play import play
from tablewire.server.cli.recap import recap
from tablewire.server.cli.rooms import rooms
from tablewire.server.cli.rosters import roster
from tablewire.server.cli.serve import serve


class _Tablewire(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # A name or an arrow must not end the program on an output that is not UTF-8.
                stream.reconfigure(errors="replace")
        try:
            return super().invoke(ctx)
        except TablewireError as error:
            one_line = "".join(c if c.isprintable() else " " for c in str(error))
            raise click.ClickException(one_line) from None


@click.group(
    cls=_Tablewire,
    commands=[
        serve,
        rooms,
        backup,
        restore,
        export,
        import_,
        roster,
        play,
        recap,
        demo,
        bench,
        foundry_module,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(VERSION, prog_name="tablewire", message="%(prog)s %(version)s")
def main() -> None:
    """A sync server for virtual tabletops that applies a game's health rules."""
