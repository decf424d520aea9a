"""Every section, by the name that chooses it."""

from tests.benchmarks.big_rooms import characters, watchers
from tests.benchmarks.big_stores import history, stored
from tests.benchmarks.campaigns import library, rosters, turns
from tests.benchmarks.failover import failover
from tests.benchmarks.live_tables import tables
from tests.benchmarks.looking_back import replay
from tests.benchmarks.neighbours import neighbours
from tests.benchmarks.page_load import page
from tests.benchmarks.second_thoughts import amend, odds
from tests.benchmarks.side_by_side import latency, memory, speed

SIDE_BY_SIDE = {"speed": speed, "latency": latency, "memory": memory, "tables": tables}
SECTIONS = SIDE_BY_SIDE | {
    "characters": characters,
    "turns": turns,
    "amend": amend,
    "odds": odds,
    "library": library,
    "rosters": rosters,
    "history": history,
    "replay": replay,
    "watchers": watchers,
    "neighbours": neighbours,
    "stored": stored,
    "failover": failover,
    "page": page,
}
