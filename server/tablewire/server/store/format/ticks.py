"""Runs of quiet ticks. A tick is quiet if it moved the clock's minutes and did nothing else.

A run shares one log row, whose `ticks` are pairs of a tick's minutes and how many such ticks came
in a row. Only the first tick's real time is kept.
"""

from collections.abc import Iterable, Iterator
from typing import TypeVar

import orjson
from attrs import evolve

from tablewire.server.store.format.effects import Effect, load_effect
from tablewire.server.store.records import EffectRecord, LogRecord

Row = TypeVar("Row", LogRecord, EffectRecord)

# Each tick writes the run's row again, so the row is kept short.
MOST_PAIRS = 100


def is_quiet(entry: LogRecord) -> bool:
    if entry.seat is not None or entry.audience is not None:
        return False
    effect = load_effect(entry.effect)
    changes = effect.get("changes", {})
    only_minutes = list(changes) == ["clock"] and list(changes["clock"]) == ["minutes"]
    return only_minutes and effect.keys() <= {"changes", "ticks"}


def joined(run: LogRecord, later: LogRecord) -> LogRecord | None:
    """Give two quiet rows as one, or None if that would be too long."""
    ticks, (first, *rest) = _ticks(run), _ticks(later)
    if ticks[-1][0] == first[0]:
        first = [first[0], first[1] + ticks.pop()[1]]
    ticks += [first, *rest]
    return _with_ticks(run, ticks) if len(ticks) <= MOST_PAIRS else None


def in_runs(newest_first: Iterable[LogRecord]) -> Iterator[LogRecord]:
    """Join the quiet ticks of a log."""
    run = None
    for entry in newest_first:
        quiet = is_quiet(entry)
        longer = joined(entry, run) if quiet and run else None
        if run and not longer:
            yield run
        run = longer or (entry if quiet else None)
        if not quiet:
            yield entry
    if run:
        yield run


def up_to(row: Row, seq: int) -> Row:
    """Give a row as it was at a seq, without the ticks that came later."""
    if row.last_seq <= seq:
        return row
    ticks, wanted = [], seq - row.seq + 1
    for minutes, count in _ticks(row):
        if wanted > 0:
            ticks.append([minutes, min(count, wanted)])
        wanted -= count
    return _with_ticks(row, ticks)


def minutes_in(row: LogRecord | EffectRecord) -> int:
    return int(orjson.loads(row.args)["minutes"])


def _ticks(row: LogRecord | EffectRecord) -> list[list[int]]:
    return load_effect(row.effect).get("ticks") or [[minutes_in(row), 1]]


def _with_ticks(row: Row, ticks: list[list[int]]) -> Row:
    effect: Effect = load_effect(row.effect) | {"ticks": ticks}
    return evolve(
        row,
        last_seq=row.seq + sum(count for _, count in ticks) - 1,
        args=orjson.dumps({"minutes": sum(minutes * count for minutes, count in ticks)}),
        effect=orjson.dumps(effect),
    )
