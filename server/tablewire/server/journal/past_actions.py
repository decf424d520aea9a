"""Reading the stretch of a log that an undo or an amend needs."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

import orjson
from attrs import evolve, frozen

from tablewire.protocol import LimitReached, limits
from tablewire.protocol.frames import JsonObject
from tablewire.rules.corrections.plan import chain_from, plan_of
from tablewire.rules.engine.game import Game
from tablewire.rules.parts import codec
from tablewire.rules.state.events import Event
from tablewire.rules.state.past import Counted, Draw, Entry, Version
from tablewire.rules.state.table import Change, Table
from tablewire.server.journal.entries import stored_standing
from tablewire.server.journal.rewind import Rewinder, intact_effect, rows_back
from tablewire.server.store.contract import Store
from tablewire.server.store.format.effects import Effect, Playing, Revised, load_effect
from tablewire.server.store.records import ROW_OVERHEAD, EffectRecord

# An undo in the stretch may name an action before it, which may be an undo too, and so on.
MOST_ACTIONS = 5 * limits.UNDO_DEPTH
MOST_BYTES = 64 * 1024 * 1024

# A row from format 1 changes this without saying so.
_COMBAT_ROUND = ("clock", "combat_round")


@frozen
class PastRows:
    target: EffectRecord
    # Newest first, the target included. Empty if the target cannot be undone or is too old.
    rows: Sequence[EffectRecord] = ()
    # Whether the rows go back to each action that one of them undoes.
    is_whole: bool = False
    # The target's events.
    events: bytes = b"[]"

    @property
    def size(self) -> int:
        return sum(map(_size, self.rows))


async def read_past_rows(store: Store, room: str, seq: int, latest: int) -> PastRows | None:
    mark = await store.mark(room, seq) if seq <= latest else None
    found = await store.effects(room, mark[0], mark[0]) if mark else []
    if not found:
        return None
    (target,) = found
    if target.undo_by is None or seq < await store.nth_latest_action(room, limits.UNDO_DEPTH):
        return PastRows(target)
    rows, is_whole = await _read_stretch(store, room, seq, latest)
    entries = await store.entries(room, seq - 1, 1)
    return PastRows(target, rows, is_whole, entries[0].events if entries else b"[]")


async def _read_stretch(
    store: Store, room: str, seq: int, latest: int
) -> tuple[list[EffectRecord], bool]:
    rows: list[EffectRecord] = []
    first, last, corrected, size, actions = seq, latest, seq, 0, 0
    while first <= last:
        read_from = first
        async for row in rows_back(store, room, read_from, last):
            size, actions = size + _size(row), actions + (row.action_id is not None)
            if size > MOST_BYTES and row.seq >= seq:
                raise LimitReached("Too much has happened since then; put it right by an edit.")
            if row.seq < seq and (size > MOST_BYTES or actions > MOST_ACTIONS):
                return rows, False
            rows.append(row)
            # Only the target's own chain of corrections needs the entries that they correct.
            if _is_correction(row):
                if row.seq == corrected:
                    corrected = orjson.loads(row.args)["seq"]
                    first = min(first, corrected)
            elif row.undoes is not None:
                first = min(first, row.undoes)
        last = read_from - 1
    return rows, True


def _is_correction(row: EffectRecord) -> bool:
    return row.action in ("undo", "amend") and "revised" in load_effect(row.effect)


def _size(row: EffectRecord) -> int:
    return ROW_OVERHEAD + len(row.args) + len(row.effect)


class LoggedPast:
    """A `Past` from the log's rows. It loads no more than it is asked for."""

    def __init__(self, game: Game[Any], table: Table, stored: PastRows):
        self._game = game
        self._table = table
        self._stored = stored

    @cached_property
    def target(self) -> Entry:
        row = self._stored.target
        return self.entries.get(row.seq) or _entry(row, load_effect(row.effect), {})

    @cached_property
    def entries(self) -> Mapping[int, Entry]:
        return {row.seq: _entry(row, effect, later) for row, effect, later in reversed(self._rows)}

    def target_changes(self) -> tuple[Change, ...]:
        rewinder = self._rewound_to(self.target.seq)
        (deltas,) = (
            _changes(e, later) for row, e, later in self._rows if row.seq == self.target.seq
        )
        after = {(part, key): rewinder.entry(part, key) for part in deltas for key in deltas[part]}
        count = rewinder.entry(*_COMBAT_ROUND)
        rewinder.revert_step(self._stored.target, deltas)
        if rewinder.entry(*_COMBAT_ROUND) != count:
            after[_COMBAT_ROUND] = count
        return tuple(Change(*place, rewinder.entry(*place), now) for place, now in after.items())

    def target_events(self) -> Sequence[Event]:
        (later,) = (later for row, _, later in self._rows if row.seq == self.target.seq)
        stored = later[max(later)].get("events", []) if later else orjson.loads(self._stored.events)
        return codec.load_events(stored)

    def start(self) -> Table | None:
        return self._rewound_to(0).table() if self._stored.is_whole else None

    @cached_property
    def _rows(self) -> list[tuple[EffectRecord, Effect, dict[int, Revised]]]:
        """Give each row, newest first, with its later playings by the seqs of their corrections."""
        rows, revised = [], dict[int, dict[int, Revised]]()
        for row in self._stored.rows:
            effect = intact_effect(row)
            if row.undo_by is not None:
                # The seats that an import made are never taken back, so undo and amend see a
                # past in which they were always there.
                effect.get("changes", {}).pop("seat", None)
            for seq, playing in effect.get("revised", {}).items():
                revised.setdefault(int(seq), {})[row.seq] = playing
            rows.append((row, effect, revised.pop(row.seq, {})))
        return rows

    def _rewound_to(self, seq: int) -> Rewinder:
        """Revert the steps after a seq as they now stand, which allows for the corrections."""
        rewinder = Rewinder(self._game, self._table)
        for row, effect, later in self._rows:
            if row.seq > seq and "revised" not in effect:
                rewinder.revert_step(row, _changes(effect, later))
        return rewinder


