"""`python -m tests.benchmarks`, from the root of the repository."""

import os
import sys
import tempfile
import time
from pathlib import Path

import click
import uvloop
from attrs import evolve

from tablewire.protocol import TablewireError
from tablewire.server.cli.open_files import allow_sockets
from tests.benchmarks import machine
from tests.benchmarks.builds import build, python_version
from tests.benchmarks.contenders import PEERS, RELAY, TABLEWIRE, Tablewire
from tests.benchmarks.npm import install_peers
from tests.benchmarks.report import report
from tests.benchmarks.rig import Rig, progress
from tests.benchmarks.sections import SECTIONS, SIDE_BY_SIDE
from tests.support.programs import Postgres, find_program


@click.command(context_settings={"show_default": True, "help_option_names": ["-h", "--help"]})
@click.argument("names", nargs=-1, type=click.Choice(list(SECTIONS)))
@click.option("--commit", metavar="COMMIT", help="Measure this, in place of the working tree.")
@click.option("--against", metavar="COMMIT", multiple=True, help="Compare with this commit too.")
@click.option(
    "--python",
    "pythons",
    type=click.Path(exists=True, dir_okay=False),
    multiple=True,
    help="Compare with the same code on this interpreter too.",
)
@click.option("--rounds", type=click.IntRange(1, 300), default=30, help="Of short bursts.")
@click.option("--runs", type=click.IntRange(1, 25), default=3, help="Of what is too long for one.")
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
def main(names, commit, against, pythons, rounds, runs, peers, postgres, folder):
    """Measure Tablewire beside its peers, and print a report in Markdown.

    It runs the sections that are named, or else all of them. It needs Linux and two cores.
    """
    if sys.platform != "linux" or len(cores := sorted(os.sched_getaffinity(0))) < 2:
        raise click.ClickException("The benchmark needs Linux and two cores.")
    if (kind := machine.file_system(folder)) in ("tmpfs", "ramfs"):
        raise click.ClickException(f"{folder} is in memory; give a --folder that is on a disk.")
    names = [name for name in dict.fromkeys(names or SECTIONS) if postgres or name != "failover"]
    if postgres and (missing := [name for name in ("initdb", "haproxy") if not find_program(name)]):
        raise click.ClickException(f"{missing[0]} is not installed; give --no-postgres.")
    peers = peers and any(name in SIDE_BY_SIDE for name in names)
    keep = click.get_current_context().with_resource
    try:
        ours, *others = _builds(keep(tempfile.TemporaryDirectory()), commit, against, pythons)
        if postgres:
            store = keep(Postgres(folder)).new_database()
            others.append(evolve(ours, name="Tablewire, PostgreSQL", store=store))
        rig = Rig(
            folder=folder,
            # On most machines the first and the last are not two threads of one core.
            server_core=cores[-1],
            load_core=cores[0],
            ours=ours,
            others=(*others, *(PEERS if peers else []), RELAY),
            rounds=rounds,
            runs=runs,
        )
        versions = machine.python_versions() | (install_peers() if peers else {})
        facts = {
            "Hardware": machine.hardware(),
            "Disk": f"{kind}, {machine.sync_ms(folder):.2f} ms to sync a page",
            "Versions": ", ".join(f"{name} {version}" for name, version in versions.items()),
            "Method": f"the server on core {rig.server_core} and the load on core {rig.load_core};"
            f" {rounds} rounds of bursts in random order, or {runs} interleaved runs. A figure is"
            " a median, with its range. A ratio is the rounds' median, with their middle half",
        }
        allow_sockets(2 * rig.crowd.connections + len(rig.contenders) * rig.work.connections)
        click.echo(report(facts, uvloop.run(_run(names, rig))))
    except TablewireError as error:
        raise click.ClickException(str(error)) from None


def _builds(folder, commit, against, pythons):
    """Give the Tablewire to measure, and then those to compare it with."""

    def at(commit):
        return Tablewire(f"Tablewire at {commit}", None, build(folder, commit=commit), commit)

    yield at(commit) if commit else TABLEWIRE
    yield from map(at, against)
    for python in pythons:
        interpreter = build(folder, commit=commit, python=python)
        yield Tablewire(f"Tablewire on the given {python_version(interpreter)}", None, interpreter)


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
