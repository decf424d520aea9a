"""How long a table waits when something in a cluster fails."""

import asyncio
import itertools
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path

from tablewire.client import Lobby, connect
from tests.benchmarks.report import Section, Verdict, number, spread, table
from tests.benchmarks.rig import progress
from tests.cluster.cluster import FAULTS, Cluster
from tests.support.programs import Postgres
from tests.support.sockets import HOST_KEY

ROOMS = 20
PACE_SECONDS = 0.1
# Long enough for HAProxy and every client to have settled before the next fault.
CALM_SECONDS = 2.5
TARGET_SECONDS = 3


async def failover(rig):
    pauses = {name: [] for name in FAULTS}
    for run in range(rig.runs):
        progress(f"  run {run + 1} of {rig.runs}; the nodes will log the faults")
        with (
            tempfile.TemporaryDirectory() as folder,
            Postgres() as postgres,
            Cluster(postgres, Path(folder)) as cluster,
        ):
            async for name, seconds in _longest_pauses(cluster):
                pauses[name].append(seconds)
    worst = max(map(max, pauses.values()))
    blocks = [
        f"Two nodes, PostgreSQL and HAProxy, none of them pinned. {ROOMS} rooms of a GM and two"
        f" players, on the Python client; the GM acts every {PACE_SECONDS:g} s. A pause is the"
        " longest that any client of any room went between two changes.",
        table(["Fault", "Longest pause, s"], [[name, spread(s)] for name, s in pauses.items()]),
    ]
    figure, target = "A room's longest pause in a fault", f"at most {TARGET_SECONDS} s"
    verdict = Verdict(figure, target, f"{number(worst)} s", worst <= TARGET_SECONDS)
    return Section("Failover", blocks, [verdict])


async def _longest_pauses(cluster):
    changes, playing = [], True

    async def follow(client, times):
        while True:
            times.append(time.monotonic())
            await client.wait_for(lambda _, seen=client.seq: client.seq > seen, timeout=None)

    async def play(gm):
        while playing:
            await gm.act("end_round")
            await asyncio.sleep(PACE_SECONDS)

    async with AsyncExitStack() as stack:
        players = []
        for _ in range(ROOMS):
            links = await Lobby(cluster.address, HOST_KEY).create_room("Failover")
            joins = [connect(links.gm), *(connect(links.invite, name=name) for name in "AB")]
            clients = [await stack.enter_async_context(join) for join in joins]
            players.append(asyncio.create_task(play(clients[0])))
            for client in clients:
                changes.append([])
                stack.callback(asyncio.create_task(follow(client, changes[-1])).cancel)
        await asyncio.sleep(CALM_SECONDS)
        for name, fault in FAULTS.items():
            for times in changes:
                del times[:-1]
            await fault(cluster)
            calm_at = time.monotonic() + CALM_SECONDS
            async with asyncio.timeout(60):
                while any(times[-1] < calm_at for times in changes):  # noqa: ASYNC110
                    await asyncio.sleep(PACE_SECONDS)
            yield name, max(b - a for times in changes for a, b in itertools.pairwise(times))
        playing = False
        await asyncio.gather(*players)
