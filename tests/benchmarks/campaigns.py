"""The sections on long turn orders, a full library and large rosters."""

import io
import time
import zipfile
from contextlib import asynccontextmanager, suppress
from random import Random

import orjson

from tablewire.client.load.room import LoadFailed
from tablewire.protocol import LimitReached, limits
from tests.benchmarks.bursts import Ratio, all_up, in_rounds
from tests.benchmarks.one_room import ONE_AT_A_TIME, cpu_us_a_step, hits_on, one_room
from tests.benchmarks.report import Section, Verdict, medians, number, ratio_verdict, spreads, table
from tests.benchmarks.rig import interleaved
from tests.support.rosters import workbook

IMPORT_SECONDS = 5
# Ids are all of one length, but seqs, rounds and the numbers in names are not.
PATCH_GRAIN = 1.05


async def turns(rig):
    few, many = rig.characters
    async with all_up({count: _fight(rig, count) for count in (few, many)}) as fights:
        samples = await in_rounds(rig, fights, lambda count, seconds: fights[count](seconds))
    (small_hit, _, small_patch), (big_hit, _, big_patch) = (
        zip(*rounds, strict=True) for rounds in samples.values()
    )
    headings = ["In the order", "CPU µs a hit", "CPU µs a next_turn", "Bytes in its largest patch"]
    verdicts = [
        ratio_verdict(
            f"One hit among {many} characters in turn order",
            Ratio.of(big_hit, small_hit),
            of=f"the cost among {few}",
            at_most=2,
        ),
        ratio_verdict(
            f"The largest patch of next_turn among {many}",
            Ratio.of([max(big_patch)], [max(small_patch)]),
            of=f"that among {few}",
            at_most=PATCH_GRAIN,
        ),
    ]
    return Section("Turns", [ONE_AT_A_TIME, table(headings, spreads(samples))], verdicts)


async def library(rig):
    counts = (0, rig.templates)
    async with all_up({count: _fight(rig, rig.characters[0], count) for count in counts}) as fights:
        samples = await in_rounds(rig, fights, lambda count, seconds: fights[count](seconds))
    hits = {count: [sample[:1] for sample in rounds] for count, rounds in samples.items()}
    empty, full = ([hit for (hit,) in rounds] for rounds in hits.values())
    figure = f"One hit with {rig.templates:,} templates"
    verdict = ratio_verdict(figure, Ratio.of(full, empty), of="the cost with none", at_most=1.25)
    blocks = [ONE_AT_A_TIME, table(["Templates", "CPU µs a hit"], spreads(hits))]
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
        async with one_room(rig) as (server, _, gm):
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


@asynccontextmanager
async def _fight(rig, characters, templates=0):
    """Give a burst: the CPU µs of a hit and of a turn, and the bytes of a turn's largest patch."""
    async with one_room(rig) as (server, room, gm):
        player = await room.player("Ann")
        if templates:
            await gm.import_roster(_csv(_bestiary(templates)), templates=True)
        ids = (await gm.act("add_character", name="Orc", count=characters)).result["ids"]
        await gm.act("roll_initiative", targets=ids)
        await gm.act("start_combat")

        async def burst(seconds):
            hit, seq = await cpu_us_a_step(server, gm, hits_on(ids[0]), seconds), gm.seq
            turn = await cpu_us_a_step(server, gm, [("next_turn", {})], seconds)
            await room.settle()
            patches = [f for f in gm.frames + player.frames if f["type"] == "patch"]
            return hit, turn, max(len(orjson.dumps(p)) for p in patches if p["seq"] > seq)

        yield burst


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
