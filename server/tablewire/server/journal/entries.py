"""Turning an outcome into the records that are stored."""

from collections.abc import Iterable
from typing import Any

import orjson
from attrs import frozen

from tablewire.protocol.fields import UNSET
from tablewire.protocol.frames import JsonObject
from tablewire.rules.engine.game import Game
from tablewire.rules.engine.resolve import Outcome
from tablewire.rules.parts import PARTS, codec
from tablewire.rules.state.past import PastAction
from tablewire.rules.state.table import Change, Table
from tablewire.server.store.format.deltas import Delta, delta_between
from tablewire.server.store.format.effects import Effect
from tablewire.server.store.records import LogRecord, PartRecord


@frozen
class Cause:
    """The action behind an outcome. Only one that a seat sent has an `action_id`."""

    seat: str | None
    action: str
    args: JsonObject
    action_id: str | None = None
    undoable: bool = False
    undoing: PastAction | None = None


def part_records(changes: Iterable[Change]) -> list[PartRecord]:
    return [
        PartRecord(c.part, c.key, None if c.after is UNSET else codec.dump_json(c.after))
        for c in changes
    ]


def table_of(game: Game[Any], parts: Iterable[PartRecord]) -> Table:
    return codec.load_table(game, ((p.part, p.key, orjson.loads(p.value or b"")) for p in parts))


def log_record(
    seq: int, at: str, cause: Cause, before: Table, outcome: Outcome, audience: str | None
) -> LogRecord:
    effect = effect_of(before, outcome)
    if not cause.undoable:
        effect["fixed"] = True
    if cause.undoing:
        effect["began_as"] = {"action": cause.undoing.action, "args": cause.undoing.args}
    return LogRecord(
        seq=seq,
        last_seq=seq,
        at=at,
        seat=cause.seat,
        action_id=cause.action_id,
        action=cause.action,
        args=canonical(cause.args),
        result=orjson.dumps(outcome.result),
        events=codec.dump_json(codec.dump_events(outcome.events)),
        audience=audience,
        effect=codec.dump_json(effect),
        undoes=cause.args["seq"] if cause.undoing else None,
    )


def effect_of(before: Table, outcome: Outcome) -> Effect:
    effect = Effect()
    for change in outcome.changes:
        of_the_part = effect.setdefault("changes", {}).setdefault(change.part, {})
        of_the_part[change.key] = _delta(before, change)
    if outcome.draws:
        effect["draws"] = list(map(list, outcome.draws))
    if outcome.ids:
        effect["ids"] = dict(outcome.ids)
    return effect


def canonical(args: JsonObject) -> bytes:
    """Give args as bytes that are equal whenever the args are."""
    return orjson.dumps(args, option=orjson.OPT_SORT_KEYS)


def _delta(before: Table, change: Change) -> Delta:
    if change.before is UNSET:
        return []
    if change.after is UNSET:
        part = PARTS[change.part]
        return [change.before, list(part.entries(part.of(before))).index(change.key)]
    return delta_between(change.before, change.after)
