"""The room's options, which everybody sees."""

from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.rulebook import AnyRulebook
from tablewire.rules.parts.part import Record
from tablewire.rules.state.table import Change, Options


class OptionsPart(Record[Options]):
    name = "option"
    path = ("room", "options")

    def kind(self, game: AnyRulebook) -> type[Options]:
        return game.options

    def label(self, play: AnyPlay, change: Change) -> str:
        return f"The option {change.key}"
