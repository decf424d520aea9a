"""The sections on what a full store costs Tablewire. Each sample is a fresh server process."""

import asyncio
import os
import shutil
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path

import orjson
from attrs import evolve

from tablewire.client import Lobby
from tablewire.client.load.driving import Pace, drive
from tablewire.client.load.room import LoadFailed, LoadRoom
from tablewire.client.load.seating import fill
from tablewire.client.load.tasks import for_each
from tablewire.client.load.work import work_for
from tablewire.client.sockets import encode, open_socket
from tablewire.protocol import limits
from tests.benchmarks.bursts import Ratio
from tests.benchmarks.contenders import HOST_KEY, tablewire_on
from tests.benchmarks.processes import PATIENCE_SECONDS
from tests.benchmarks.report import Section, Verdict, medians, number, ratio_verdict, spreads, table
from tests.benchmarks.rig import interleaved, progress

STORE = "rooms.sqlite3"
IN_MEMORY = Path("/dev/shm")

# A process grows by whole pages and arenas, so a smaller growth says nothing about a room.
ROOM_GRAIN_KIB = 128
# Two starts on the same store differ by about this much.
START_GRAIN_MIB = 1
START_GRAIN_SHARE = 0.1


async def history(rig):
    few, many = rig.actions
    with tempfile.TemporaryDirectory(dir=rig.folder) as folder:
        folders = {count: Path(folder, str(count)) for count in rig.actions}
        links = {count: await stored_campaign(rig, folders[count], count) for count in rig.actions}

        async def measure(count):
            other, campaign = links[count]
            async with (
                tablewire_on(folders[count] / STORE, rig) as server,
                # Another room goes first and stays, to bear the costs that come only once.
                _visit(server, other, least_seq=0),
            ):
                before = server.rss_mib()
                async with _visit(server, campaign, least_seq=count) as seconds:
                    after = server.rss_mib()
            return 1000 * seconds, 1024 * (after - before), after

        samples = await interleaved(rig.runs * rig.starts_a_run, rig.actions, measure)
    (short_ms, short_kib, _), (long_ms, long_kib, _) = medians(samples)
    after_many, after_few = f"after {many:,} actions", f"that after {few:,}"
    verdicts = [
        ratio_verdict(
            f"Loading a room {after_many}", Ratio.of([long_ms], [short_ms]), of=after_few, at_most=2
        ),
        Verdict(
            f"A room's memory {after_many}",
            f"at most 2 × {after_few}, taken as at least {ROOM_GRAIN_KIB} KiB",
            f"{number(long_kib)} against {number(short_kib)} KiB",
            long_kib <= 2 * max(short_kib, ROOM_GRAIN_KIB),
        ),
    ]
    headings = ["Actions stored", "Hello to welcome, ms", "Growth in RSS, KiB", "RSS MiB"]
    blocks = ["A room's first load after a restart.", table(headings, spreads(samples))]
    return Section("History", blocks, verdicts)


async def stored(rig):
    counts = (0, rig.stored_rooms)
    with tempfile.TemporaryDirectory(dir=rig.folder) as folder:
        for count in counts:
            await _idle_rooms(rig, Path(folder, str(count)), count)

        async def measure(count):
            async with tablewire_on(Path(folder, str(count), STORE), rig) as server:
                # Work that a server put off until after it listens would show here.
                await asyncio.sleep(min(rig.warm_up_seconds, 1.5))
                return 1000 * server.start_up_seconds, 1000 * server.cpu_seconds(), server.rss_mib()

        samples = await interleaved(rig.runs * rig.starts_a_run, counts, measure)
    (empty_ms, _, empty_mib), (full_ms, _, full_mib) = medians(samples)
    figure = f"with {rig.stored_rooms:,} stored rooms"
    verdicts = [
        Verdict(
            f"Memory {figure}",
            f"no more than with none, to within {START_GRAIN_MIB} MiB",
            f"{full_mib - empty_mib:+.2f} MiB ({number(full_mib)} against {number(empty_mib)})",
            full_mib - empty_mib <= START_GRAIN_MIB,
        ),
        Verdict(
            f"Start-up time {figure}",
            f"no more than with none, to within {START_GRAIN_SHARE:.0%}",
            f"{full_ms / empty_ms - 1:+.1%} ({number(full_ms)} against {number(empty_ms)} ms)",
            full_ms / empty_ms - 1 <= START_GRAIN_SHARE,
        ),
    ]
    headings = ["Rooms stored", "Start to listening, ms", "CPU ms", "RSS MiB"]
    blocks = ["A server that nobody has joined.", table(headings, spreads(samples))]
    return Section("Stored rooms", blocks, verdicts)


@asynccontextmanager
async def _filling(rig, folder):
    """Give a server whose store ends up in `folder`. Filling is not measured, so spare the disk."""
    with tempfile.TemporaryDirectory(dir=_fastest_folder(rig)) as draft:
        async with tablewire_on(Path(draft, STORE), rig) as server:
            yield server
        shutil.copytree(draft, folder, copy_function=_copy_to_disk)


def _fastest_folder(rig):
    roomy = IN_MEMORY.is_dir() and shutil.disk_usage(IN_MEMORY).free > 2**30
    return IN_MEMORY if roomy else rig.folder


def _copy_to_disk(source, copy):
    # Or else the first commit to be measured would wait for the whole copy to be written.
    shutil.copy(source, copy)
    with Path(copy).open("rb") as file:
        os.fsync(file)


async def stored_campaign(rig, folder, actions):
    """Give the GM links of a new room, and of one like it in which `actions` have been taken."""
    progress(f"  storing {actions:,} actions")
    async with _filling(rig, folder) as server:
        lobby = Lobby(server.address, HOST_KEY)
        work, made = work_for(await lobby.systems()), []
        for count in (1, actions):
            links, room = await lobby.create_room("Campaign", work.game), LoadRoom(work.steps)
            try:
                await fill(room, server.address, links, work, evolve(rig.work, clients=1))
                await drive([room], Pace(seconds=3600, actions=count))
            finally:
                await room.close()
            made.append(links.gm)
    return made


async def _idle_rooms(rig, folder, count):
    progress(f"  storing {count:,} rooms")
    async with _filling(rig, folder) as server:
        lobby = Lobby(server.address, HOST_KEY)
        game = next(iter(await lobby.systems()))
        await for_each(range(count), lambda n: lobby.create_room(f"Room {n}", game), at_once=8)


@asynccontextmanager
async def _visit(server, link, least_seq):
    """Stay in a room, and give the seconds from the hello to the welcome."""
    address = evolve(link, server=server.address).socket
    hello = encode({"type": "hello", "protocol": limits.PROTOCOL, "token": link.token})
    async with await open_socket(address, PATIENCE_SECONDS) as socket:
        sent = time.perf_counter()
        await socket.send(hello, text=True)
        frame = await asyncio.wait_for(socket.recv(), PATIENCE_SECONDS)
        seconds = time.perf_counter() - sent
        if orjson.loads(frame).get("seq", -1) < least_seq:
            raise LoadFailed(f"A stored room did not come back whole: {frame[:200]}")
        yield seconds
