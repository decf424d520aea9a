"""Ability scores, and the modifiers that a sheet holds in their place."""

import re

from tablewire.server.rosters.cells import BadCell, whole_number
from tablewire.server.rosters.headings import squeezed

LOWEST_SCORE, HIGHEST_SCORE = 1, 30

# Few heroes have a higher modifier, and few a score as low.
_HIGHEST_USUAL_MODIFIER = 5
# As in "14 (+2)".
_BOTH = re.compile(r"(\d{1,2}) ?\( ?([-+\u2212\u2013]?\d{1,2}) ?\)")


def modifier(score: int) -> int:
    return (score - 10) // 2


def typed_constitution(heading: str, text: str) -> int:
    """Give the modifier. The heading, a sign or its size must show which a number is."""
    if both := _BOTH.fullmatch(text):
        score = int(both[1])
        if modifier(score) != whole_number(both[2]):
            raise BadCell(f"disagrees: a score of {score} has the modifier {modifier(score):+}")
        return modifier(score)
    number, kind = whole_number(text), squeezed(heading)
    if kind.endswith("score"):
        if not LOWEST_SCORE <= number <= HIGHEST_SCORE:
            raise BadCell(f"must be a score from {LOWEST_SCORE} to {HIGHEST_SCORE}")
        return modifier(number)
    is_marked = kind.endswith(("mod", "modifier")) or "+" in text.partition("(")[0]
    could_be_modifier = number <= modifier(HIGHEST_SCORE)
    if number <= _HIGHEST_USUAL_MODIFIER or (is_marked and could_be_modifier):
        return number
    otherwise = ". If it is the modifier, head it “Constitution modifier”"
    raise BadCell(
        f"looks like a score, and the modifier is wanted; write {modifier(number):+}, or head the "
        f"column “Constitution score”{otherwise if could_be_modifier else ''}"
    )
