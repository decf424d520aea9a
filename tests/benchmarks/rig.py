"""How a benchmark is run, and the steps that its sections share."""

import sys
from pathlib import Path

from attrs import field, frozen

from tablewire.client.load.driving import Pace, Tally
from tablewire.client.load.work import Shape


@frozen(kw_only=True)
class Rig:
    #: Where the stores go. It must be on a real disk, or a commit would cost nothing.
    folder: Path
    server_core: int
    load_core: int
    contenders: tuple
    runs: int
    seconds: float
    warm_up: float

    # Only the test changes these.
    work: Shape = field(factory=Shape)
    crowd: Shape = field(factory=lambda: Shape(rooms=500))
    #: Node compiles by count, not by time: a peer's first few thousand actions cost it double.
    warm_up_actions: int = 5_000
    characters: tuple = (8, 500)
    watchers: tuple = (100, 300, 900)
    actions: tuple = (1_000, 100_000)
    templates: int = 2_000
    #: Of each kind, in a fight. They are more than a round of the longest order.
    steps: int = 600
    stored_rooms: int = 10_000
    #: A start or a load is a single brief event, so each run takes several.
    starts_a_run: int = 3


@frozen
class Window:
    tally: Tally
    cpu_seconds: float

    @property
    def cpu_us(self):
        return 1e6 * self.cpu_seconds / self.tally.actions


async def flat_out(rig, server, drive, warm_up_actions=0):
    """Warm up, and then measure. No action is in flight when the window opens or closes."""
    warm = await drive(Pace(seconds=rig.warm_up))
    if warm.actions < warm_up_actions:
        await drive(Pace(seconds=60, actions=warm_up_actions - warm.actions))
    before = server.cpu_seconds()
    tally = await drive(Pace(seconds=rig.seconds))
    return Window(tally, server.cpu_seconds() - before)


async def interleaved(runs, cases, measure):
    """Give each case's samples. Each round starts one case later, so that none is always first."""
    samples = {case: [] for case in cases}
    for run in range(runs):
        progress(f"  run {run + 1} of {runs}")
        first = run % len(cases)
        for case in (*cases[first:], *cases[:first]):
            samples[case].append(await measure(case))
    return samples


def progress(text):
    print(text, file=sys.stderr, flush=True)
