"""The section on how long one room's heaviest work holds up a hit in another."""

import asyncio
import itertools
import time
from collections import defaultdict

from tablewire.client.testing.stubs import stub_room
from tests.benchmarks.contenders import HOST_KEY
from tests.benchmarks.one_room import hits_on, one_room
from tests.benchmarks.report import Section, Verdict, number, spreads, table

YEAR_MINUTES = 365 * 24 * 60
HIT_MS = 250


async def neighbours(rig):
    guests = rig.characters[-1]
    samples = defaultdict(list)
    for _ in range(rig.runs):
        async with (
            one_room(rig) as (server, _, gm),
            stub_room(server.address, HOST_KEY, "aal", {}) as venue,
        ):
            (orc,) = (await gm.act("add_character", name="Orc")).result["ids"]
            hits = itertools.cycle(hits_on(orc))
            storyteller = await venue.gm()
            await storyteller.act(
                "add_character", name="Guest", count=guests, sheet={"bruising": 2}
            )
            for name, work in _heavy_work(venue, storyteller).items():
                samples[name].append(await _hit_during(work, gm, hits))
    slowest = max(hit for runs in samples.values() for _, hit in runs)
    verdict = Verdict(
        "A hit beside another room's heaviest work",
        f"at most {HIT_MS} ms",
        f"{number(slowest)} ms at the slowest",
        slowest <= HIT_MS,
    )
    blocks = [
        f"One room has {guests} bruised characters, while a GM in another hits with no pause. Both"
        " are read by one process, so a hit's time may include reading the large room's answer.",
        table(["Work", "Its time, ms", "The slowest hit, ms"], spreads(samples)),
    ]
    return Section("Neighbours", blocks, [verdict])


def _heavy_work(venue, storyteller):
    return {
        "A year's advance": lambda: storyteller.act("advance_time", minutes=YEAR_MINUTES),
        "Its history": storyteller.history,
        "Its undo": lambda: storyteller.act("undo", seq=storyteller.seq),
        "A welcome": venue.gm,
    }


async def _hit_during(work, gm, hits):
    started, slowest = time.perf_counter(), 0
    working = asyncio.create_task(work())
    while not working.done():
        action, args = next(hits)
        sent = time.perf_counter()
        await gm.act(action, **args)
        slowest = max(slowest, time.perf_counter() - sent)
    await working
    return 1000 * (time.perf_counter() - started), 1000 * slowest
