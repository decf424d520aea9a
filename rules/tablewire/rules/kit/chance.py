"""The rules' only source of randomness."""

from collections.abc import Callable, Hashable, Sequence
from typing import Protocol, TypeVar

from attrs import frozen

from tablewire.protocol import NeedsChance

T = TypeVar("T")


class Chance(Protocol):
    def below(self, bound: int) -> int:
        """Give one of 0 to `bound` - 1, each as likely as the next."""

    def new_id(self) -> str:
        """Give an id that says nothing of how many came before it."""


class EveryWay(Protocol):
    """Stands in for chance in the odds, which play an action once for each way."""

    def choose(self, ways: Callable[[], Sequence[tuple[T, float]]]) -> T:
        """Give one of the ways that something can fall, which come with their probabilities."""

    def merge(self, what_matters: Hashable) -> None:
        """Take all the plays that get here with equal tables and `what_matters` as one."""


class TooManyWays(BaseException):
    """The odds cannot be exact. It is no `Exception`, so that no game can catch it."""


def kinds_among(faces: Sequence[T], kind: Callable[[T], Hashable] | None) -> list[tuple[T, float]]:
    """Give one face of each kind, with the probability of that kind."""
    found: dict[Hashable, list[T]] = {}
    for face in faces:
        found.setdefault(kind(face) if kind else face, []).append(face)
    return [(alike[0], len(alike) / len(faces)) for alike in found.values()]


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
