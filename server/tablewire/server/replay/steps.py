"""A stretch of the log as it now stands, with only what one reader may see of it."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from typing import Any, Literal, NamedTuple

import orjson
from attrs import evolve, frozen

from tablewire.protocol.frames import JsonObject
from tablewire.rules.engine.game import Game
from tablewire.rules.parts import PARTS, codec
from tablewire.rules.parts.character_views import health_word
from tablewire.rules.parts.turns import in_turn_order
from tablewire.rules.state.events import Event, Mention
from tablewire.rules.state.sight import Viewer
from tablewire.rules.state.table import Character, Visibility
from tablewire.server.journal.rewind import intact_effect
from tablewire.server.store.format.deltas import revert
from tablewire.server.store.format.effects import Effect, Revised
from tablewire.server.store.format.snapshots import revert_state
from tablewire.server.store.records import EffectRecord

_SECRECY: Mapping[Visibility, int] = {"full": 0, "summary": 1, "hidden": 2}


class Seen(NamedTuple):
    """A character who is in the reader's sight. A summary has no `value` or `max`."""

    name: str
    status: str
    health_word: str
    value: int | None
    max: int | None
    # It is a player's, or in the turn order.
    takes_part: bool


@frozen
class Step:
    seq: int
    at: str
    action: str
    # An `undo` only puts values back. At a `veil`, a correction hides characters or ceases to.
    kind: Literal["action", "undo", "veil"]
    # Each character that it wrote, before and after. None is out of sight, or not there.
    changes: Mapping[str, tuple[Seen | None, Seen | None]]
    events: Sequence[JsonObject] = ()
    game_minutes: int = 0
    passes_the_turn: bool = False
    # Whose turn it then is, as far as the reader knows.
    turn_of: str | None = None


