"""Dice as players write them: 2d6+1."""

import re
from typing import Annotated

from attrs import frozen

from tablewire.protocol import BadArgs
from tablewire.rules import TYPED, Between, Matches, Size, counted, limits
from tablewire.rules.games.soc.sheet import Creature, Play

MOST_SIDES = 1000
_TERM = r"(?:[0-9]{0,7}[dD][0-9]{1,7}|[0-9]{1,6})"

DiceText = Annotated[
    str, Size(1, 80), Matches(rf" *{_TERM}(?: *[+-] *{_TERM})* *", "dice such as 2d6+1")
]
D20 = Annotated[int, Between(1, 20), TYPED]
D6 = Annotated[int, Between(1, 6), TYPED]
D4 = Annotated[int, Between(1, 4), TYPED]
AnyDie = Annotated[int, Between(1, MOST_SIDES), TYPED]


@frozen
class Dice:
    sides: tuple[int, ...]
    bonus: int

    @classmethod
    def parse(cls, text: str) -> "Dice":
        sides: list[int] = []
        bonus = 0
        for sign, count, die in re.findall(r"([+-]?)(?=\w)(\d*)(?:d(\d+))?", _bare(text)):
            if not die:
                bonus += int(sign + count)
                continue
            number = int(count or 1)
            if sign == "-" or number == 0 or not 1 <= int(die) <= MOST_SIDES:
                raise BadArgs(f"dice must add dice of 1 to {MOST_SIDES} sides", field="dice")
            if len(sides) + number > limits.DICE:
                raise BadArgs(f"dice may roll at most {limits.DICE} dice", field="dice")
            sides += [int(die)] * number
        return cls(tuple(sides), bonus)

    def twice(self) -> "Dice":
        return Dice(self.sides * 2, self.bonus)

    def check(self, typed: tuple[int, ...] | None) -> None:
        if typed is None:
            return
        if len(typed) != len(self.sides):
            wanted = counted(len(self.sides), "die", "dice")
            raise BadArgs(f"rolls must have {wanted} here, not {len(typed)}", field="rolls")
        for sides, value in zip(self.sides, typed, strict=True):
            if value > sides:
                raise BadArgs(f"rolls has {value}, which a d{sides} cannot show", field="rolls")

    def roll(
        self, play: Play, typed: tuple[int, ...] | None, who: Creature, purpose: str
    ) -> list[int]:
        """Use the typed dice as far as they go, and roll the rest."""
        given = iter(typed or ())
        return [
            play.roll(sides, next(given, None), who=who, purpose=purpose) for sides in self.sides
        ]


def _bare(text: str) -> str:
    return text.replace(" ", "").lower()
