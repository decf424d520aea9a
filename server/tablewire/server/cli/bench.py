"""`tablewire bench`."""

import asyncio
import math
import signal
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import attrs
import click
import orjson
from click.core import ParameterSource

from tablewire.protocol import RateLimited, limits
from tablewire.server.cli.open_files import allow_sockets
from tablewire.server.cli.options import fastest_loop, server_and_key

if TYPE_CHECKING:
    from tablewire.client.load.driving import Pace, Tally
    from tablewire.client.load.work import Shape

MOST_ACTIONS = 1_000_000
MOST_CONNECTIONS = 10_000
MOST_CHARACTERS = 50_000
RATE_UNDER_THE_LIMIT = limits.REQUESTS_A_SECOND * 2 // 3


def _refuse_nan(_context: click.Context, _option: click.Parameter, value: float) -> float:
    # NaN passes click's range check, since every comparison with it is false.
    if value and math.isnan(value):
        raise click.BadParameter("nan is not a number.")
    return value


@click.command(context_settings={"show_default": True})
@click.option("--url", help="Your own server's address or host link; else a throwaway server.")
@click.option(
    "--host-key",
    envvar="TABLEWIRE_HOST_KEY",
    show_envvar=True,
    help="With --url; else the one in the host link, or the local server's.",
)
@click.option("--game", "--system", help="A game's id; else the first that the server lists.")
@click.option(
    "--seconds",
    type=click.FloatRange(0.1, 600),
    default=10,
    callback=_refuse_nan,
    help="Stop after this long.",
)
@click.option(
    "--actions",
    type=click.IntRange(1, MOST_ACTIONS),
    default=MOST_ACTIONS,
    help="Stop after this many, over all rooms.",
)
@click.option("--rooms", type=click.IntRange(1, 1000), default=50, help="Rooms to make.")
@click.option(
    "--clients",
    type=click.IntRange(1, limits.SEATS),
    default=6,
    help="In each room: a GM, and the rest players.",
)
@click.option(
    "--characters", type=click.IntRange(1, limits.CHARACTERS), default=8, help="In each room."
)
@click.option(
    "--rate",
    type=click.FloatRange(0, 10_000),
    callback=_refuse_nan,
    show_default=f"0, or {RATE_UNDER_THE_LIMIT} with --url",
    help="Actions a second in each room; 0 is as fast as the server goes.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")
def bench(
    url: str | None,
    host_key: str | None,
    game: str | None,
    seconds: float,
    actions: int,
    rooms: int,
    clients: int,
    characters: int,
    rate: float | None,
    as_json: bool,
) -> None:
    """Put a server under load, and measure its throughput and latency.

    In each room the GM deals 1 damage and heals it in turn, and waits until every client has seen
    the change. With --url it makes rooms of its own, and deletes them afterwards; anyone who is
    playing on that server will feel the load.
    """
    from tablewire.client.load.driving import Pace
    from tablewire.client.load.work import Shape
    from tablewire.client.testing import ThrowawayServer

    if rate is None:
        rate = 0 if url is None else RATE_UNDER_THE_LIMIT
    shape = Shape(rooms=rooms, clients=clients, characters=characters)
    pace = Pace(seconds=seconds, actions=actions, rate=rate)
    _check_flags(shape, url)
    if not allow_sockets(shape.connections):
        raise click.ClickException(
            f"The system allows too few open files for {shape.connections:,} connections; "
            "use fewer, or raise `ulimit -Hn`."
        )
    # Like Ctrl-C, SIGTERM must leave neither a server nor rooms behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        if url is None:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            throwaway = stack.enter_context(ThrowawayServer(folder, "--rate-limit", "0"))
            server, host_key = throwaway.address, throwaway.host_key
        else:
            server, host_key = server_and_key(url, host_key)
        runner = stack.enter_context(asyncio.Runner(loop_factory=fastest_loop()))
        try:
            game, tally = runner.run(_run(server, host_key, game, shape, pace, url is not None))
        except asyncio.CancelledError:
            raise click.Abort from None
    if as_json:
        click.echo(_as_json(game, shape, pace, tally))
    else:
        where = "a throwaway one" if url is None else server
        click.echo(_as_text(where, game, shape, pace, tally))


def _check_flags(shape: "Shape", url: str | None) -> None:
    key_source = click.get_current_context().get_parameter_source("host_key")
    if url is None and key_source is ParameterSource.COMMANDLINE:
        raise click.ClickException("--host-key needs --url; a throwaway server makes its own key.")
    for flag, total, most in [
        ("--clients", shape.connections, MOST_CONNECTIONS),
        ("--characters", shape.rooms * shape.characters, MOST_CHARACTERS),
    ]:
        if total > most:
            raise click.ClickException(f"--rooms times {flag} is {total:,}; the most is {most:,}.")


async def _run(
    server: str, host_key: str, game: str | None, shape: "Shape", pace: "Pace", delete: bool
) -> tuple[str, "Tally"]:
    from tablewire.client import fetch_systems
    from tablewire.client.load.driving import drive
    from tablewire.client.load.seating import seated
    from tablewire.client.load.work import work_for

    task = asyncio.current_task()
    assert task
    with suppress(NotImplementedError):  # Windows
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    work = work_for(await fetch_systems(server), game)
    try:
        async with seated(server, host_key, work, shape, delete=delete) as rooms:
            return work.game, await drive(rooms, pace)
    except RateLimited as refusal:
        raise click.ClickException(
            f"The server's rate limit ended the run. {refusal.message.partition('. ')[0]}. "
            "Give a --rate under it, or serve with --rate-limit 0."
        ) from None


def _as_json(game: str, shape: "Shape", pace: "Pace", tally: "Tally") -> bytes:
    asked = {"rooms": shape.rooms, "clients": shape.clients, "characters": shape.characters}
    measured = attrs.asdict(tally) | {"actions_a_second": tally.actions_a_second}
    return orjson.dumps({"game": game, **asked, "rate": pace.rate, **measured})


def _as_text(where: str, game: str, shape: "Shape", pace: "Pace", tally: "Tally") -> str:
    asked = f"; {pace.rate * shape.rooms:,g} were asked for, by --rate" if pace.rate else ""
    sent, received = tally.bytes_sent / tally.actions, tally.bytes_received / tally.actions
    busy = tally.load_cpu_seconds / tally.seconds
    caveat = ", so the server may be faster than it shows" if busy > 0.85 else ""
    lines = [
        f"Server:      {where}, playing {game}",
        f"Rooms:       {shape.rooms:,} (clients {shape.clients}, characters {shape.characters})",
        f"Actions:     {tally.actions:,} in {tally.seconds:.1f} s, each seen by every client",
        f"Throughput:  {tally.actions_a_second:,.1f} actions a second{asked}",
        f"Latency:     p50 {tally.p50_ms:.2f} ms, p99 {tally.p99_ms:.2f} ms, to the last client",
        f"Bytes:       {sent:,.0f} sent and {received:,.0f} received an action, over all clients",
        f"This tool:   used {busy:.0%} of a core{caveat}",
    ]
    return "\n".join(lines)
