"""Turning an outcome into the records that are stored."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, cast

import orjson
from attrs import define

from tablewire.protocol.fields import UNSET
from tablewire.protocol.frames import JsonObject
from tablewire.rules.corrections.plan import rewording_in
from tablewire.rules.engine.game import Game
from tablewire.rules.parts import codec
from tablewire.rules.parts.outcome import Outcome
from tablewire.rules.state.events import readers_of
from tablewire.rules.state.past import Draw, Entry, Revision
from tablewire.rules.state.standing import Standing
from tablewire.rules.state.table import Change, Table
from tablewire.server.store.format.deltas import Delta, delta_between
from tablewire.server.store.format.effects import Effect, Playing, Revised
from tablewire.server.store.records import EffectRecord, EventsRecord, LogRecord, PartRecord

_FIXED = Standing()
_undoable = cache(Standing)


@define
class Cause:
    """The action behind an outcome. Only one that a seat sent has an `action_id`."""

    seat: str | None
    action: str
    args: JsonObject
    action_id: str | None = None
    # The role of the seat that sent it, if it can be undone.
    undoable_role: str | None = None
    # What an undo or an amend names.
    target: Entry | None = None


def standing_of(cause: Cause, outcome: Outcome) -> Standing:
    """Give a new entry's standing."""
    if cause.undoable_role is None:
        return _FIXED
    by_a_player = cause.undoable_role == "player" and all(draw.typed for draw in outcome.draws)
    target = cause.target
    takes_back = target is not None and rewording_in(cause.args).takes_back
    reverses = takes_back and target is not None and not target.standing.reverses
    return _undoable("author" if by_a_player else "gm", reverses)


def stored_standing(row: EffectRecord | EventsRecord) -> Standing:
    return Standing(
        cast(Any, row.undo_by), bool(row.reverses), cast(Any, row.gone), row.amended_for
    )


def part_records(changes: Iterable[Change]) -> list[PartRecord]:
    return [
        PartRecord(c.part, c.key, None if c.after is UNSET else codec.dump_json(c.after))
        for c in changes
    ]


def table_of(game: Game[Any], parts: Iterable[PartRecord]) -> Table:
    return codec.load_table(game, ((p.part, p.key, orjson.loads(p.value or b"")) for p in parts))


def log_record(seq: int, at: str, cause: Cause, outcome: Outcome, standing: Standing) -> LogRecord:
    effect = cast(Effect, _playing(outcome.changes, outcome.draws, outcome.ids))
    undone = cause.target if cause.action == "undo" else None
    if undone:
        effect["began_as"] = undone.origin
    if outcome.revisions is not None:
        effect["revised"] = {str(seq): _revised(step) for seq, step in outcome.revisions.items()}
    if outcome.restates:
        restates = outcome.restates.items()
        effect["restates"] = {str(seq): [new.gone, new.amended_for] for seq, new in restates}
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
        audience=readers_of(outcome.events),
        effect=codec.dump_json(effect),
        undoes=undone.seq if undone else None,
        undo_by=standing.undo_by,
        reverses=standing.reverses,
    )


def canonical(args: JsonObject) -> bytes:
    """Give args as bytes that are equal whenever the args are."""
    return orjson.dumps(args, option=orjson.OPT_SORT_KEYS)


def _playing(changes: Iterable[Change], draws: Sequence[Draw], ids: Mapping[str, str]) -> Playing:
    playing = Playing()
    for change in changes:
        playing.setdefault("changes", {}).setdefault(change.part, {})[change.key] = _delta(change)
    if draws:
        playing["draws"] = list(map(list, draws))
    if ids:
        playing["ids"] = dict(ids)
    return playing


def _revised(step: Revision) -> Revised:
    version = step.version
    revised = cast(Revised, _playing(step.changes, version.draws, version.ids))
    if version.args is not None:
        revised["args"] = version.args
        revised["events"] = codec.dump_events(step.events)
    if version.rate:
        revised["rate"] = version.rate
    if version.overruled:
        revised["overruled"] = list(map(list, version.overruled))
    if step.first_draws:
        revised["first_draws"] = list(map(list, step.first_draws))
    return revised


def _delta(change: Change) -> Delta:
    if change.before is UNSET:
        return []
    if change.after is UNSET:
        return [change.before, change.place]
    return delta_between(change.before, change.after)
