"""What tables cost at the pace of real play, when most of the traffic is heartbeats."""

import asyncio
import itertools
import time
from contextlib import asynccontextmanager
from unittest.mock import patch

from tablewire.client.load.driving import Pace
from tablewire.client.load.room import LoadRoom
from tablewire.protocol import limits
from tests.benchmarks.contenders import Tablewire
from tests.benchmarks.report import Section, spread, table
from tests.benchmarks.rig import interleaved

# A busy fight. It is also one whole round of the server's own keepalive pings.
SECONDS_AN_ACTION = 10


async def tables(rig):
    async def measure(contender):
        async with _attached_sockets() as sockets, contender.loaded(rig, rig.crowd) as loaded:
            server, drive = loaded
            beating = asyncio.create_task(_beat(sockets))
            before = server.cpu_seconds()
            tally = await drive(Pace(seconds=SECONDS_AN_ACTION, rate=1 / SECONDS_AN_ACTION))
            beating.cancel()
            return 100 * (server.cpu_seconds() - before) / tally.seconds

    ours = [who for who in rig.contenders if isinstance(who, Tablewire)]
    samples = await interleaved(rig.runs, ours, measure)
    blocks = [
        f"{rig.crowd.rooms:,} rooms of {rig.crowd.clients} clients. Each client pings every"
        f" {limits.PING_SECONDS:g} s, and each room acts every {SECONDS_AN_ACTION:g} s.",
        table(["Server", "% of a core"], [[who.name, spread(s)] for who, s in samples.items()]),
    ]
    return Section("Live tables", blocks, [])


@asynccontextmanager
async def _attached_sockets():
    """Collect the sockets that the load's rooms are given, since those rooms send no heartbeats."""
    sockets, attach = [], LoadRoom.attach

    def collect(room, socket, seq):
        sockets.append(socket)
        attach(room, socket, seq)

    with patch.object(LoadRoom, "attach", collect):
        yield sockets


async def _beat(sockets):
    start, gap = time.perf_counter(), limits.PING_SECONDS / len(sockets)
    for number, socket in enumerate(itertools.cycle(sockets)):
        await asyncio.sleep(start + number * gap - time.perf_counter())
        await socket.send('{"type":"ping"}')
