"""A server with one room, for the sections in which a GM takes one action at a time."""

import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path

from tablewire.client.testing.stubs import stub_room
from tests.benchmarks.contenders import HOST_KEY, tablewire_on

ONE_AT_A_TIME = "One room, in which a GM acts and a player listens, one action at a time."


@asynccontextmanager
async def one_room(rig, game="soc"):
    with tempfile.TemporaryDirectory(dir=rig.folder) as folder:
        async with (
            tablewire_on(Path(folder, "rooms.sqlite3"), rig) as server,
            stub_room(server.address, HOST_KEY, game, {}) as room,
        ):
            yield server, room, await room.gm()


def hits_on(target):
    return [(action, {"targets": [target], "amount": 1}) for action in ("damage", "heal")]


async def cpu_us_a_step(server, gm, steps, seconds):
    """Take all the steps over and over for that long."""
    end, before, taken = time.perf_counter() + seconds, server.cpu_seconds(), 0
    while not taken or time.perf_counter() < end:
        for action, args in steps:
            await gm.act(action, **args)
        taken += len(steps)
    return 1e6 * (server.cpu_seconds() - before) / taken
