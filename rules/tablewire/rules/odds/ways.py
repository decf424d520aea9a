"""Playing one move in every way that its dice and cards can fall, or in one way at random."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, TypeVar, cast

from attrs import frozen

from tablewire.rules.kit.chance import TooManyWays
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.odds.budget import STEPS_A_PLAY, Budget, Move
from tablewire.rules.odds.spread import Spread
from tablewire.rules.parts.outcome import settle_draft
from tablewire.rules.state.table import Table

T = TypeVar("T")

# A float cannot show less than this beside 1, so a die that explodes for ever still ends.
_NEGLIGIBLE = 1e-17

Plays = Callable[[Budget, Table, Move], Iterator[tuple[AnyPlay, float]]]


@frozen
class _Way:
    """The choices that a play starts with. Each later one takes its first option."""

    choices: tuple[Any, ...]
    p: float


class _Merging(BaseException):
    """Stops a play where it may be one with others. No game can catch it."""


class _Run:
    """One play's source of chance. The options that it does not take are left in `waiting`."""

    def __init__(self, way: _Way, merges_passed: int, waiting: list[_Way]):
        self.choices, self.p = way.choices, way.p
        self._used = 0
        self._merges_to_pass = merges_passed
        self._waiting = waiting

    def choose(self, ways: Callable[[], Sequence[tuple[T, float]]]) -> T:
        if self._used == len(self.choices):
            (first, p), *others = ways()
            if self.p > _NEGLIGIBLE:
                self._waiting += (_Way((*self.choices, way), self.p * q) for way, q in others)
                self.p *= p
            self.choices += (first,)
        self._used += 1
        return cast(T, self.choices[self._used - 1])

    def merge(self, what_matters: Hashable) -> None:
        if not self._merges_to_pass:
            raise _Merging(what_matters)
        self._merges_to_pass -= 1


def every_play(budget: Budget, table: Table, move: Move) -> Iterator[tuple[AnyPlay, float]]:
    """Give each finished play with its probability.

    A play cannot be paused and copied, so it starts afresh for each way, with its earlier choices.
    """
    waiting, merges_passed = [_Way((), 1.0)], 0
    while waiting:
        merged: Spread[tuple[Any, ...]] = Spread()
        while waiting:
            if len(waiting) * STEPS_A_PLAY > budget.left:
                raise TooManyWays
            run = _Run(waiting.pop(), merges_passed, waiting)
            play = budget.draft(table, run)
            try:
                _play_out(budget, play, table, move)
            except _Merging as merging:
                merged.add(Table(play.parts), run.p, (merging.args, outline(play)), run.choices)
            else:
                yield play, run.p
        waiting, merges_passed = [_Way(way.kept, way.p) for way in merged], merges_passed + 1


def one_play(budget: Budget, table: Table, move: Move) -> Iterator[tuple[AnyPlay, float]]:
    play = budget.draft(table)
    _play_out(budget, play, table, move)
    yield play, 1.0


def outline(play: AnyPlay) -> Hashable:
    """Give a value that equal drafts of one table share, and that most unequal ones do not."""
    written = (play.characters.get(key) for key in play.touched)
    return tuple((who.status, play.game.bar(who.sheet)) for who in written if who)


def _play_out(budget: Budget, play: AnyPlay, table: Table, move: Move) -> None:
    try:
        move(play)
        settle_draft(play, table)
    finally:
        budget.charge(play)
