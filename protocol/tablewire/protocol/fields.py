"""The types of the fields that requests and actions share.

A plain string among a field's annotations is its description.
"""

import enum
import re
import unicodedata
from typing import Annotated, Final

from tablewire.protocol import limits
from tablewire.protocol.constraints import Between, Constraint, Invalid, Matches, Size
from tablewire.protocol.frames import JsonObject


class Unset(enum.Enum):
    """The default of a field for which "left out" and null mean different things."""

    UNSET = enum.auto()


UNSET: Final = Unset.UNSET


# C0 and C1, the line and paragraph separators, and the marks that reorder the text after them.
_CONTROL = r"\u0000-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069"
# White space, Unicode's Default_Ignorable_Code_Point, and the other characters that are drawn as
# nothing: the empty Braille cell, the annotation marks, and some scripts' blanks and joiners.
_INVISIBLE = (
    r"\s\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    r"\u2060-\u206f\u2800\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffc"
)
_INVISIBLE_ABOVE_FFFF = (
    r"\U00013430-\U00013442\U00016fe4\U0001bca0-\U0001bca3\U0001d159\U0001d173-\U0001d17a"
    r"\U000e0000-\U000e0fff"
)
_VISIBLE = re.compile(f"[^{_INVISIBLE}{_INVISIBLE_ABOVE_FFFF}]")


def is_blank(text: str) -> bool:
    """Tell whether a text is empty, or has only characters that show nothing."""
    return not _VISIBLE.search(text)


def look_alike(one: str, other: str) -> bool:
    """Tell whether two names differ only in case, width, spacing or invisible characters."""
    first, second = (
        _VISIBLE.findall(unicodedata.normalize("NFKC", name).casefold()) for name in (one, other)
    )
    return first == second


class _NotBlank(Constraint):
    """Checks what a published pattern cannot: Python and JavaScript share no range above U+FFFF."""

    def check(self, value: str) -> None:
        if is_blank(value):
            raise Invalid("must be visible text, not blank")

    def describe(self, schema: JsonObject) -> JsonObject:
        return {}


_NAME_SIZE = Size(1, limits.NAME_LENGTH)
_NAME_WANTED = "visible text with no control characters"

Name = Annotated[
    str, _NAME_SIZE, _NotBlank(), Matches(rf"(?=.*[^{_INVISIBLE}])[^{_CONTROL}]+", _NAME_WANTED)
]
# A name that a room already holds, which may be of invisible characters.
StoredName = Annotated[str, _NAME_SIZE, Matches(rf"(?=.*\S)[^{_CONTROL}]+", _NAME_WANTED)]
ID_PATTERN = r"[A-Za-z0-9][A-Za-z0-9._:-]{0,127}"
Id = Annotated[
    str, Matches(ID_PATTERN, "1 to 128 letters, digits or . _ : -, starting with a letter or digit")
]
Secret = Annotated[str, Size(1, limits.SECRET_LENGTH)]
Time = Annotated[str, Matches(r"\d{4}-\d\d-\d\dT[\d:.]{8,18}Z", "a time in UTC, as on an event")]
# The upper bound is the last whole number that JavaScript holds exactly.
Count = Annotated[int, Between(0, 2**53 - 1)]
