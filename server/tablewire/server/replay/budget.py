"""The limit on how much of the server's time one reader spends in the past."""

import time
from collections.abc import Hashable
from math import ceil

from tablewire.protocol import LimitReached, limits


class TimeBudget:
    """A request's cost is known only afterwards, so it is the next one that is refused."""

    def __init__(self, *, enforced: bool):
        self._enforced = enforced
        self._full_at: dict[Hashable, float] = {}

    def check(self, reader: Hashable) -> None:
        refill = self._full_at.get(reader, 0) - time.monotonic()
        wait = refill - limits.REPLAY_BURST_SECONDS / limits.REPLAY_SHARE
        if self._enforced and wait > 0:
            raise LimitReached(f"That is a lot of looking back; ask again in {ceil(wait)} s.")

    def spend(self, reader: Hashable, seconds: float) -> None:
        full_at = max(self._full_at.get(reader, 0), time.monotonic())
        self._full_at[reader] = full_at + seconds / limits.REPLAY_SHARE

    def prune(self) -> None:
        now = time.monotonic()
        self._full_at = {reader: at for reader, at in self._full_at.items() if at > now}
