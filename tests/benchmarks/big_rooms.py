"""The sections on what an action costs Tablewire as a room fills."""

from statistics import median

from attrs import evolve

from tests.benchmarks.bursts import Ratio, all_up, flat_out
from tests.benchmarks.contenders import RELAY
from tests.benchmarks.report import Section, number, ratio_verdict, spread, table


async def characters(rig):
    few, many = rig.characters
    costs = await _cpu_us(rig, [(rig.ours, evolve(rig.work, characters=n)) for n in (few, many)])
    small, big = costs.values()
    rows = [[shape.characters, spread(rounds)] for (_, shape), rounds in costs.items()]
    blocks = [
        f"{rig.work.rooms} rooms of {rig.work.clients} clients, flat out.",
        table(["Characters in each room", "CPU µs an action"], rows),
    ]
    figure = f"One hit among {many} characters"
    verdict = ratio_verdict(figure, Ratio.of(big, small), of=f"the cost among {few}", at_most=2)
    return Section("Characters", blocks, [verdict])


async def watchers(rig):
    shapes = [evolve(rig.work, rooms=1, watchers=count) for count in rig.watchers]
    few, many = shapes[0], shapes[-1]
    # A Python server needs no long warm-up, and one with many watchers would be slow over it.
    rig = evolve(rig, warm_up_actions=100)
    costs = await _cpu_us(rig, [*((rig.ours, shape) for shape in shapes), (RELAY, many)])
    rows = [
        [who.name, shape.watchers, spread(rounds), number(median(rounds) / shape.connections)]
        for (who, shape), rounds in costs.items()
    ]
    blocks = [
        f"One room of {few.clients} seats and its watchers, flat out. Serialising cannot be counted"
        " from outside, so the relay, which does it once an action, is there to compare with.",
        table(["Server", "Watchers", "CPU µs an action", "CPU µs a connection"], rows),
    ]
    verdict = ratio_verdict(
        f"One room with {many.watchers} watchers",
        Ratio.of(costs[rig.ours, many], costs[rig.ours, few]),
        of=f"the cost with {few.watchers}",
        at_most=many.watchers / few.watchers,
    )
    return Section("Watchers", blocks, [verdict])


async def _cpu_us(rig, cases):
    async with all_up({(who, shape): who.loaded(rig, shape) for who, shape in cases}) as loaded:
        bursts = await flat_out(rig, loaded)
    return {case: [burst.cpu_us for burst in rounds] for case, rounds in bursts.items()}
