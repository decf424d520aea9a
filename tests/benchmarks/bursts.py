"""Comparing servers on a machine whose speed wanders.

Separate runs cannot show a gain of a few percent, as the machine changes more than that between
them. So all the servers stay up and take short bursts in random order, and only figures from the
same round are compared.
"""

from contextlib import AsyncExitStack, asynccontextmanager
from random import Random
from statistics import median, quantiles

from attrs import frozen

from tablewire.client.load.driving import Pace, Tally
from tests.benchmarks.rig import progress


@frozen
class Burst:
    tally: Tally
    cpu_seconds: float

    @property
    def cpu_us(self):
        return 1e6 * self.cpu_seconds / self.tally.actions


@frozen
class Ratio:
    """The median of the rounds' ratios, and the ends of their middle half."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, ours, theirs):
        ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
        low, _, high = quantiles(ratios, method="inclusive") if len(ratios) > 1 else ratios * 3
        return cls(median(ratios), low, high)

    def __str__(self):
        if self.low == self.high:
            return f"{self.value:.3g}"
        return f"{self.value:.3g} ({self.low:.3g}–{self.high:.3g})"


@asynccontextmanager
async def all_up(openers):
    """Enter each case's context manager, and give what they gave, by case."""
    async with AsyncExitStack() as stack:
        yield {case: await stack.enter_async_context(opener) for case, opener in openers.items()}


async def in_rounds(rig, cases, measure):
    """Give each case's samples, one for each round, from `await measure(case, seconds)`."""
    chance, samples = Random(), {case: [] for case in cases}
    progress(f"  {rig.rounds} rounds of {len(samples)}")
    for _ in range(rig.rounds):
        seconds = chance.uniform(*rig.burst_seconds)
        for case in chance.sample(list(samples), len(samples)):
            samples[case].append(await measure(case, seconds))
    return samples


async def flat_out(rig, loaded):
    """Warm up each case's `(server, drive)`, and give its bursts."""
    for _, drive in loaded.values():
        await drive(Pace(seconds=rig.warm_up_seconds, actions=rig.warm_up_actions))

    async def burst(case, seconds):
        # No action is in flight as a burst begins or ends.
        server, drive = loaded[case]
        before = server.cpu_seconds()
        tally = await drive(Pace(seconds=seconds))
        return Burst(tally, server.cpu_seconds() - before)

    return await in_rounds(rig, loaded, burst)
