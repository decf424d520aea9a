"""Whose turn it is, and who has had one. The order itself follows from the initiatives."""

from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any

from tablewire.protocol.fields import UNSET
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.rulebook import AnyRulebook
from tablewire.rules.parts.part import Collection, Record, Reversal, from_json
from tablewire.rules.parts.references import changed_in, is_known, knowers_of
from tablewire.rules.state.events import Event
from tablewire.rules.state.sight import Viewer
from tablewire.rules.state.table import Change, Character, Table, Turn

_PLACE_IN_THE_ORDER = attrgetter("visibility", "owner", "initiative", "position", "benched")


def in_turn_order(who: Character[Any]) -> bool:
    return who.initiative is not None and not who.benched


def turn_order(table: Table | AnyPlay) -> list[Character[Any]]:
    fighting = filter(in_turn_order, table.characters.values())
    return sorted(fighting, key=lambda who: (-(who.initiative or 0), who.position))


def whose_turn(table: Table | AnyPlay) -> Character[Any] | None:
    who = table.characters.get(TURN.of(table).current or "")
    return who if who and in_turn_order(who) else None


class TurnPart(Record[Turn]):
    name = "turn"
    path = ("turns",)

    def kind(self, game: AnyRulebook) -> type[Turn]:
        return Turn

    def shown_entries(self, table: Table) -> Mapping[str, Any]:
        return {"order": None, "current": self.of(table).current}

    def view(self, game: AnyRulebook, table: Table, key: str, entry: Any, viewer: Viewer) -> Any:
        if key == "order":
            return [who.id for who in turn_order(table) if viewer.sight(who) != "hidden"]
        if key == "current":
            return entry if whose_turn(table) and is_known(table, entry, viewer) else None
        return UNSET

    def insiders(self, table: Table, key: str, entry: Any) -> Iterable[Viewer]:
        if key == "order":
            return {viewer for who in turn_order(table) for viewer in knowers_of(table, who.id)}
        return knowers_of(table, entry) if key == "current" else ()

    def affected_by(self, table: Table, changes: Sequence[Change]) -> Iterable[str]:
        return ("order", "current") if changed_in(changes, _PLACE_IN_THE_ORDER) else ()

    def label(self, play: AnyPlay, change: Change) -> str:
        return "The turn"

    def report(self, play: AnyPlay, was: Table, keys: Sequence[str], words: Reversal) -> None:
        if "current" not in keys:
            return
        text, who = f"{words.headline}: the turn changes", whose_turn(play)
        is_seen = any(one and one.visibility != "hidden" for one in (whose_turn(was), who))
        play.events.append(Event(words.kind, text if is_seen else None, text))
        if who:
            play.tell(who, words.kind, "has the turn")


class ActedPart(Collection[int]):
    """The round in which each character last began a turn. A new round changes none of these."""

    name = "acted"
    path = ("turns", "acted")

    def load_entry(self, game: AnyRulebook, key: str, stored: Any) -> int:
        return from_json(stored, int)

    def view(self, game: AnyRulebook, table: Table, key: str, entry: Any, viewer: Viewer) -> Any:
        return entry if is_known(table, key, viewer) else UNSET

    def insiders(self, table: Table, key: str, entry: Any) -> Iterable[Viewer]:
        return knowers_of(table, key)

    def affected_by(self, table: Table, changes: Sequence[Change]) -> Iterable[str]:
        return sorted(changed_in(changes))

    def label(self, play: AnyPlay, change: Change) -> str:
        return "The turn"

    def report(self, play: AnyPlay, was: Table, keys: Sequence[str], words: Reversal) -> None:
        """The turn's own sentence says enough."""


TURN, ACTED = TurnPart(), ActedPart()