def _changes(effect: Effect, later: Mapping[int, Revised]) -> JsonObject:
    playing: Playing = later[max(later)] if later else effect
    return playing.get("changes", {})


def _entry(row: EffectRecord, effect: Effect, later: Mapping[int, Revised]) -> Entry:
    args = orjson.loads(row.args)
    first_draws = later[min(later)].get("first_draws") if later else None
    versions = {row.seq: _version(args, effect | {"draws": first_draws} if first_draws else effect)}
    for seq, playing in later.items():
        overruled = tuple(Counted(*fields) for fields in playing.get("overruled", ()))
        version = _version(playing.get("args"), playing)
        versions[seq] = evolve(version, rate=playing.get("rate"), overruled=overruled)
    changes = _changes(effect, later)
    return Entry(
        seq=row.seq,
        at=row.at,
        by=row.seat,
        action=row.action,
        args=args,
        kind=_kind(row, effect),
        readers=row.audience,
        standing=stored_standing(row),
        versions=versions,
        touches=frozenset((part, key) for part in changes for key in changes[part]),
        stops_clock="running" in effect.get("changes", {}).get("clock", {}),
        began_as=effect.get("began_as"),
    )


def _version(args: JsonObject | None, playing: Playing) -> Version:
    draws = tuple(Draw(*fields) for fields in playing.get("draws", ()))
    return Version(args, draws, playing.get("ids", {}))


def _kind(
    row: EffectRecord, effect: Effect
) -> Literal["action", "seats", "tick", "undo", "correction"]:
    if "revised" in effect:
        return "correction"
    if row.seat is None:
        return "tick"
    if row.undo_by is None:
        return "seats"
    return "action" if row.undoes is None else "undo"


def as_it_now_reads(past: LoggedPast) -> JsonObject:
    """Give the action that an entry is or corrects, with its args as amended."""
    chain = chain_from(past.entries, past.target)
    entry = next((link for link in chain if link.kind != "correction"), past.target)
    args = plan_of(past.entries.values()).args.get(entry.seq, entry.args)
    return {"seq": entry.seq, "at": entry.at, "action": entry.action, "args": args}
