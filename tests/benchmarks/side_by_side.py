"""The sections in which every server does the same work."""

from statistics import median

from tablewire.client.load.driving import Pace
from tests.benchmarks.bursts import Ratio, all_up, flat_out, in_rounds
from tests.benchmarks.contenders import BOARDGAME, COLYSEUS, COLYSEUS_AT_ONCE, is_the_release
from tests.benchmarks.report import Section, number, percent, ratio_verdict, spread, table
from tests.benchmarks.rig import interleaved

# In less than a second, a room might have no turn.
_TABLE_PACE = Pace(seconds=1, rate=1)
_LEAST_GAIN = {COLYSEUS_AT_ONCE: 0.27, BOARDGAME: 3}


async def speed(rig):
    async with all_up({who: who.loaded(rig, rig.work) for who in rig.contenders}) as loaded:
        bursts = await flat_out(rig, loaded)
    costs = {who: [burst.cpu_us for burst in rounds] for who, rounds in bursts.items()}
    gains = {who: Ratio.of(costs[who], costs[rig.ours]) for who in rig.contenders}
    verdicts = [
        ratio_verdict("Actions a CPU second", gains[who], of=who.name, at_least=least)
        for who in rig.others
        if (least := 1.4 if is_the_release(who) else _LEAST_GAIN.get(who))
    ]
    headings = ["Server", "CPU µs an action", "Its CPU ÷ ours", "Actions a second"]
    rows = [
        [
            who.name,
            spread(costs[who]),
            gains[who],
            number(median(b.tally.actions_a_second for b in rounds)),
            number(median(b.tally.bytes_received / b.tally.actions for b in rounds)),
            percent(b.cpu_seconds / b.tally.seconds for b in rounds),
            percent(b.tally.load_cpu_seconds / b.tally.seconds for b in rounds),
        ]
        for who, rounds in bursts.items()
    ]
    blocks = [
        f"{_described(rig.work)}. Each room sends when all its clients have seen the last action.",
        table([*headings, "Bytes out an action", "Server busy", "Load busy"], rows),
    ]
    return Section("Speed", blocks, verdicts)


async def latency(rig):
    async with all_up({who: who.loaded(rig, rig.work) for who in rig.contenders}) as loaded:
        for _, drive in loaded.values():
            await drive(Pace(seconds=rig.warm_up_seconds, actions=rig.warm_up_actions))
        tallies = await in_rounds(rig, loaded, lambda who, _: loaded[who][1](_TABLE_PACE))
    medians = {who: [tally.p50_ms for tally in rounds] for who, rounds in tallies.items()}
    rows = [
        [who.name, spread(medians[who]), spread(tally.p99_ms for tally in rounds)]
        for who, rounds in tallies.items()
    ]
    blocks = [
        f"{_described(rig.work)}, at 1 action a second each, from sending to the last client.",
        table(["Server", "A second's median, ms", "Its slowest, ms"], rows),
    ]
    figure = "Median latency at 1 action a second a room"
    return Section("Latency", blocks, _against_colyseus(rig, figure, medians, at_most=0.1))


async def memory(rig):
    async def measure(contender):
        async with contender.loaded(rig, rig.crowd) as (server, drive):
            for _ in range(3):
                await drive(_TABLE_PACE)
            return server.rss_mib()

    # It holds the same as in its other mode.
    cases = [who for who in rig.contenders if who != COLYSEUS_AT_ONCE]
    samples = await interleaved(rig.runs, cases, measure)
    figure = f"Memory with {rig.crowd.rooms:,} rooms and {rig.crowd.connections:,} connections"
    blocks = [
        f"{_described(rig.crowd)}, after 3 s at 1 action a second each.",
        table(["Server", "RSS MiB"], [[who.name, spread(runs)] for who, runs in samples.items()]),
    ]
    return Section("Memory", blocks, _against_colyseus(rig, figure, samples, at_most=0.5))


def _against_colyseus(rig, figure, samples, at_most):
    if COLYSEUS not in samples:
        return []
    ratio = Ratio.of(samples[rig.ours], samples[COLYSEUS])
    return [ratio_verdict(figure, ratio, of=COLYSEUS.name, at_most=at_most)]


def _described(shape):
    return f"{shape.rooms:,} rooms of {shape.clients} clients and {shape.characters} characters"
