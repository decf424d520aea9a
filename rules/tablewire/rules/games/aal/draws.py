"""Draws: a card from 1 to 10, a pool, and the wound penalty."""

from typing import Annotated

from attrs import frozen

from tablewire.protocol import BadArgs
from tablewire.rules import (
    TYPED,
    Action,
    Actor,
    Between,
    JsonObject,
    Modifier,
    Objection,
    Size,
    counted,
    limits,
    listed,
    plus,
)
from tablewire.rules.games.aal.sheet import Person, Play

CARDS = range(1, 11)
FIRST_SUCCESS = 8
EXCEPTIONAL = 20

Pool = Annotated[Modifier, "Before the wound penalty, which the server adds."]
TypedCards = Annotated[
    tuple[Annotated[int, Between(1, 10)], ...] | None,
    Size(1, limits.DICE),
    TYPED,
    "The physical cards, in order.",
]


@frozen
class Drawn:
    cards: tuple[int, ...]
    pool: int
    penalty: int

    @property
    def by_chance(self) -> bool:
        return self.pool + self.penalty <= 0

    @property
    def total(self) -> int:
        return sum(self.cards) + (0 if self.by_chance else self.pool + self.penalty)

    @property
    def successes(self) -> int:
        if self.by_chance:
            return self.cards.count(10)
        return 0 if self.cards[0] == 1 else max(0, (self.total - FIRST_SUCCESS) // 3 + 1)

    @property
    def result(self) -> JsonObject:
        return {
            "total": self.total,
            "successes": self.successes,
            "exceptional": not self.by_chance and self.successes > 0 and self.total >= EXCEPTIONAL,
            "dramatic_failure": self.by_chance and self.cards[0] == 1,
        }

    def __str__(self) -> str:
        result = self.result
        outcome = counted(self.successes, "success", "successes") if self.successes else "a failure"
        if result["exceptional"]:
            outcome += ", exceptional"
        elif result["dramatic_failure"]:
            outcome = "a dramatic failure"
        if self.by_chance:
            pool = f"pool {self.pool}{plus(self.penalty)}"
            return f"{listed(map(str, self.cards))} on a chance draw ({pool}): {outcome}"
        wounds = f"{plus(self.penalty)} for wounds" if self.penalty else ""
        terms = f"{' + '.join(map(str, self.cards))} + pool {self.pool}{wounds} = {self.total}"
        return f"{terms}: {'a first card of 1 fails' if self.cards[0] == 1 else outcome}"


def draw(play: Play, who: Person | None, pool: int, typed: tuple[int, ...] | None) -> Drawn:
    """A 10 draws again: once, or on a chance draw for as long as they come."""
    penalty = who.sheet.penalty if who else 0
    cards: list[int] = []
    while not cards or (cards[-1] == 10 and (len(cards) == 1 or pool + penalty <= 0)):
        if typed is not None and len(cards) == len(typed):
            raise BadArgs("cards has too few: that 10 draws another", field="cards")
        card = typed[len(cards)] if typed else None
        cards.append(play.turn(CARDS, card, who=who, purpose="draw"))
    if typed is not None and len(typed) > len(cards):
        raise BadArgs(f"cards has too many: this takes {len(cards)}", field="cards")
    return Drawn(tuple(cards), pool, penalty)


def about_to_draw(play: Play, actor: str) -> Person:
    """Only the conscious draw, and doing so ends their rest."""
    who = play.alive(actor)
    if not who.sheet.conscious:
        raise Objection(who, "unconscious", "is unconscious, and cannot draw or treat")
    if who.sheet.resting_since is not None:
        play.tell(who, "rest_ended", "stops resting")
    return play.write(who, resting_since=None)


@frozen
class Draw(Action):
    """Draw on a pool: 8 is a success, and each 3 more is another.

    The result is `total`, `successes`, `exceptional` and `dramatic_failure`.
    """

    permission = "actor"

    actor: Actor
    pool: Pool
    cards: TypedCards = None

    def apply(self, play: Play) -> JsonObject:
        who = about_to_draw(play, self.actor)
        drawn = draw(play, who, self.pool, self.cards)
        play.tell(who, "draw", "draws", f"draws {drawn}", **drawn.result)
        return drawn.result
