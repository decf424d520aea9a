import math
import random
import re
from fractions import Fraction

import pytest

from tablewire.protocol import BadArgs, limits
from tablewire.rules import Dice


@pytest.mark.parametrize(
    ("text", "values", "total"),
    [
        ("2d6+3", [4, 4], 11),
        ("1d8+2d6-1", [8, 1, 2], 10),
        ("4+3", [], 7),
        ("15/2", [], 7),
        (" 2 D 6 + 3 ", [1, 2], 6),
        ("d%", [100], 100),
        ("+3", [], 3),
        ("2d6\u00a0\u2212\u00a01", [3, 3], 5),
        ("(2d6 + 3) \u00d7 2", [1, 1], 10),
        ("\uff12\uff44\uff16", [5, 6], 11),
        ("1+8d6/2", [1] * 7 + [2], 5),
        ("d4-3", [1], -2),
    ],
)
def test_dice_are_read_as_people_type_and_paste_them(text, values, total):
    dice = Dice.parse(text)
    assert (len(dice.sides), dice.total(values)) == (len(values), total)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("101d6", "1 to 100 dice"),
        ("60d6+41d6", "1 to 100 dice"),
        ("9" * 150 + "d6", "1 to 100 dice"),
        ("d1001", "1,000 sides"),
        ("1+" * 100 + "1", "200 characters"),
        ("4/0", "divides by zero"),
        ("4/(2-2)", "divides by zero"),
        ("4/d4", "divided by dice"),
        ("999999*999999", "more than 1,000,000"),
        *((text, "such as 2d6+3") for text in (".5", "1.5", "1 2", "2d", "d", "3+", "1\u00bd")),
        ("(" * 200, "such as 2d6+3"),
    ],
)
def test_what_is_beyond_a_limit_or_no_sum_is_refused_with_the_cause(text, cause):
    with pytest.raises(BadArgs, match=re.escape(cause)):
        Dice.parse(text)


def made_up(chance, depth):
    """Give a sum's text, the values of its dice, and its total."""
    if depth == 0:
        if chance.random() < 0.5:
            number = chance.randint(0, 12)
            return str(number), [], number
        sides = chance.choice([4, 6, 20])
        values = [chance.randint(1, sides) for _ in range(chance.randint(1, 2))]
        return f"{len(values)}d{sides}", values, sum(values)
    left, values, one = made_up(chance, depth - 1)
    if chance.random() < 0.4:
        by = chance.randint(1, 4)
        if chance.random() < 0.5:
            return f"({left})*{by}", values, one * by
        return f"({left})/{by}", values, math.floor(Fraction(one, by))
    right, more, other = made_up(chance, chance.randrange(depth))
    if chance.random() < 0.5:
        return f"{left}+({right})", values + more, one + other
    return f"{left}-({right})", values + more, one - other


def test_a_sum_has_its_total_however_it_is_written_out():
    chance = random.Random(1)
    for _ in range(500):
        text, values, total = made_up(chance, chance.randint(0, 4))
        dice = Dice.parse(text)
        assert dice.total(values) == total, text
        assert Dice.parse(str(dice)).total(values) == total, text
        assert Dice.parse(dice.worked(values).partition(" = ")[0]).total([]) == total, text


def test_any_text_gives_dice_within_the_limits_or_a_refusal():
    chance, accepted = random.Random(2), 0
    pieces = [*"0123456789dd++--*/() %.x\u2212\u00b2\u0663\x00", "100", "1000", "d6", "2d20"]
    for _ in range(5000):
        text = "".join(chance.choices(pieces, k=chance.choice([1, 3, 5, 8, 60])))
        try:
            dice = Dice.parse(text)
        except BadArgs:
            continue
        accepted += 1
        assert len(dice.sides) <= limits.DICE
        assert abs(dice.total(dice.sides)) <= limits.AMOUNT
    assert accepted > 300
