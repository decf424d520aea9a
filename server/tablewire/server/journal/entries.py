"""Turning an outcome into the records that are stored."""

from collections.abc import Iterable, Mapping
from typing import Any

import orjson
from attrs import frozen

from tablewire.protocol.frames import JsonObject
from tablewire.rules.engine.game import Game
from tablewire.rules.engine.resolve import Outcome
from tablewire.rules.parts import codec
from tablewire.rules.state.past import PastAction
from tablewire.rules.state.sight import PUBLIC, Viewer
from tablewire.rules.state.table import Change, Table
from tablewire.server.store.records import EVERYONE, LogRecord, PartRecord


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
    return [PartRecord(c.part, c.key, codec.dump_entry(c.after)) for c in changes]


def table_of(game: Game[Any], parts: Iterable[PartRecord]) -> Table:
    loaded = ((p.part, p.key, orjson.loads(p.value or b"")) for p in parts)
    return codec.load_table(game, loaded)


def records_of(
    seq: int, at: str, cause: Cause, outcome: Outcome, patches: Mapping[Viewer, JsonObject]
) -> tuple[LogRecord, list[PartRecord]]:
    parts = part_records(outcome.changes)
    changes = [codec.dump_change(c, p.value) for c, p in zip(outcome.changes, parts, strict=True)]
    effect: JsonObject = {"changes": changes, "undoable": cause.undoable, "rolled": outcome.rolled}
    if cause.undoing:
        effect["began_as"] = {"action": cause.undoing.action, "args": cause.undoing.args}
    entry = LogRecord(
        seq=seq,
        at=at,
        seat=cause.seat,
        action_id=cause.action_id,
        action=cause.action,
        args=canonical(cause.args),
        result=orjson.dumps(outcome.result),
        events=orjson.dumps(codec.dump_events(outcome.events)),
        audience=_audience(patches) if outcome.events else None,
        effect=orjson.dumps(effect),
        undoes=cause.args["seq"] if cause.undoing else None,
    )
    return entry, parts


def canonical(args: JsonObject) -> bytes:
    """Give args as bytes that are equal whenever the args are."""
    return orjson.dumps(args, option=orjson.OPT_SORT_KEYS)


def _audience(patches: Mapping[Viewer, JsonObject]) -> str:
    if patches[PUBLIC]["events"]:
        return EVERYONE
    return " ".join(v.seat for v, patch in patches.items() if v.seat and patch["events"])
