"""From format 1, whose effects held each changed entry whole, and whose events were objects."""

import logging
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from math import inf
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
from tablewire.server.store.format.old_positions import OldPositions
from tablewire.server.store.format.snapshots import state_of, with_snapshots
from tablewire.server.store.format.standings import with_standings
from tablewire.server.store.format.ticks import in_runs
from tablewire.server.store.records import FORMAT, LogRecord, PartRecord

logger = logging.getLogger(__name__)

REPORT_SECONDS = 2.0
# In SQL, the rows that `Upgrade.note` must have seen, oldest first.
LANDMARKS = "(undoes IS NOT NULL OR action = 'add_character') ORDER BY seq"

_DAMAGE = (ValueError, LookupError, TypeError, AttributeError)


class Migration:
    """Turns the logs of a store's rooms into the current format, and logs its progress."""

    def __init__(self, rows: int):
        self._rows = rows
        self._done = 0
        self._reported = time.monotonic()
        logger.info("Moving the store to format %d: %s log entries.", FORMAT, f"{rows:,}")

    def upgraded(
        self,
        room: str,
        parts: Sequence[PartRecord],
        landmarks: Iterable[LogRecord],
        newest_first: Iterable[LogRecord],
    ) -> tuple[Sequence[PartRecord], Iterator[LogRecord]]:
        """Give a room's parts and its log. `landmarks` are the rows that match `LANDMARKS`.

        A damaged room must not keep the others from opening, so it moves as far as it can.
        """
        try:
            upgrade, is_whole = Upgrade(state_of(parts)), True
        except _DAMAGE:
            upgrade, is_whole = Upgrade({}), False
        for entry in landmarks:
            with suppress(*_DAMAGE):
                upgrade.note(entry)
        with suppress(*_DAMAGE):
            parts = upgrade.parts(parts)
        entries = (self._upgraded_or_lost(room, upgrade, entry) for entry in newest_first)
        rows = with_standings(in_runs(entries))
        return parts, with_snapshots(state_of(parts), rows) if is_whole else rows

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
        self._positions = OldPositions(state.get("character", ()))

    def note(self, entry: LogRecord) -> None:
        """Call this for each row, oldest first, before that row is upgraded."""
        if entry.undoes is not None:
            first, reverses = self._undos.get(entry.undoes, (entry.undoes, False))
            self._undos[entry.seq] = (first, not reverses)
        elif entry.action == "add_character":
            args, result = orjson.loads(entry.args), orjson.loads(entry.result)
            self._positions.note_addition(entry.seq, args, result)

    def parts(self, parts: Iterable[PartRecord]) -> list[PartRecord]:
        """Call this once every row has been noted."""

        def placed(part: PartRecord) -> PartRecord:
            who = self._positions.placed(orjson.loads(part.value or b""), inf)
            return evolve(part, value=orjson.dumps(who))

        return [placed(part) if part.part == "character" else part for part in parts]

    def row(self, entry: LogRecord) -> LogRecord:
        old = orjson.loads(entry.effect)
        changes: JsonObject = {}
        for change in old["changes"]:
            if change["part"] == "character" and "after" not in change:
                change["before"] = self._positions.placed(change["before"], entry.seq)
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
