"""Dice and sums as players write them: 2d6+3, 1d8+2d6-1, 15/2."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Annotated, Any, NoReturn

from attrs import frozen

from tablewire.protocol import BadArgs, limits
from tablewire.protocol.constraints import Between, Constraint, Size, Tag
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.quoting import quoted
from tablewire.rules.kit.args import TYPED
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.sums import (
    Node,
    Operation,
    Roll,
    each_total,
    range_of,
    sides_in,
    value_of,
    with_dice_doubled,
    written,
)
from tablewire.rules.kit.wording import counted
from tablewire.rules.state.table import Character


class _Outline(Constraint):
    """A pattern by which a terminal tells where the dice end. The parser does the checking."""

    def describe(self, schema: JsonObject) -> JsonObject:
        term = r"[ (+-]*(?:(?:[0-9]+ *)?[dD] *(?:[0-9]+|%)|[0-9]+)[ )]*"
        return {"pattern": rf"^{term}(?:[-+*/xX\u00d7\u00f7\u2013\u2212]{term})*$"}


DiceText = Annotated[str, Size(1, limits.DICE_LENGTH), _Outline(), Tag("dice")]
TypedDice = Annotated[
    tuple[Annotated[int, Between(1, limits.DIE_SIDES), TYPED], ...] | None,
    Size(0, limits.DICE),
    "Physical dice, in the order written.",
]

# What word processors, phones and rulebooks have in place of the plain signs.
_SIGNS = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("x\u00d7\u00b7", "*")
    | dict.fromkeys("\u00f7\u2044\u2215", "/")
    | dict.fromkeys("\u200b\ufeff", " ")
)
# Normalising would read "1½" as 11/2, and "2²" as 22.
_NOT_PLAIN_DIGITS = re.compile("[\u00b2\u00b3\u00b9\u00bc-\u00be\u2070-\u209f\u2150-\u218f]")
_TOKEN = re.compile(r"([0-9]*) *d *([0-9]+|%)|([0-9]+)|(\S)")


@frozen
class Dice:
    """A sum of dice and numbers. Division rounds down."""

    _root: Node

    @classmethod
    def parse(cls, text: str, *, field: str = "dice") -> "Dice":
        """Read the text, or refuse it as `bad_args` of this field."""
        return cls(_parsed(text, field))

    @property
    def sides(self) -> tuple[int, ...]:
        """Each die, in the order written."""
        return tuple(sides_in(self._root))

    def twice(self) -> "Dice":
        """Give twice as many of each die, and the same numbers."""
        return Dice(with_dice_doubled(self._root))

    def check(self, typed: Sequence[int] | None, *, field: str = "rolls") -> None:
        """Refuse physical dice that do not fit. Call this before any roll."""
        if typed is None:
            return
        if len(typed) != len(self.sides):
            wanted = counted(len(self.sides), "die", "dice")
            raise BadArgs(f"{field} must have {wanted} here, not {len(typed)}", field=field)
        for sides, value in zip(self.sides, typed, strict=True):
            if value > sides:
                raise BadArgs(f"{field} has {value}, which a d{sides} cannot show", field=field)

    def roll(
        self,
        play: AnyPlay,
        typed: Sequence[int] | None = None,
        *,
        who: Character[Any] | None = None,
        purpose: str = "",
    ) -> list[int]:
        """Use the typed dice as far as they go, and roll the rest, as `play.roll` does.

        The odds try one set of dice for each total. Dice that count singly need `play.roll`.
        """
        if play.every_way:
            typed = play.every_way.choose(partial(each_total, self._root, tuple(typed or ())))
        given = iter(typed or ())
        return [play.roll(n, next(given, None), who=who, purpose=purpose) for n in self.sides]

    def total(self, values: Sequence[int]) -> int:
        """It may be below 0."""
        return value_of(self._root, iter(values))

    def worked(self, values: Sequence[int]) -> str:
        """Give "5 + 4 + 1 = 10", or for a single figure just that."""
        terms, total = written(self._root, iter(values)), str(self.total(values))
        return terms if terms == total else f"{terms} = {total}"

    def __str__(self) -> str:
        return written(self._root, None).replace(" ", "")


@lru_cache(256)
def _parsed(text: str, field: str) -> Node:
    return _Parser(text, field).whole()


class _Parser:
    def __init__(self, text: str, field: str):
        self._text = text
        self._field = field
        if len(text) > limits.DICE_LENGTH:
            self._refuse(f"may have at most {limits.DICE_LENGTH} characters")
        plain = (
            unicodedata.normalize("NFKC", _NOT_PLAIN_DIGITS.sub("?", text))
            .lower()
            .translate(_SIGNS)
        )
        self._tokens = _TOKEN.findall(" ".join(plain.split()))[::-1]
        self._dice = 0

    def whole(self) -> Node:
        root = self._sum()
        if self._tokens:
            self._refuse_the_form()
        return root

    def _sum(self) -> Node:
        # A bonus is often written with its sign: "+3", "-1".
        leading = self._take("+-")
        node = self._product()
        if leading == "-":
            node = Operation(0, "-", node)
        while sign := self._take("+-"):
            node = self._checked(Operation(node, sign, self._product()))
        return node

    def _product(self) -> Node:
        node = self._term()
        while sign := self._take("*/"):
            other = self._term()
            if sign == "/" and any(sides_in(other)):
                self._refuse("cannot be divided by dice")
            if sign == "/" and value_of(other, iter(())) == 0:
                self._refuse("divides by zero")
            node = self._checked(Operation(node, sign, other))
        return node

    def _term(self) -> Node:
        if self._take("("):
            node = self._sum()
            if not self._take(")"):
                self._refuse_the_form()
            return node
        count, sides, number, _ = self._tokens.pop() if self._tokens else ("", "", "", "")
        if number:
            return self._checked(int(number))
        if not sides:
            self._refuse_the_form()
        roll = Roll(int(count or 1), 100 if sides == "%" else int(sides))
        self._dice += roll.count
        if not 1 <= roll.sides <= limits.DIE_SIDES:
            self._refuse(f"must have dice of 1 to {limits.DIE_SIDES:,} sides")
        if roll.count == 0 or self._dice > limits.DICE:
            self._refuse(f"may roll from 1 to {limits.DICE} dice")
        return roll

    def _take(self, signs: str) -> str | None:
        sign: str = self._tokens[-1][3] if self._tokens else ""
        if not sign or sign not in signs:
            return None
        self._tokens.pop()
        return sign

    def _checked(self, node: Node) -> Node:
        if max(map(abs, range_of(node))) > limits.AMOUNT:
            self._refuse(f"could come to more than {limits.AMOUNT:,}")
        return node

    def _refuse_the_form(self) -> NoReturn:
        self._refuse(f"must be dice or a sum, such as 2d6+3 or 15/2, not {quoted(self._text)}")

    def _refuse(self, problem: str) -> NoReturn:
        raise BadArgs(f"{self._field} {problem}", field=self._field)
