"""The section on `view_at` and recaps, far into a long log."""

import asyncio
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

import orjson
from attrs import evolve

from tablewire.client import connect
from tablewire.protocol import LimitReached, Link
from tests.benchmarks.big_stores import STORE, stored_campaign
from tests.benchmarks.contenders import tablewire_on
from tests.benchmarks.report import Section, Verdict, number, spread, table
from tests.support.command import COMMAND
from tests.support.stores import FORMAT_1, long_format_1_export

PLACES_A_RUN = 67
MOST_MS = 100


async def replay(rig):
    actions, rows, verdicts = max(rig.actions), [], []
    for label, fill in {"Stored today": _new_room, "From format 1": _old_room}.items():
        with tempfile.TemporaryDirectory(dir=rig.folder) as parent:
            folder = Path(parent, "store")
            link = await fill(rig, folder, actions)
            async with (
                tablewire_on(folder / STORE, rig) as server,
                connect(evolve(link, server=server.address)) as gm,
            ):
                places = PLACES_A_RUN * rig.runs
                cpu = server.cpu_seconds()
                views = [await _ms(gm.view_at(gm.seq * n // places)) for n in range(places)]
                cpu_ms = 1000 * (server.cpu_seconds() - cpu) / places
                lists = [number(await _ms(gm.fights())) for _ in range(2)]
                rows.append([label, spread(views), number(cpu_ms), *lists, await _whole_recap(gm)])
        figure = f"The slowest `view_at` in {actions:,} actions, {label.lower()}"
        slowest = max(views)
        verdicts.append(
            Verdict(figure, f"under {MOST_MS} ms", f"{number(slowest)} ms", slowest < MOST_MS)
        )
    headings = [
        "Room",
        "`view_at`, ms",
        "Its CPU ms",
        "First `fights`, ms",
        "The next",
        "Recap, ms",
    ]
    about = f"At {places} evenly spaced seqs of {actions:,}. The recap is of the whole log."
    return Section("Looking back", [about, table(headings, rows)], verdicts)


async def _ms(request):
    sent = time.perf_counter()
    await request
    return 1000 * (time.perf_counter() - sent)


async def _whole_recap(gm):
    try:
        return number(
            await _ms(gm.recap(since=datetime(2000, 1, 1, tzinfo=UTC), format="markdown"))
        )
    except LimitReached:
        return "over the limit"


async def _new_room(rig, folder, actions):
    return (await stored_campaign(rig, folder, actions))[1]


async def _old_room(rig, folder, actions):
    """An import upgrades a log with the same code as a migration."""
    folder.mkdir()
    file = folder / "room.json"
    file.write_bytes(orjson.dumps(long_format_1_export(actions)))
    process = await asyncio.create_subprocess_exec(
        *COMMAND, "import", file, "--store", folder / STORE, stdout=asyncio.subprocess.DEVNULL
    )
    assert await process.wait() == 0
    made = orjson.loads((FORMAT_1 / "seen.json").read_bytes())["soc"]["made"]
    return Link("", made["room"], made["gm_token"])
