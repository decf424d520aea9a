"""What a server has done since it started, as plain numbers that cost next to nothing to keep."""

from bisect import bisect_left
from collections import Counter

from attrs import Factory, define, frozen

COMMIT_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0, float("inf"))
# Why a socket may be dropped with no error sent.
DROP_REASONS = ("not_reading", "flooding", "crowded_out", "long_headers", "address_full")


@frozen
class Load:
    """What a server holds at this moment."""

    rooms: int
    connections: int
    unidentified: int
    unsent_bytes: int


@define
class Stats:
    duplicates: int = 0
    store_failures: int = 0
    refusals: Counter[str] = Factory(Counter)
    closes: Counter[str] = Factory(Counter)
    # A histogram of the commits' durations, with a bucket for each of COMMIT_SECONDS.
    commits: list[int] = Factory(lambda: [0] * len(COMMIT_SECONDS))
    commit_seconds: float = 0.0

    def committed(self, seconds: float) -> None:
        self.commits[bisect_left(COMMIT_SECONDS, seconds)] += 1
        self.commit_seconds += seconds
