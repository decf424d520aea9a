"""The types of the fields that requests and actions share.

A plain string among a field's annotations is its description.
"""

import enum
from typing import Annotated, Final

from tablewire.protocol import limits
from tablewire.protocol.constraints import Between, Matches, Size


class Unset(enum.Enum):
    """The default of a field for which "left out" and null mean different things."""

    UNSET = enum.auto()


UNSET: Final = Unset.UNSET


# C0 and C1, the line and paragraph separators, and the marks that reorder the text after them.
_CONTROL = r"\u0000-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069"

Name = Annotated[
    str,
    Size(1, limits.NAME_LENGTH),
    Matches(rf"(?=.*\S)[^{_CONTROL}]+", "visible text with no control characters"),
]
ID_PATTERN = r"[A-Za-z0-9][A-Za-z0-9._:-]{0,127}"
Id = Annotated[
    str, Matches(ID_PATTERN, "1 to 128 letters, digits or . _ : -, starting with a letter or digit")
]
Secret = Annotated[str, Size(1, limits.SECRET_LENGTH)]
Time = Annotated[str, Matches(r"\d{4}-\d\d-\d\dT[\d:.]{8,18}Z", "a time in UTC, as on an event")]
# The upper bound is the last whole number that JavaScript holds exactly.
Count = Annotated[int, Between(0, 2**53 - 1)]
