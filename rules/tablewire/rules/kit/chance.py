"""The rules' only source of randomness."""

from typing import Protocol

from attrs import frozen

from tablewire.protocol import NeedsChance


class Chance(Protocol):
    def below(self, bound: int) -> int:
        """Give one of 0 to `bound` - 1, each as likely as the next."""

    def new_id(self) -> str:
        """Give an id that says nothing of how many came before it."""


@frozen
class NoRolls:
    """Chance for a preview, which must not show a roll that the real action would not repeat."""

    ids: Chance

    def below(self, bound: int) -> int:
        raise NeedsChance(
            "This would roll a die or turn a card, so it cannot be previewed; type them in."
        )

    def new_id(self) -> str:
        return self.ids.new_id()