class StepReader:
    """Walks back from a state whose past no later correction has changed.

    A correction tells a reader nothing of a character who is by then out of their sight. So from
    the first step that it plays again, such a character is as secret as it was at the correction.
    """

    def __init__(self, game: Game[Any], viewer: Viewer, state: JsonObject, last: int):
        # Newest first.
        self.steps: list[Step] = []
        self._game = game
        self._viewer = viewer
        self._state = state
        self._last = last
        self._revised: dict[int, Revised] = {}
        # For each correction that reaches this far back: its first step, and its characters' sight.
        self._veils: list[tuple[int, dict[str, Visibility]]] = []
        self._loaded: dict[str, Character[Any]] = {}

    def read(self, rows: Iterable[EffectRecord], stored_events: Mapping[int, bytes]) -> None:
        """Take the next rows, newest first."""
        for row in rows:
            effect = intact_effect(row)
            self._lift_veils(row.seq)
            if "revised" in effect:
                self._correction(row, effect)
            elif (revised := self._revised.pop(row.seq, None)) is not None:
                events = map(self._veiled, codec.load_events(revised.get("events", ())))
                self._step(row, revised.get("changes", {}), events)
            else:
                stored = orjson.loads(stored_events.get(row.seq, b"[]"))
                self._step(row, effect.get("changes", {}), codec.load_events(stored))

    def everyone(self, seq: int) -> dict[str, Seen]:
        """Give those in sight after `seq`, once the walk has come to it, in the table's order."""
        self._lift_veils(seq)
        stored = self._state.get("character", {})
        ordered = sorted(stored, key=lambda key: stored[key].get("position", 0))
        return {key: seen for key in ordered if (seen := self._seen(key))}

    def turn_of(self) -> str | None:
        key = self._state.get("turn", {}).get("current")
        who = self._character(key) if key else None
        return key if who and in_turn_order(who) and self._sight(who) != "hidden" else None

    def _step(self, row: EffectRecord, changes: JsonObject, events: Iterable[Event]) -> None:
        is_undo = row.undoes is not None
        if row.seq > self._last or (row.gone and not is_undo):
            self._revert(changes)
            return
        clock, keys = changes.get("clock", {}), list(changes.get("character", ()))
        passes = "current" in changes.get("turn", ()) or "round" in clock or "combat" in clock
        turn_of, minutes = self.turn_of() if passes else None, self._state["clock"]["minutes"]
        after = list(map(self._seen, keys))
        self._revert(changes)
        pairs = {key: (self._seen(key), now) for key, now in zip(keys, after, strict=True)}
        if is_undo:
            self.steps.append(Step(row.seq, row.at, row.action, "undo", pairs))
            return
        told = [view for event in events if (view := event.view_for(self._viewer))]
        minutes -= self._state["clock"]["minutes"]
        self.steps.append(
            Step(row.seq, row.at, row.action, "action", pairs, told, minutes, passes, turn_of)
        )

    def _correction(self, row: EffectRecord, effect: Effect) -> None:
        revised = {int(seq): playing for seq, playing in effect["revised"].items()}
        for seq, playing in revised.items():
            self._revised.setdefault(seq, playing)
        if self._viewer.role == "gm" or not revised:
            return
        deltas = effect.get("changes", {}).get("character", {})
        keys = set(deltas)
        for playing in revised.values():
            keys.update(playing.get("changes", {}).get("character", ()))
            events = codec.load_events(playing.get("events", ()))
            keys.update(mention.id for event in events for mention in event.mentions)
        stored = self._state.get("character", {})
        now = {key: stored[key] for key in keys if key in stored}
        was = revert(deepcopy(now), deepcopy(deltas))
        sights: dict[str, Visibility] = {}
        for key, who in (*now.items(), *was.items()):
            sight = self._viewer.sight(Mention(key, "", who.get("owner"), who["visibility"]))
            sights[key] = _strictest(sight, sights.get(key, "full"))
        if row.seq <= self._last:
            pairs = {key: (None, self._seen(key)) for key in sorted(now) if sights[key] != "full"}
            self.steps.append(Step(row.seq, row.at, row.action, "veil", pairs))
        self._veils.append((min(revised), sights))

    def _lift_veils(self, seq: int) -> None:
        for veil in sorted(self._veils, key=lambda veil: -veil[0]):
            first, sights = veil
            if first > seq:
                veiled = {key: self._seen(key) for key in sorted(sights) if sights[key] != "full"}
                self._veils.remove(veil)
                if first <= self._last:
                    pairs = {key: (self._seen(key), seen) for key, seen in veiled.items()}
                    self.steps.append(Step(first, "", "", "veil", pairs))

    def _revert(self, changes: JsonObject) -> None:
        revert_state(self._state, changes)
        for key in changes.get("character", ()):
            self._loaded.pop(key, None)

    def _character(self, key: str) -> Character[Any] | None:
        if key not in self._loaded and (stored := self._state.get("character", {}).get(key)):
            self._loaded[key] = PARTS["character"].load_entry(self._game, key, stored)
        return self._loaded.get(key)

    def _sight(self, who: Character[Any] | Mention) -> Visibility:
        veiled = (sights[who.id] for _, sights in self._veils if who.id in sights)
        return _strictest(self._viewer.sight(who), *veiled)

    def _seen(self, key: str) -> Seen | None:
        who = self._character(key)
        if who is None or (sight := self._sight(who)) == "hidden":
            return None
        bar = self._game.bar(who.sheet)
        value, most = (bar.value, bar.max) if sight == "full" else (None, None)
        word, takes_part = health_word(self._game, who.status, bar), in_turn_order(who)
        return Seen(who.name, who.status, word, value, most, takes_part or who.owner is not None)

    def _veiled(self, event: Event) -> Event:
        subject, on, toward = (
            mention and evolve(mention, owner=None, visibility=self._sight(mention))
            for mention in (event.subject, event.on, event.toward)
        )
        return evolve(event, subject=subject, on=on, toward=toward)


def _strictest(*sights: Visibility) -> Visibility:
    return max(sights, key=_SECRECY.__getitem__)
