"""How a benchmark is run, and the steps that its sections share."""

import sys
from pathlib import Path

from attrs import field, frozen

from tablewire.client.load.work import Shape


@frozen(kw_only=True)
class Rig:
    #: Where the stores go. It must be on a real disk, or a commit would cost nothing.
    folder: Path
    server_core: int
    load_core: int
    #: The Tablewire that is measured, and all that it is measured beside.
    ours: object
    others: tuple
    #: Of bursts.
    rounds: int
    #: Of whatever is too long for a burst.
    runs: int

    # Only the test changes these.
    burst_seconds: tuple = (0.15, 0.4)
    work: Shape = field(factory=Shape)
    crowd: Shape = field(factory=lambda: Shape(rooms=500))
    #: Node compiles by count, not by time: a peer's first few thousand actions cost it double.
    warm_up_actions: int = 10_000
    warm_up_seconds: float = 15
    characters: tuple = (8, 500)
    watchers: tuple = (100, 300, 900)
    actions: tuple = (1_000, 100_000)
    templates: int = 2_000
    #: How far back an amend reaches.
    amend_depth: int = 200
    stored_rooms: int = 10_000
    #: A start or a load is a single brief event, so each run takes several.
    starts_a_run: int = 3

    @property
    def contenders(self):
        return (self.ours, *self.others)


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
