"""From a question to its answer: exact if the budget allows, and else from samples."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from math import fsum
from typing import Any

from attrs import frozen

from tablewire.protocol import LimitReached
from tablewire.protocol.frames import JsonObject
from tablewire.rules.kit.chance import Chance, TooManyWays
from tablewire.rules.kit.play import TooLong
from tablewire.rules.odds.budget import Budget, Move
from tablewire.rules.odds.owed import is_a_save, owed_save
from tablewire.rules.odds.question import Question
from tablewire.rules.odds.spread import Share, Spread
from tablewire.rules.odds.ways import Plays, every_play, one_play
from tablewire.rules.state.table import Character, Prompt, Table

MOST_SAMPLES = 2_000
# With fewer, a chance could be off by more than 0.15.
FEWEST_SAMPLES = 50
_DIGITS = 12

# A table that the moves may end in, with the ids of the characters who differ from the start.
_End = Share[tuple[str, ...]]


@frozen
class Answer:
    # None if even a few samples would have been too much work.
    result: JsonObject | None
    steps: float

    def result_or_refusal(self) -> JsonObject:
        if self.result is None:
            raise LimitReached("That is too much to work out the odds of; name fewer characters.")
        return self.result


def answer(question: Question, chance: Chance) -> Answer:
    """`chance` is for samples. It must not be the room's, whose next roll would change."""
    exact = Budget(question.game, question.by, chance)
    with suppress(TooLong, TooManyWays):
        characters = _tally(question, _ends(question, exact, every_play), chance)
        return Answer({"exact": True, "characters": characters}, exact.spent)
    sampling = Budget(question.game, question.by, chance)
    samples: list[_End] = []
    with suppress(TooLong):
        while len(samples) < MOST_SAMPLES:
            samples += _ends(question, sampling, one_play)
    result = None
    if len(samples) >= FEWEST_SAMPLES:
        characters = _tally(question, samples, chance)
        result = {"exact": False, "samples": len(samples), "characters": characters}
    return Answer(result, exact.spent + sampling.spent)


def _ends(question: Question, budget: Budget, plays: Plays) -> list[_End]:
    def after(steps: Iterable[tuple[_End, Move]]) -> Spread[tuple[str, ...]]:
        found: Spread[tuple[str, ...]] = Spread()
        budget.move += 1
        for start, move in steps:
            for play, p in plays(budget, start.table, move):
                table, written = (
                    Table(play.parts),
                    tuple(dict.fromkeys((*start.kept, *play.touched))),
                )
                found.add(table, start.p * p, _outline(question, table, written), written)
        return found

    ends: list[_End] = [Share(question.table, 1.0, ())]
    for move in question.moves:
        waiting, settled = after((end, move) for end in ends), Spread[tuple[str, ...]]()
        while waiting:
            owing = []
            for end in waiting:
                if save := owed_save(budget, end.table, _due(question, end)):
                    owing.append((end, save))
                else:
                    settled.add(end.table, end.p, _outline(question, end.table, end.kept), end.kept)
            waiting = after(owing)
        ends = list(settled)
    return ends


def _changed(question: Question, end: _End) -> Iterator[str]:
    before, now = question.table.characters, end.table.characters
    return (key for key in end.kept if now.get(key) != before.get(key))


def _due(question: Question, end: _End) -> Iterator[Prompt]:
    """A save that was owed before the action is no part of what that action does at once."""
    for key in dict.fromkeys((*_changed(question, end), *question.owing)):
        was, who = question.table.characters.get(key), end.table.characters.get(key)
        older = {prompt.id for prompt in was.prompts} if was and not question.takes_time else ()
        yield from (prompt for prompt in (who.prompts if who else ()) if prompt.id not in older)


def _outline(question: Question, table: Table, written: Iterable[str]) -> frozenset[Any]:
    found = filter(None, map(table.characters.get, written))
    return frozenset((who.id, who.status, question.game.bar(who.sheet).value) for who in found)


def _tally(question: Question, ends: list[_End], chance: Chance) -> JsonObject:
    changed = {key for end in ends for key in _changed(question, end)}
    whole = fsum(end.p for end in ends)
    return {
        key: _odds_of(question, who, ends, whole, _saves_owed(question, who, chance))
        for key, who in question.table.characters.items()
        if key in changed and question.by.sight(who) == "full"
    }


def _saves_owed(question: Question, who: Character[Any], chance: Chance) -> set[str]:
    """Give the actions of the prompts that the character has already, and that need no choice."""
    budget = Budget(question.game, question.by, chance)
    oldest = {prompt.action: prompt for prompt in reversed(who.prompts)}
    return {name for name, prompt in oldest.items() if is_a_save(budget, question.table, prompt)}


def _odds_of(
    question: Question, was: Character[Any], ends: list[_End], whole: float, saves: set[str]
) -> JsonObject:
    game = question.game
    status: dict[str, float] = defaultdict(float)
    value: dict[int, float] = defaultdict(float)
    expected: dict[str, float] = defaultdict(float)
    undecided = 0.0
    for end in ends:
        who, p = end.table.characters.get(was.id, was), end.p / whole
        status[who.status] += p
        value[game.bar(who.sheet).value] += p
        for name, figure in game.expected(was.sheet, who.sheet).items():
            expected[name] += p * figure
        undecided += p if any(prompt.action not in saves for prompt in who.prompts) else 0
    odds: JsonObject = {
        "status": {name: _rounded(status[name]) for name in game.statuses if name in status},
        "value": {str(figure): _rounded(p) for figure, p in sorted(value.items())},
    }
    if expected:
        odds["expected"] = {name: _rounded(figure) for name, figure in expected.items()}
    if undecided:
        odds["undecided"] = _rounded(undecided)
    return odds


def _rounded(figure: float) -> float:
    """Drop the noise of floating-point sums, so that 9/20 is 0.45."""
    return float(f"{figure:.{_DIGITS}g}")
