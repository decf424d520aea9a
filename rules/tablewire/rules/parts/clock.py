"""Rounds and game time, which everybody sees."""

from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.rulebook import AnyRulebook
from tablewire.rules.parts.part import Record
from tablewire.rules.state.table import Change, Clock


class ClockPart(Record[Clock]):
    name = "clock"
    path = ("clock",)

    def kind(self, game: AnyRulebook) -> type[Clock]:
        return game.clock

    def label(self, play: AnyPlay, change: Change) -> str:
        return f"The clock's {change.key}"
