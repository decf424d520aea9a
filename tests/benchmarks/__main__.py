"""`python -m tests.benchmarks`, from the root of the repository."""

import os
import sys
import time
from pathlib import Path

import click
import uvloop

from tablewire.protocol import TablewireError
from tablewire.server.cli.open_files import allow_sockets
from tests.benchmarks import machine
from tests.benchmarks.contenders import PEERS, RELAY, RELAY_ON_ASYNCIO, TABLEWIRE, Tablewire
from tests.benchmarks.npm import install_peers
from tests.benchmarks.report import report
from tests.benchmarks.rig import Rig, progress
from tests.benchmarks.sections import SECTIONS, SIDE_BY_SIDE
from tests.support.programs import Postgres, find_program

SECONDS = click.FloatRange(0.1, 60)


@click.command(context_settings={"show_default": True, "help_option_names": ["-h", "--help"]})
@click.argument("names", nargs=-1, type=click.Choice(list(SECTIONS)))
@click.option("--runs", type=click.IntRange(1, 25), default=3, help="Of each server and case.")
@click.option("--seconds", type=SECONDS, default=3, help="The measured window of a run.")
@click.option("--warm-up", type=SECONDS, default=2, help="Seconds of load before the window.")
@click.option("--peers/--no-peers", default=True, help="Whether to run the servers from npm.")
@click.option(
    "--postgres/--no-postgres", default=True, help="Whether to run PostgreSQL and HAProxy."
)
@click.option(
    "--folder",
    type=click.Path(exists=True, file_okay=False, writable=True, path_type=Path),
    default="/var/tmp",
    help="Where the SQLite files go for a while; it must be on a disk.",
)
def main(names, runs, seconds, warm_up, peers, postgres, folder):
    """Measure Tablewire beside its peers, and print a report in Markdown.

    It runs the sections that are named, or else all of them. It needs Linux and two cores.
    """
    if sys.platform != "linux" or len(cores := sorted(os.sched_getaffinity(0))) < 2:
        raise click.ClickException("The benchmark needs Linux and two cores.")
    if (kind := machine.file_system(folder)) in ("tmpfs", "ramfs"):
        raise click.ClickException(f"{folder} is in memory; give a --folder that is on a disk.")
    names = [name for name in dict.fromkeys(names or SECTIONS) if postgres or name != "failover"]
    store = None
    if postgres:
        if missing := [name for name in ("initdb", "haproxy") if not find_program(name)]:
            raise click.ClickException(f"{missing[0]} is not installed; give --no-postgres.")
        store = click.get_current_context().with_resource(Postgres(folder)).new_database()
    peers = peers and any(name in SIDE_BY_SIDE for name in names)
    rig = Rig(
        folder=folder,
        # On most machines the first and the last are not two threads of one core.
        server_core=cores[-1],
        load_core=cores[0],
        contenders=(
            TABLEWIRE,
            *([Tablewire("Tablewire, PostgreSQL", store)] if store else []),
            *(PEERS if peers else []),
            RELAY_ON_ASYNCIO,
            RELAY,
        ),
        runs=runs,
        seconds=seconds,
        warm_up=warm_up,
    )
    try:
        versions = machine.python_versions() | (install_peers() if peers else {})
        facts = {
            "Hardware": machine.hardware(),
            "Disk": f"{kind}, {machine.sync_ms(folder):.2f} ms to sync a page",
            "Versions": ", ".join(f"{name} {version}" for name, version in versions.items()),
            "Method": f"the server on core {rig.server_core} and the load on core {rig.load_core};"
            f" {seconds:g} s measured after {warm_up:g} s of warm-up;"
            f" the median (and range) of interleaved runs, {runs} of each",
        }
        allow_sockets(rig.crowd.connections)
        click.echo(report(facts, uvloop.run(_run(names, rig))))
    except TablewireError as error:
        raise click.ClickException(str(error)) from None


async def _run(names, rig):
    sections = []
    for name in names:
        progress(name)
        # A cluster's programs and a browser inherit this, and are left to share the cores.
        shared = {rig.server_core} if name in ("failover", "page") else set()
        os.sched_setaffinity(0, {rig.load_core} | shared)
        started = time.monotonic()
        sections.append(await SECTIONS[name](rig))
        progress(f"  took {time.monotonic() - started:.0f} s")
    return sections


if __name__ == "__main__":
    main()
