"""Turns real time into a running clock's game minutes."""

import asyncio
from collections.abc import Callable
from math import inf

from tablewire.protocol import limits
from tablewire.rules.state.table import Clock

# However fast the clock runs, it is stored and sent at most once a second.
MOST_TICKS_A_MINUTE = 60


class ClockTimer:
    """A timer counts from when it was made, so no time passes while a room is out of memory."""

    def __init__(self, minute_seconds: float, wake: Callable[[], None]):
        self._loop = asyncio.get_running_loop()
        self._minute = minute_seconds
        self._wake = wake
        self._rate = 0
        self._counted_to = 0.0
        self._abandoned_at = inf
        self._timer: asyncio.TimerHandle | None = None

    def schedule(self, clock: Clock, *, attended: bool) -> None:
        """Take note of the clock and of whether any seat is here, and set the next wake-up."""
        self.stop()
        now, rate = self._loop.time(), clock.rate if clock.running else 0
        if rate != self._rate:
            self._rate, self._counted_to = rate, now
        if attended or not rate:
            self._abandoned_at = inf
        elif self._abandoned_at == inf:
            self._abandoned_at = now + limits.UNATTENDED_MINUTES * self._minute
        if rate:
            next_tick = self._counted_to + self._minute / min(rate, MOST_TICKS_A_MINUTE)
            self._timer = self._loop.call_at(min(next_tick, self._abandoned_at), self._wake)

    def take_minutes(self) -> tuple[int, bool]:
        """Give the whole minutes not yet counted, and whether the clock has run alone too long."""
        if not self._rate:
            return 0, False
        now = min(self._loop.time(), self._abandoned_at)
        minutes = int((now - self._counted_to) * self._rate / self._minute)
        self._counted_to += minutes * self._minute / self._rate
        return minutes, now == self._abandoned_at

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
