"""Working a room's state backwards through its log."""

from collections.abc import AsyncIterator, Iterable
from typing import Any

import orjson

from tablewire.protocol import Stale
from tablewire.protocol.fields import UNSET
from tablewire.protocol.frames import JsonObject
from tablewire.rules.engine.game import Game
from tablewire.rules.parts import PARTS, codec
from tablewire.rules.parts.tables import table_from
from tablewire.rules.state.table import Table, has_core_field
from tablewire.server.store.contract import Store
from tablewire.server.store.format import ticks
from tablewire.server.store.format.effects import Effect, load_effect
from tablewire.server.store.format.snapshots import load_snapshot, revert_state, state_of
from tablewire.server.store.records import EffectRecord
from tablewire.server.workers import Background

# Other rooms get a turn of the background thread after this many rows.
_ROWS_A_JOB = 250


class Rewinder:
    """A table from which effects are reverted. Only the entries that they touch become JSON."""

    def __init__(self, game: Game[Any], table: Table):
        self._game = game
        self._state = {name: dict(part.entries(part.of(table))) for name, part in PARTS.items()}
        self._as_json: set[tuple[str, str]] = set()

    def revert(self, changes: JsonObject) -> None:
        for part, deltas in changes.items():
            entries = self._state[part]
            for key in deltas:
                if (part, key) not in self._as_json and key in entries:
                    entries[key] = orjson.loads(codec.dump_json(entries[key]))
                self._as_json.add((part, key))
        # The delta's values become the state's, and later reverts change those in place.
        revert_state(self._state, orjson.loads(orjson.dumps(changes)))

    def revert_step(self, row: EffectRecord, changes: JsonObject) -> None:
        """Revert a row that is no correction, whatever format it was first stored in."""
        self.revert(changes)
        if self._is_uncounted(row, changes):
            clock = self._state["clock"]
            clock["combat_round"] = clock["round"] if clock["combat"] else 0

    def _is_uncounted(self, row: EffectRecord, changes: JsonObject) -> bool:
        """Format 1 had no `combat_round`, and showed `round` in a fight too."""
        keys = changes.get("clock", ())
        # Today, only an undo can move `round` in a fight and leave its count.
        moves_the_fight = "combat" in keys or ("round" in keys and row.undoes is None)
        is_counted = "combat_round" in keys
        return (
            moves_the_fight and not is_counted and has_core_field(self._game.clock, "combat_round")
        )

    def entry(self, part: str, key: str) -> Any:
        found = self._state[part].get(key, UNSET)
        if found is UNSET or (part, key) not in self._as_json:
            return found
        # Loading may keep parts of the JSON, which later reverts would change in place.
        return PARTS[part].load_entry(self._game, key, orjson.loads(orjson.dumps(found)))

    def table(self) -> Table:
        keys = ((part, key) for part, entries in self._state.items() for key in entries)
        return table_from(self._game, ((part, key, self.entry(part, key)) for part, key in keys))


async def rows_back(store: Store, room: str, first: int, last: int) -> AsyncIterator[EffectRecord]:
    """Give the rows that begin from `first` to `last`, newest first, as they were at `last`."""
    before = last
    while before >= first and (rows := await store.effects(room, first, before)):
        for row in rows:
            yield ticks.up_to(row, last)
        before = rows[-1].seq - 1


def intact_effect(row: EffectRecord) -> Effect:
    effect = load_effect(row.effect)
    if effect.get("lost"):
        raise Stale(f"The room's history is damaged at seq {row.seq}.", field="seq")
    return effect


async def batches_back(
    store: Store, room: str, first: int, last: int
) -> AsyncIterator[list[EffectRecord]]:
    """Give the same rows as `rows_back`, in as many at a time as make one short job."""
    batch = []
    async for row in rows_back(store, room, first, last):
        batch.append(row)
        if len(batch) == _ROWS_A_JOB:
            yield batch
            batch = []
    if batch:
        yield batch


async def state_at(store: Store, room: str, seq: int, run: Background) -> JsonObject:
    """Give the stored form of the table after a seq, by reverting rows from the next snapshot."""
    if snapshot := await store.snapshot(room, seq):
        last, state = snapshot[0], await run(load_snapshot, snapshot[1])
    elif stored := await store.read(room):
        last, state = stored.record.seq, await run(state_of, stored.parts)
    else:
        raise Stale("The room is gone.")
    first, _ = await store.mark(room, seq) or (0, "")
    async for rows in batches_back(store, room, first, last):
        await run(_revert_to, seq, state, rows)
    return state


def _revert_to(seq: int, state: JsonObject, rows: Iterable[EffectRecord]) -> None:
    for row in rows:
        if row.last_seq > seq:
            revert_state(state, intact_effect(row).get("changes", {}))
            if row.seq <= seq:
                state["clock"]["minutes"] += ticks.minutes_in(ticks.up_to(row, seq))


async def table_at(
    store: Store, room: str, game: Game[Any], seq: int, run: Background | None = None
) -> Table:
    run = run or Background()
    return await run(_load, game, await state_at(store, room, seq, run))


def _load(game: Game[Any], state: JsonObject) -> Table:
    clock = state["clock"]
    # Format 1 did not count a fight's rounds, so its rows leave a later count in place.
    fits = clock.get("combat") and 1 <= clock.get("combat_round", 0) <= clock["round"]
    if has_core_field(game.clock, "combat_round") and not fits:
        clock.pop("combat_round", None)
    entries = ((part, key, state[part][key]) for part in state for key in state[part])
    return codec.load_table(game, entries)
