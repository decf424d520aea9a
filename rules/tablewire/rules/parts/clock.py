"""Rounds and game time, which everybody sees."""

from typing import Any

from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.rulebook import AnyRulebook
from tablewire.rules.parts.part import Record
from tablewire.rules.state.table import Change, Clock, has_core_field


class ClockPart(Record[Clock]):
    name = "clock"
    path = ("clock",)

    def kind(self, game: AnyRulebook) -> type[Clock]:
        return game.clock

    def assemble(self, game: AnyRulebook, entries: dict[str, Any]) -> Clock:
        # A fight that was stored before its rounds were counted goes on from the number shown.
        if entries.get("combat") and has_core_field(game.clock, "combat_round"):
            entries = {"combat_round": entries["round"]} | entries
        return super().assemble(game, entries)

    def label(self, play: AnyPlay, change: Change) -> str:
        return f"The clock's {change.key}"
