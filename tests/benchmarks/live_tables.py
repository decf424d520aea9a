"""What tables cost at the pace of real play, when most of the traffic is heartbeats."""

import asyncio

from tablewire.client.load.driving import Pace
from tablewire.protocol import limits
from tests.benchmarks.bursts import Ratio
from tests.benchmarks.contenders import COLYSEUS, COLYSEUS_AT_ONCE, Tablewire, is_the_release
from tests.benchmarks.report import Section, ratio_verdict, spread, table
from tests.benchmarks.rig import progress

# A busy fight. It is also one whole round of each server's own keepalive pings.
SECONDS_AN_ACTION = 10


async def tables(rig):
    """A burst is too short to hold this traffic, so two servers at a time run at once."""
    others = [
        who
        for who in rig.others
        if isinstance(who, Tablewire) or who in (COLYSEUS, COLYSEUS_AT_ONCE)
    ]
    rows, verdicts = [], []
    async with rig.ours.loaded(rig, rig.crowd) as ours:
        await _share_of_a_core(*ours)
        alone = [await _share_of_a_core(*ours) for _ in range(rig.runs)]
        for who in others:
            progress(f"  beside {who.name}")
            async with who.loaded(rig, rig.crowd) as theirs:
                # The first is the warm-up.
                _, *pairs = [
                    await asyncio.gather(_share_of_a_core(*ours), _share_of_a_core(*theirs))
                    for _ in range(rig.runs + 1)
                ]
            our_shares, their_shares = zip(*pairs, strict=True)
            ratio = Ratio.of(our_shares, their_shares)
            rows.append([who.name, spread(their_shares), spread(our_shares), ratio])
            if is_the_release(who):
                figure = f"CPU for {rig.crowd.rooms:,} live tables"
                verdicts.append(ratio_verdict(figure, ratio, of=who.name, at_most=0.6))
    blocks = [
        f"{rig.crowd.rooms:,} rooms of {rig.crowd.clients} clients. Each client pings every"
        f" {limits.PING_SECONDS:g} s, and each room acts every {SECONDS_AN_ACTION:g} s."
        f" Alone, {rig.ours.name} takes {spread(alone)}% of a core.",
        table(["Beside", "Its % of a core", "Ours, at the same time", "Ours ÷ its"], rows),
    ]
    return Section("Live tables", blocks, verdicts)


async def _share_of_a_core(server, drive):
    pace = Pace(seconds=SECONDS_AN_ACTION, rate=1 / SECONDS_AN_ACTION)
    before = server.cpu_seconds()
    tally = await drive(pace, limits.PING_SECONDS)
    return 100 * (server.cpu_seconds() - before) / tally.seconds
