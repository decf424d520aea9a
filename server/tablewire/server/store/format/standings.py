"""Filling in the columns of a log row that later rows change."""

from collections.abc import Iterable, Iterator

from attrs import evolve

from tablewire.server.store.format.effects import load_effect
from tablewire.server.store.records import LogRecord


def with_standings(newest_first: Iterable[LogRecord]) -> Iterator[LogRecord]:
    latest: dict[str, list[str | None]] = {}
    for entry in newest_first:
        if restated := latest.pop(str(entry.seq), None):
            entry = evolve(entry, gone=restated[0], amended_for=restated[1])
        for seq, standing in load_effect(entry.effect).get("restates", {}).items():
            latest.setdefault(seq, standing)
        yield entry
