"""A room's log: outcomes become stored rows, and rows become history and undo."""

import time
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, cast

import orjson
from attrs import frozen

from tablewire.protocol import IdReused, limits
from tablewire.protocol.frames import AckFrame, JsonObject
from tablewire.protocol.requests import Act, History
from tablewire.rules import codec
from tablewire.rules.changes import Change, Part
from tablewire.rules.events import Event
from tablewire.rules.game import Game
from tablewire.rules.resolve import Outcome
from tablewire.rules.sight import PUBLIC, Viewer
from tablewire.rules.table import Table
from tablewire.rules.undo import Deed
from tablewire.server.store import EVERYONE, LogRecord, Page, PartRecord, Store

# One row can hold a thousand events, so history reads a few rows at a time.
_ROWS_A_READ = 64


@frozen
class Cause:
    """What led to an outcome. Only what a seat sent has an `action_id`."""

    seat: str | None
    action: str
    args: JsonObject
    action_id: str | None = None
    undoable: bool = False
    undoing: Deed | None = None


def now() -> str:
    seconds, milliseconds = divmod(time.time_ns() // 1_000_000, 1000)
    return f"{_spelt(seconds)}.{milliseconds:03}Z"


@lru_cache(maxsize=1)
def _spelt(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))


def part_records(changes: Iterable[Change]) -> list[PartRecord]:
    return [PartRecord(c.part, c.key, codec.dump_part(c.after)) for c in changes]


def table_of(game: Game[Any], parts: Iterable[PartRecord]) -> Table:
    loaded = ((cast(Part, p.part), p.key, orjson.loads(p.value or b"")) for p in parts)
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


def repeated_ack(request: Act, earlier: LogRecord) -> AckFrame:
    if (earlier.action, earlier.args) != (request.action, canonical(request.args)):
        raise IdReused(
            f"This seat used that id for another action, at seq {earlier.seq}; use a new id.",
            field="id",
        )
    result = orjson.loads(earlier.result)
    return AckFrame(type="ack", id=request.id, seq=earlier.seq, result=result, duplicate=True)


def told(
    events: Iterable[Event], viewer: Viewer, seq: int, at: str, by: str | None
) -> list[JsonObject]:
    return [
        {"seq": seq, "at": at, "by": by, **wording}
        for event in events
        if (wording := event.told_to(viewer))
    ]


async def recall(store: Store, room: str, game: Game[Any], seq: int) -> Deed | None:
    entry = next(iter(await store.entries(room, seq - 1, 1)), None)
    if entry is None or entry.seq != seq:
        return None
    effect = orjson.loads(entry.effect)
    first = effect.get("began_as") or {"action": entry.action, "args": orjson.loads(entry.args)}
    changes = (codec.load_change(game, change) for change in effect["changes"])
    return Deed(
        by=entry.seat,
        action=first["action"],
        args=first["args"],
        changes=tuple(changes) if effect["undoable"] else None,
        events=tuple(codec.load_events(orjson.loads(entry.events))),
        rolled=effect["rolled"],
        is_undo=entry.undoes is not None,
        since=tuple(await store.actions_after(room, seq, limits.UNDO_DEPTH)),
    )


async def history(store: Store, room: str, latest: int, viewer: Viewer, ask: History) -> JsonObject:
    """Give whole seqs up to the limit. One that is too big by itself comes alone."""
    after = ask.after or 0
    before = latest + 1 if ask.before is None else min(ask.before, latest + 1)
    newest_first = ask.after is None
    reader = None if viewer.role == "gm" else viewer.seat or EVERYONE
    most = min(ask.limit, limits.HISTORY_EVENTS)
    found: list[JsonObject] = []
    while True:
        rows = await store.events(room, Page(after, before, newest_first, _ROWS_A_READ, reader))
        for row in rows:
            stored = codec.load_events(orjson.loads(row.events))
            events = told(stored, viewer, row.seq, row.at, row.seat)
            if found and len(found) + len(events) > most:
                return {"events": found, "more": True}
            found = events + found if newest_first else found + events
            after, before = (after, row.seq) if newest_first else (row.seq, before)
        if len(rows) < _ROWS_A_READ:
            return {"events": found, "more": False}


def canonical(args: JsonObject) -> bytes:
    return orjson.dumps(args, option=orjson.OPT_SORT_KEYS)


def _audience(patches: Mapping[Viewer, JsonObject]) -> str:
    if patches[PUBLIC]["events"]:
        return EVERYONE
    return " ".join(v.seat for v, patch in patches.items() if v.seat and patch["events"])
