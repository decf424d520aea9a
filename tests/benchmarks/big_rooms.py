"""The sections on what an action costs Tablewire as a room fills."""

from functools import partial
from statistics import median

from attrs import evolve

from tests.benchmarks.contenders import RELAY, TABLEWIRE
from tests.benchmarks.report import Section, number, ratio_verdict, spread, table
from tests.benchmarks.rig import flat_out, interleaved


async def characters(rig):
    few, many = rig.characters
    cases = [(TABLEWIRE, evolve(rig.work, characters=count)) for count in rig.characters]
    samples = await interleaved(rig.runs, cases, partial(_cpu_us, rig))
    small, big = map(median, samples.values())
    rows = [[shape.characters, spread(runs)] for (_, shape), runs in samples.items()]
    blocks = [
        f"{rig.work.rooms} rooms of {rig.work.clients} clients, flat out.",
        table(["Characters in each room", "CPU µs an action"], rows),
    ]
    figure = f"One hit among {many} characters"
    verdict = ratio_verdict(figure, big, small, " µs", of=f"the cost among {few}", at_most=2)
    return Section("Characters", blocks, [verdict])


async def watchers(rig):
    shapes = [evolve(rig.work, rooms=1, watchers=count) for count in rig.watchers]
    few, many = shapes[0], shapes[-1]
    cases = [*((TABLEWIRE, shape) for shape in shapes), (RELAY, many)]
    samples = await interleaved(rig.runs, cases, partial(_cpu_us, rig))
    rows = [
        [who.name, shape.watchers, spread(runs), number(median(runs) / shape.connections)]
        for (who, shape), runs in samples.items()
    ]
    blocks = [
        f"One room of {few.clients} seats and its watchers, flat out. Serialising cannot be counted"
        " from outside, so the relay, which does it once an action, is there to compare with.",
        table(["Server", "Watchers", "CPU µs an action", "CPU µs a connection"], rows),
    ]
    verdict = ratio_verdict(
        f"One room with {many.watchers} watchers",
        median(samples[TABLEWIRE, many]),
        median(samples[TABLEWIRE, few]),
        " µs",
        of=f"the cost with {few.watchers}",
        at_most=many.watchers / few.watchers,
    )
    return Section("Watchers", blocks, [verdict])


async def _cpu_us(rig, case):
    contender, shape = case
    async with contender.loaded(rig, shape) as (server, drive):
        return (await flat_out(rig, server, drive)).cpu_us
