"""Snapshots of a room's whole state, which some log rows carry.

The state at a seq is found by reverting rows from the next snapshot, or from the present. A
snapshot is taken once the effects since the last have outgrown it, so snapshots at most double
what the effects take, and the rows to revert are few.
"""

import zlib
from collections.abc import Iterable, Iterator
from typing import cast

import orjson
from attrs import evolve

from tablewire.protocol.frames import JsonObject
from tablewire.server.store.format.deltas import revert
from tablewire.server.store.format.effects import load_effect
from tablewire.server.store.records import LogRecord, PartRecord

# About a thousand hits.
LEAST_EFFECT_BYTES = 64 * 1024
# A state that compresses very well still takes time to write out.
_MOST_COMPRESSION = 8


class SnapshotSchedule:
    def __init__(self) -> None:
        self._interval = LEAST_EFFECT_BYTES

    def is_due(self, since_snapshot: int) -> bool:
        return since_snapshot >= self._interval

    def take(self, state: bytes, since_snapshot: int) -> bytes | None:
        """Give the snapshot of a state's JSON, or None if it proves too big to be due yet."""
        snapshot = zlib.compress(state, 1)
        self._interval = max(LEAST_EFFECT_BYTES, len(snapshot), len(state) // _MOST_COMPRESSION)
        return snapshot if self.is_due(since_snapshot) else None


def load_snapshot(snapshot: bytes) -> JsonObject:
    return cast(JsonObject, orjson.loads(zlib.decompress(snapshot)))


def state_of(parts: Iterable[PartRecord]) -> JsonObject:
    """Give stored parts as one JSON object, by part and then by key."""
    state: JsonObject = {}
    for part in parts:
        state.setdefault(part.part, {})[part.key] = orjson.loads(part.value or b"")
    return state


def revert_state(state: JsonObject, changes: JsonObject) -> None:
    for part, delta in changes.items():
        state[part] = revert(state.get(part, {}), delta)


def with_snapshots(state: JsonObject, newest_first: Iterable[LogRecord]) -> Iterator[LogRecord]:
    """Give a whole log its snapshots. `state` is the room's present one, and is reverted."""
    schedule, since = SnapshotSchedule(), 0
    for entry in newest_first:
        snapshot = None
        if entry.seq == entry.last_seq and schedule.is_due(since):
            snapshot = schedule.take(orjson.dumps(state), since)
        since = len(entry.effect) + (0 if snapshot else since)
        revert_state(state, load_effect(entry.effect).get("changes", {}))
        yield evolve(entry, snapshot=snapshot) if snapshot else entry
