"""The sections in which every server does the same work."""

from statistics import median

from tablewire.client.load.driving import Pace
from tests.benchmarks.contenders import (
    BOARDGAME,
    COLYSEUS,
    COLYSEUS_AT_ONCE,
    RELAY_ON_ASYNCIO,
    TABLEWIRE,
)
from tests.benchmarks.report import Section, number, percent, ratio_verdict, spread, table
from tests.benchmarks.rig import flat_out, interleaved


async def speed(rig):
    async def measure(contender):
        async with contender.loaded(rig, rig.work) as (server, drive):
            window = await flat_out(rig, server, drive, rig.warm_up_actions)
            return window, await drive(_table_pace(rig))

    samples = await interleaved(rig.runs, rig.contenders, measure)
    windows = {who: [window for window, _ in runs] for who, runs in samples.items()}
    paced = {who: [tally for _, tally in runs] for who, runs in samples.items()}
    throughput = {who: 1e6 / median(w.cpu_us for w in runs) for who, runs in windows.items()}
    latency = {who: median(tally.p50_ms for tally in runs) for who, runs in paced.items()}
    a_cpu_second, at_table_pace = "Actions a CPU second", "Median latency at 1 action a second"
    verdicts = [
        *_against(BOARDGAME, a_cpu_second, throughput, "", at_least=4),
        *_against(COLYSEUS_AT_ONCE, a_cpu_second, throughput, "", at_least=0.4),
        *_against(COLYSEUS, f"{at_table_pace} a room", latency, " ms", at_most=0.1),
    ]
    blocks = [
        f"{_described(rig.work)}. Each room sends when all its clients have seen the last action."
        f" The warm-up also lasts for at least {rig.warm_up_actions:,} actions.",
        _flat_out_table(windows),
        "The same rooms at 1 action a second each, from sending to the last client:",
        table(
            ["Server", "p50 ms", "p99 ms"],
            [
                [who.name, spread(t.p50_ms for t in runs), spread(t.p99_ms for t in runs)]
                for who, runs in paced.items()
            ],
        ),
    ]
    return Section("Speed", blocks, verdicts)


async def memory(rig):
    async def measure(contender):
        async with contender.loaded(rig, rig.crowd) as (server, drive):
            await drive(_table_pace(rig))
            return server.rss_mib()

    # These two hold the same as their other modes.
    cases = [who for who in rig.contenders if who not in (COLYSEUS_AT_ONCE, RELAY_ON_ASYNCIO)]
    samples = await interleaved(rig.runs, cases, measure)
    medians = {who: median(runs) for who, runs in samples.items()}
    figure = f"Memory with {rig.crowd.rooms:,} rooms and {rig.crowd.connections:,} connections"
    blocks = [
        f"{_described(rig.crowd)}, after {_table_pace(rig).seconds:g} s at 1 action a second each.",
        table(["Server", "RSS MiB"], [[who.name, spread(runs)] for who, runs in samples.items()]),
    ]
    return Section("Memory", blocks, _against(COLYSEUS, figure, medians, " MiB", at_most=0.6))


def _table_pace(rig):
    # In less than a second, a room might have no turn.
    return Pace(seconds=max(rig.seconds, 1), rate=1)


def _against(peer, figure, medians, unit, **bound):
    if peer not in medians:
        return []
    return [ratio_verdict(figure, medians[TABLEWIRE], medians[peer], unit, of=peer.name, **bound)]


def _described(shape):
    return f"{shape.rooms:,} rooms of {shape.clients} clients and {shape.characters} characters"


def _flat_out_table(windows):
    headings = ["Server", "CPU µs an action", "Actions a second", "p50 ms", "p99 ms"]
    rows = [
        [
            who.name,
            spread(w.cpu_us for w in runs),
            spread(w.tally.actions_a_second for w in runs),
            number(median(w.tally.p50_ms for w in runs)),
            number(median(w.tally.p99_ms for w in runs)),
            number(median(w.tally.bytes_received / w.tally.actions for w in runs)),
            percent(w.cpu_seconds / w.tally.seconds for w in runs),
            percent(w.tally.load_cpu_seconds / w.tally.seconds for w in runs),
        ]
        for who, runs in windows.items()
    ]
    return table([*headings, "Bytes out an action", "Server busy", "Load busy"], rows)
