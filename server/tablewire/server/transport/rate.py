"""The limit on requests, as token buckets."""

import time
from collections.abc import Hashable

from tablewire.protocol import RateLimited, limits


class RateLimit:
    """A bucket outlives its connections and its room's stay in memory, until it is full again."""

    def __init__(self, a_second: int, *, times: int = 1):
        self._rate = a_second * times
        self._burst = max(limits.REQUEST_BURST, a_second) * times
        self._full_at: dict[Hashable, int] = {}

    def spend(self, sender: Hashable) -> None:
        if not self._rate:
            return
        now, cost = time.monotonic_ns(), 10**9 // self._rate
        full_at = max(self._full_at.get(sender, now), now) + cost
        if full_at - now > self._burst * cost:
            raise RateLimited(
                f"Too many requests: the limit is {self._rate} a second, in bursts of "
                f"{self._burst}. Reconnect and resend what is unanswered."
            )
        self._full_at[sender] = full_at

    def prune(self) -> None:
        """Forget the buckets that have filled up again."""
        now = time.monotonic_ns()
        self._full_at = {sender: at for sender, at in self._full_at.items() if at > now}
