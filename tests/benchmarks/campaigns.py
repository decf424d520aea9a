"""The sections on long turn orders, a full library and large rosters."""

import io
import tempfile
import time
import zipfile
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from random import Random

import orjson

from tablewire.client.load.room import LoadFailed
from tablewire.client.testing.stubs import stub_room
from tablewire.protocol import LimitReached, limits
from tests.benchmarks.contenders import HOST_KEY, tablewire_on
from tests.benchmarks.report import Section, Verdict, medians, number, ratio_verdict, spreads, table
from tests.benchmarks.rig import interleaved
from tests.support.rosters import workbook

IMPORT_SECONDS = 5
# Ids are all of one length, but seqs, rounds and the numbers in names are not.
PATCH_GRAIN = 1.05


async def turns(rig):
    few, many = rig.characters
    samples = await interleaved(rig.runs, rig.characters, partial(_fight, rig, templates=0))
    (small_hit, _, small_patch), (big_hit, _, big_patch) = medians(samples)
    headings = ["In the order", "CPU µs a hit", "CPU µs a next_turn", "Bytes in its largest patch"]
    verdicts = [
        ratio_verdict(
            f"One hit among {many} characters in turn order",
            *(big_hit, small_hit, " µs"),
            of=f"the cost among {few}",
            at_most=2,
        ),
        ratio_verdict(
            f"The patch of next_turn among {many}",
            *(big_patch, small_patch, " bytes"),
            of=f"that among {few}",
            at_most=PATCH_GRAIN,
        ),
    ]
    return Section("Turns", [_ONE_AT_A_TIME, table(headings, spreads(samples))], verdicts)


async def library(rig):
    counts = (0, rig.templates)
    samples = await interleaved(rig.runs, counts, partial(_fight, rig, rig.characters[0]))
    hits = {count: [run[:1] for run in runs] for count, runs in samples.items()}
    (empty,), (full,) = medians(hits)
    figure = f"One hit with {rig.templates:,} templates"
    verdict = ratio_verdict(figure, full, empty, " µs", of="the cost with none", at_most=1.25)
    blocks = [_ONE_AT_A_TIME, table(["Templates", "CPU µs a hit"], spreads(hits))]
    return Section("Library", blocks, [verdict])


async def rosters(rig):
    rows = _bestiary(rig.templates)
    # Each file, and whether it is to be accepted.
    files = {
        "CSV": (_csv(rows), True),
        "Workbook": (workbook(Beasts=rows), True),
        "Workbook that unpacks to 200 MiB": (_inflating(200), False),
        "Workbook that unpacks to one row of 39 MiB": (_inflating(39), False),
    }

    async def measure(name):
        data, is_sound = files[name]
        async with _room(rig) as (server, _, gm):
            cpu, started, added = server.cpu_seconds_with_children(), time.perf_counter(), 0
            with suppress(LimitReached):
                added = len((await gm.import_roster(data, templates=True))["names"])
            seconds = time.perf_counter() - started
            if added != (rig.templates if is_sound else 0):
                raise LoadFailed(f"{name} added {added} templates.")
            return seconds, server.cpu_seconds_with_children() - cpu, server.peak_mib()

    samples = await interleaved(rig.runs, list(files), measure)
    slowest = max(cpu for _, cpu, _ in medians(samples))
    verdict = Verdict(
        f"Importing {rig.templates:,} templates, or refusing a workbook",
        f"under {IMPORT_SECONDS} s of CPU",
        f"{number(slowest)} s at the slowest",
        slowest < IMPORT_SECONDS,
    )
    headings = ["File", "Seconds to the answer", "CPU seconds", "The server's peak RSS, MiB"]
    sizes = ", ".join(f"{len(data) / 2**20:.2f}" for data, _ in files.values())
    blocks = [
        f"Files of {sizes} MiB. CPU time includes that of the process that reads a workbook.",
        table(headings, spreads(samples)),
    ]
    return Section("Rosters", blocks, [verdict])


_ONE_AT_A_TIME = "One room, in which a GM acts and a player listens, one action at a time."


@asynccontextmanager
async def _room(rig):
    with tempfile.TemporaryDirectory(dir=rig.folder) as folder:
        async with (
            tablewire_on(Path(folder, "rooms.sqlite3"), rig) as server,
            stub_room(server.address, HOST_KEY, "soc", {}) as room,
        ):
            yield server, room, await room.gm()


async def _fight(rig, characters, templates):
    """Give the CPU µs of a hit and of a turn, and the bytes of the largest patch of a turn."""
    async with _room(rig) as (server, room, gm):
        player = await room.player("Ann")
        if templates:
            await gm.import_roster(_csv(_bestiary(templates)), templates=True)
        ids = (await gm.act("add_character", name="Orc", count=characters)).result["ids"]
        await gm.act("roll_initiative", targets=ids)
        await gm.act("start_combat")

        async def cpu_us(*steps):
            before = server.cpu_seconds()
            for count in range(rig.steps):
                action, args = steps[count % len(steps)]
                await gm.act(action, **args)
            return 1e6 * (server.cpu_seconds() - before) / rig.steps

        hits = [(action, {"targets": ids[:1], "amount": 1}) for action in ("damage", "heal")]
        await cpu_us(*hits)
        hit, seq = await cpu_us(*hits), gm.seq
        turn = await cpu_us(("next_turn", {}))
        await room.settle()
        patches = [f for f in gm.frames + player.frames if f["type"] == "patch" and f["seq"] > seq]
        return hit, turn, max(len(orjson.dumps(patch)) for patch in patches)


def _bestiary(count):
    """Give rows whose notes make 2,000 of them nearly the largest file."""
    chance, length = Random(1), limits.ROSTER_BYTES // limits.TEMPLATES - 30
    beasts = ([f"Beast {n}", n + 1, chance.randbytes(length // 2).hex()] for n in range(count))
    return [["name", "hp", "notes"], *beasts]


def _csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()


def _inflating(mib):
    cell, file = b"<c><v>1</v></c>", io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(Beasts=[["name"]]))) as sound,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as inflating,
    ):
        for name in sound.namelist():
            cells = cell * (mib * 2**20 // len(cell)) if "worksheets/" in name else b""
            inflating.writestr(name, sound.read(name).replace(b"</row>", cells + b"</row>"))
    return file.getvalue()
