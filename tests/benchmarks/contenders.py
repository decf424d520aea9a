"""The servers that are compared.

`async with contender.loaded(rig, shape) as (server, drive)` gives a fresh server with its rooms
seated, and `await drive(pace)` gives a tally. With `ping_seconds`, the clients send heartbeats.
"""

import asyncio
import itertools
import secrets
import sys
import tempfile
import time
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path

import attrs
import orjson
from attrs import field, frozen

from tablewire.client import fetch_systems
from tablewire.client.load.driving import Tally, drive
from tablewire.client.load.room import LoadRoom
from tablewire.client.load.seating import seated
from tablewire.client.load.work import TARGET, work_for
from tablewire.client.sockets import open_socket
from tablewire.protocol.links import socket_address
from tests.benchmarks.processes import PATIENCE_SECONDS, next_line, running, serving

HERE = Path(__file__).parent
HOST_KEY = secrets.token_hex(16)


def tablewire_on(store, rig, python=None):
    """`tablewire serve` as shipped, with only its rate limit lifted."""
    command = [python or rig.ours.python, "-P", "-m", "tablewire.server", "serve"]
    return serving(
        [*command, "--port", "0", "--rate-limit", "0"],
        rig.server_core,
        TABLEWIRE_HOST_KEY=HOST_KEY,
        TABLEWIRE_STORE=str(store),
        # Or making rooms would log thousands of lines. An action logs nothing either way.
        TABLEWIRE_BACKUPS="0",
        TABLEWIRE_LOG_LEVEL="warning",
    )


@frozen
class Tablewire:
    name: str
    #: Left out, a new SQLite file for each run.
    store: str | None = field(default=None, repr=False)
    python: str = sys.executable
    #: The commit that it was built from, unless it is the working tree.
    commit: str | None = None

    @asynccontextmanager
    async def loaded(self, rig, shape):
        with tempfile.TemporaryDirectory(dir=rig.folder) as folder:
            store = self.store or Path(folder, "rooms.sqlite3")
            async with tablewire_on(store, rig, self.python) as server:
                work = work_for(await fetch_systems(server.address))
                delete = self.store is not None
                async with seated(server.address, HOST_KEY, work, shape, delete=delete) as rooms:
                    yield server, partial(_drive, rooms)


@frozen
class Relay:
    name: str

    @asynccontextmanager
    async def loaded(self, rig, shape):
        command = [sys.executable, "-P", HERE / "relay.py"]
        steps = [(action, {"targets": [TARGET], "amount": 1}) for action in ("damage", "heal")]
        async with serving(command, rig.server_core) as server, AsyncExitStack() as stack:
            rooms = [LoadRoom(steps) for _ in range(shape.rooms)]
            for number, room in enumerate(rooms):
                stack.push_async_callback(room.close)
                address = socket_address(server.address, f"rooms/{number}")
                for _ in range(shape.clients + shape.watchers):
                    room.attach(await open_socket(address, PATIENCE_SECONDS), seq=0)
            yield server, partial(_drive, rooms)


@frozen
class Peer:
    name: str
    family: str
    mode: str = "default"

    @asynccontextmanager
    async def loaded(self, rig, shape):
        command = ["node", HERE / "peers" / f"{self.family}-server.js", self.mode]
        async with serving(command, rig.server_core) as server:
            args = [self.family, server.address, orjson.dumps(attrs.asdict(shape)).decode()]
            async with running(["node", HERE / "peers" / "load.js", *args], rig.load_core) as load:

                async def drive_peer(pace, ping_seconds=None):
                    order = attrs.asdict(pace) | {"ping_seconds": ping_seconds}
                    load.stdin.write(orjson.dumps(order) + b"\n")
                    # The peers' client libraries do not show what they send.
                    return Tally(bytes_sent=0, **orjson.loads(await next_line(load, pace.seconds)))

                await next_line(load)
                yield server, drive_peer


async def _drive(rooms, pace, ping_seconds=None):
    async def beat():
        sockets = [socket for room in rooms for socket in room.sockets]
        start, gap = time.perf_counter(), ping_seconds / len(sockets)
        for number, socket in enumerate(itertools.cycle(sockets)):
            await asyncio.sleep(start + number * gap - time.perf_counter())
            await socket.send('{"type":"ping"}')

    beating = asyncio.create_task(beat()) if ping_seconds else None
    try:
        return await drive(rooms, pace)
    finally:
        if beating:
            beating.cancel()


TABLEWIRE = Tablewire("Tablewire, SQLite")
COLYSEUS_AT_ONCE = Peer("Colyseus, patch at once", "colyseus", "at-once")
COLYSEUS = Peer("Colyseus, default 50 ms", "colyseus")
BOARDGAME = Peer("boardgame.io, deltaState", "boardgame")
RELAY = Relay("Bare relay")

PEERS = (COLYSEUS_AT_ONCE, COLYSEUS, BOARDGAME)


def is_the_release(contender):
    """Tell whether it is the first release, which some targets are set against."""
    return isinstance(contender, Tablewire) and (contender.commit or "").startswith("a0821c3")
