"""The sections on what runs the rules many times for one answer: `amend`, and the odds."""

import time
from statistics import median

from attrs import evolve

from tablewire.client.load.driving import Pace
from tablewire.client.load.room import LoadFailed
from tests.benchmarks.bursts import Ratio, in_rounds
from tests.benchmarks.one_room import hits_on, one_room
from tests.benchmarks.report import Section, Verdict, number, ratio_verdict, spread, spreads, table

CHARACTERS = 20
ODDS_MS = 200


async def amend(rig):
    depth, work = rig.amend_depth, evolve(rig.work, characters=CHARACTERS)
    async with one_room(rig) as (server, room, gm), rig.ours.loaded(rig, work) as (busy, drive):
        await room.player("Ann")
        orcs = await gm.act("add_character", name="Orc", count=CHARACTERS, sheet={"max_health": 99})
        hits = [hit for orc in orcs.result["ids"] for hit in hits_on(orc)]

        async def one_at_a_time_then_amend():
            first, start = gm.seq + 1, server.cpu_seconds()
            for count in range(depth):
                action, args = hits[count % len(hits)]
                await gm.act(action, **args)
            played = server.cpu_seconds()
            await gm.act("amend", seq=first, args={"amount": 2})
            amended = server.cpu_seconds()
            await gm.act("heal", targets=hits[0][1]["targets"], amount=1)
            return 1000 * (played - start), 1000 * (amended - played)

        async def flat_out():
            start = busy.cpu_seconds()
            tally = await drive(Pace(seconds=rig.burst_seconds[0]))
            return 1000 * depth * (busy.cpu_seconds() - start) / tally.actions

        cases = [one_at_a_time_then_amend, flat_out]
        pairs, cheapest = (await in_rounds(rig, cases, lambda case, _: case())).values()
    singly, amends = zip(*pairs, strict=True)
    rows = [
        [f"Amending the first of {depth} hits", spread(amends)],
        [f"Those {depth} hits, one at a time", spread(singly)],
        [f"{depth} hits flat out, in {work.rooms} rooms", spread(cheapest)],
    ]
    figure = f"`amend` {depth} actions back, among {CHARACTERS} characters"
    verdict = ratio_verdict(
        figure, Ratio.of(amends, cheapest), of=f"{depth} hits flat out", at_most=1
    )
    return Section("Amend", [table(["Work", "CPU ms"], rows)], [verdict])


async def odds(rig):
    questions = {
        "An attack with 8d6": ("soc", _attack),
        "A soak of 10 cards": ("c22", _soak),
        "A dying creature's next five rounds": ("soc", _five_rounds),
    }
    samples = {}
    for name, (game, prepare) in questions.items():
        async with one_room(rig, game) as (server, _, gm):
            party = await gm.act("add_character", name="Hero", count=16, sheet={"max_health": 99})
            action, args = await prepare(gm, *party.result["ids"][:2])
            samples[name] = [await _ask(server, gm, action, args) for _ in range(rig.rounds)]
    slowest = max(median(ms for ms, _ in rounds) for rounds in samples.values())
    verdict = Verdict(
        "The slowest of these odds",
        f"under {ODDS_MS} ms",
        f"{number(slowest)} ms",
        slowest < ODDS_MS,
    )
    blocks = [
        "Each is exact, and asked in a room of 16 characters.",
        table(["Question", "Time to the answer, ms", "CPU ms"], spreads(samples)),
    ]
    return Section("Odds", blocks, [verdict])


async def _ask(server, gm, action, args):
    started, cpu = time.perf_counter(), server.cpu_seconds()
    if not (await gm.odds(action, **args))["exact"]:
        raise LoadFailed(f"The odds of {action} were sampled.")
    return 1000 * (time.perf_counter() - started), 1000 * (server.cpu_seconds() - cpu)


async def _attack(_, one, other):
    return "attack", {"actor": one, "target": other, "dice": "8d6"}


async def _soak(gm, one, _):
    await gm.act("edit_character", target=one, sheet={"soaks": True})
    await gm.act("damage", targets=[one], amount=10)
    return "soak", {"actor": one, "amount": 10}


async def _five_rounds(gm, one, _):
    await gm.act("edit_character", target=one, sheet={"dies_at_zero": False})
    await gm.act("damage", targets=[one], amount=99)
    if gm.state["characters"][one]["status"] != "dying":
        raise LoadFailed("The creature is not dying.")
    return "end_round", {"repeat": 5}
