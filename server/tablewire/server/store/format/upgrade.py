"""From format 1, whose effects held each changed entry whole, and whose events were objects."""

import logging
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import orjson
from attrs import evolve

from tablewire.protocol import limits
from tablewire.protocol.frames import JsonObject
from tablewire.rules.parts.codec import dump_events
from tablewire.rules.parts.part import from_json
from tablewire.rules.state.events import Event
from tablewire.server.store.format.deltas import Delta, delta_between
from tablewire.server.store.format.effects import LOST, Effect
from tablewire.server.store.format.snapshots import state_of, with_snapshots
from tablewire.server.store.format.standings import with_standings
from tablewire.server.store.format.ticks import in_runs
from tablewire.server.store.records import FORMAT, LogRecord, PartRecord

logger = logging.getLogger(__name__)

REPORT_SECONDS = 2.0

_DAMAGE = (ValueError, LookupError, TypeError, AttributeError)


class Migration:
    """Turns the logs of a store's rooms into the current format, and logs its progress."""

    def __init__(self, rows: int):
        self._rows = rows
        self._done = 0
        self._reported = time.monotonic()
        logger.info("Moving the store to format %d: %s log entries.", FORMAT, f"{rows:,}")

    def upgraded_log(
        self,
        room: str,
        parts: Sequence[PartRecord],
        undos: Mapping[int, int],
        newest_first: Iterable[LogRecord],
    ) -> Iterator[LogRecord]:
        """A damaged room must not keep the others from opening, so it moves as far as it can."""
        try:
            state = state_of(parts)
        except _DAMAGE:
            state = None
        upgrade = Upgrade(state or {})
        for seq in sorted(undos):
            upgrade.note_undo(seq, undos[seq])
        entries = (self._upgraded_or_lost(room, upgrade, entry) for entry in newest_first)
        rows = with_standings(in_runs(entries))
        return rows if state is None else with_snapshots(state, rows)

    def report_progress(self) -> None:
        """Call this often. It logs only every few seconds."""
        if time.monotonic() - self._reported >= REPORT_SECONDS:
            self._reported = time.monotonic()
            logger.info("Moving the store: %d%% done.", 100 * self._done // max(self._rows, 1))

    def _upgraded_or_lost(self, room: str, upgrade: "Upgrade", entry: LogRecord) -> LogRecord:
        self._done += 1
        self.report_progress()
        try:
            return upgrade.row(entry)
        except _DAMAGE:
            message = "Seq %d is damaged; nothing up to it can be undone."
            logger.warning(message, entry.seq, extra={"room": room})
            return evolve(entry, events=b"[]", audience=None, effect=orjson.dumps(LOST))


class Upgrade:
    """Turns one room's rows into the current format."""

    def __init__(self, state: JsonObject):
        seats = state.get("seat", {})
        self._players = {key for key, seat in seats.items() if seat["role"] == "player"}
        # For each undo: the action that its chain began from, and whether it takes that back.
        self._undos: dict[int, tuple[int, bool]] = {}

    def note_undo(self, seq: int, undoes: int) -> None:
        """Call this for each undo, oldest first, before its row is upgraded."""
        first, reverses = self._undos.get(undoes, (undoes, False))
        self._undos[seq] = (first, not reverses)

    def row(self, entry: LogRecord) -> LogRecord:
        old = orjson.loads(entry.effect)
        changes: JsonObject = {}
        for change in old["changes"]:
            changes.setdefault(change["part"], {})[change["key"]] = _delta(change)
        events = from_json(orjson.loads(entry.events), list[Event])
        effect = Effect(
            changes=changes,
            draws=_draws_in(event.figures for event in events),
            ids=_ids_made(old["changes"], orjson.loads(entry.args)),
            began_as=old.get("began_as", {}),
            lost=old.get("lost", False),
        )
        first, reverses = self._undos.get(entry.seq, (None, False))
        if first is not None:
            effect["restates"] = {str(first): ["undone" if reverses else None, None]}
            effect["restates"][str(entry.undoes)] = ["undone", None]
        undo_by = "author" if entry.seat in self._players and not old["rolled"] else "gm"
        return evolve(
            entry,
            events=orjson.dumps(dump_events(events)),
            effect=orjson.dumps({key: value for key, value in effect.items() if value}),
            undo_by=undo_by if old["undoable"] else None,
            reverses=reverses,
        )


def _delta(change: JsonObject) -> Delta:
    if "before" not in change:
        return []
    if "after" not in change:
        # Format 1 did not record where a removed entry stood, so it comes back last.
        return [change["before"], limits.CHARACTERS]
    return delta_between(change["before"], change["after"])


def _ids_made(changes: list[JsonObject], args: JsonObject) -> dict[str, str]:
    ids = {}
    for change in changes:
        key, before, after = change["key"], change.get("before"), change.get("after")
        if change["part"] in ("seat", "character") and not before and key != args.get("id"):
            ids[key] = ""
        if change["part"] == "character" and after:
            known = {prompt["id"] for prompt in before["prompts"]} if before else set()
            ids |= {prompt["id"]: key for prompt in after["prompts"] if prompt["id"] not in known}
    return ids


def _draws_in(figures: Iterable[JsonObject]) -> list[list[Any]]:
    """Give the dice and cards that events' figures report, as [sides, value, typed]."""
    draws = []
    for reported in figures:
        for key, field in (("rolls", "value"), ("cards", "card")):
            found = reported.get(key)
            # A game's own figure may have one of these names.
            for draw in found if isinstance(found, list) else ():
                if isinstance(draw, dict) and {field, "typed"} <= draw.keys():
                    draws.append([draw.get("sides", 0), draw[field], draw["typed"]])
    return draws
