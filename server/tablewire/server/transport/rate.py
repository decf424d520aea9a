"""The limits on requests, as token buckets."""

import time
from collections.abc import Hashable

from tablewire.protocol import RateLimited, limits


class Buckets:
    """A bucket outlives its connections and its room's stay in memory, until it is full again."""

    def __init__(self, a_second: int, burst: int):
        """A rate of 0 sets no limit."""
        self.rate = a_second
        self.burst = burst
        self._cost = 10**9 // a_second if a_second else 0
        self._full_at: dict[Hashable, int] = {}

    def take(self, sender: Hashable) -> bool:
        """Take one token, if there is one."""
        if not self.rate:
            return True
        now = time.monotonic_ns()
        full_at = max(self._full_at.get(sender, now), now) + self._cost
        if full_at - now > self.burst * self._cost:
            return False
        self._full_at[sender] = full_at
        return True

    def owe(self, sender: Hashable, tokens: float) -> None:
        """Take tokens for work that has been done, even if the bucket has too few."""
        now = time.monotonic_ns()
        self._full_at[sender] = max(self._full_at.get(sender, now), now) + int(tokens * self._cost)

    def prune(self) -> None:
        """Forget the buckets that have filled up again."""
        now = time.monotonic_ns()
        self._full_at = {sender: at for sender, at in self._full_at.items() if at > now}


class RateLimit(Buckets):
    """Going past this limit ends the connection."""

    def __init__(self, a_second: int, *, times: int = 1):
        super().__init__(a_second * times, max(limits.REQUEST_BURST, a_second) * times)

    def spend(self, sender: Hashable) -> None:
        if not self.take(sender):
            raise RateLimited(
                f"Too many requests: the limit is {self.rate} a second, in bursts of "
                f"{self.burst}. Reconnect and resend what is unanswered."
            )
