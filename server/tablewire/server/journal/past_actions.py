"""Reading an entry back, to undo it."""

from typing import Any

import orjson
from attrs import frozen

from tablewire.protocol import limits
from tablewire.rules.engine.game import Game
from tablewire.rules.parts import codec
from tablewire.rules.state.past import PastAction
from tablewire.rules.state.table import Change, Table
from tablewire.server.journal.rewind import Rewinder, intact_effect, rows_back
from tablewire.server.store.contract import Store
from tablewire.server.store.format.effects import load_effect
from tablewire.server.store.records import EffectRecord, LogRecord


@frozen
class PastRows:
    entry: LogRecord
    later: list[EffectRecord]
    since: list[tuple[int, int | None]]

    @property
    def size(self) -> int:
        return self.entry.size + sum(len(row.effect) for row in self.later)


async def read_past_rows(store: Store, room: str, seq: int, latest: int) -> PastRows | None:
    mark = await store.mark(room, seq) if seq <= latest else None
    if mark is None:
        return None
    (entry,) = await store.entries(room, mark[0] - 1, 1)
    since = await store.actions_after(room, seq, limits.UNDO_DEPTH)
    in_reach = len(since) < limits.UNDO_DEPTH
    later = [row async for row in rows_back(store, room, seq + 1, latest)] if in_reach else []
    return PastRows(entry, later, since)


def load_past_action(game: Game[Any], table: Table, rows: PastRows) -> PastAction:
    entry, effect = rows.entry, load_effect(rows.entry.effect)
    first = effect.get("began_as") or {"action": entry.action, "args": orjson.loads(entry.args)}
    rewinder, deltas = Rewinder(game, table), effect.get("changes", {})
    for row in rows.later:
        rewinder.revert(intact_effect(row).get("changes", {}))
    after = {(part, key): rewinder.entry(part, key) for part in deltas for key in deltas[part]}
    rewinder.revert(deltas)
    changes = tuple(Change(*place, rewinder.entry(*place), now) for place, now in after.items())
    return PastAction(
        at=entry.at,
        by=entry.seat,
        action=first["action"],
        args=first["args"],
        changes=None if effect.get("fixed") else changes,
        events=tuple(codec.load_events(orjson.loads(entry.events))),
        rolled=not all(draw[2] for draw in effect.get("draws", ())),
        is_undo=entry.undoes is not None,
        since=tuple(rows.since),
    )
