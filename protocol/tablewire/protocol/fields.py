"""Constraints for `Annotated` fields. Each one both checks a value and describes itself.

A plain string among the annotations is the field's description.
"""

import enum
import re
import types
from collections.abc import Callable
from functools import cache, cached_property
from typing import Annotated, Any, Final, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import attrs
import orjson
from attrs import frozen

from tablewire.protocol import limits
from tablewire.protocol.frames import JsonObject

F = TypeVar("F", bound=Callable[..., Any])


class Unset(enum.Enum):
    """The default of a field for which "left out" and null mean different things."""

    UNSET = enum.auto()


UNSET: Final = Unset.UNSET


class Invalid(Exception):
    """A value does not fit. The path to it is filled in on the way out."""

    def __init__(self, problem: str, *path: str | int, full: bool = False):
        self.problem = problem
        self.path = path
        self.full = full

    def within(self, step: str | int) -> "Invalid":
        return Invalid(self.problem, step, *self.path, full=self.full)


def quoted(value: object) -> str:
    """Show a value that a client sent, briefly and without raw control characters."""
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    if isinstance(value, str) and len(value) > 40:
        value = value[:40] + "…"
    return printable(orjson.dumps(value).decode())


def printable(text: str) -> str:
    """Spell out whatever a terminal would act on, line breaks included."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


class Constraint:
    def check(self, value: Any) -> None:
        """Raise `Invalid` unless the value, already of the right type, is allowed."""

    def describe(self, schema: JsonObject) -> JsonObject:
        """Give the JSON Schema keywords to add to `schema`."""
        raise NotImplementedError


@frozen
class Between(Constraint):
    """A whole number's bounds, both included."""

    low: int
    high: int

    def check(self, value: int) -> None:
        if not self.low <= value <= self.high:
            raise Invalid(f"must be from {self.low:,} to {self.high:,}, not {value:,}")

    def describe(self, schema: JsonObject) -> JsonObject:
        return {"minimum": self.low, "maximum": self.high}


@frozen
class Size(Constraint):
    """How long a text, list or mapping may be. Passing a `capacity` is a `limit` error."""

    low: int
    high: int
    capacity: bool = False

    def check(self, value: Any) -> None:
        if self.low <= len(value) <= self.high:
            return
        if not value:
            raise Invalid("must not be empty")
        span = f"{self.low}" if self.low == self.high else f"{self.low} to {self.high}"
        unit = "characters" if isinstance(value, str) else "entries"
        full = self.capacity and len(value) > self.high
        raise Invalid(f"must have {span} {unit}, not {len(value)}", full=full)

    def describe(self, schema: JsonObject) -> JsonObject:
        kind = schema["type"] if isinstance(schema["type"], str) else schema["type"][0]
        noun = {"string": "Length", "array": "Items", "object": "Properties"}[kind]
        return {f"min{noun}": self.low, f"max{noun}": self.high}


@frozen
class Matches(Constraint):
    """A pattern for the whole text, in syntax that Python and JavaScript share."""

    pattern: str
    wanted: str

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    def check(self, value: str) -> None:
        if not self._compiled.fullmatch(value):
            raise Invalid(f"must be {self.wanted}, not {quoted(value)}")

    def describe(self, schema: JsonObject) -> JsonObject:
        return {"pattern": f"^(?:{self.pattern})$"}


@frozen
class OneOf(Constraint):
    """Choices of text that are too many to write out as a `Literal`."""

    choices: tuple[str, ...]

    def check(self, value: str) -> None:
        if value not in self.choices:
            some = ", ".join(self.choices[:: max(len(self.choices) // 4, 1)])
            raise Invalid(f"must be one such as {some}, not {quoted(value)}")

    def describe(self, schema: JsonObject) -> JsonObject:
        return {"enum": list(self.choices)}


@frozen
class Distinct(Constraint):
    """A list without repeats."""

    def check(self, value: tuple[Any, ...]) -> None:
        if len(set(value)) < len(value):
            raise Invalid("must not name the same one twice")

    def describe(self, schema: JsonObject) -> JsonObject:
        return {"uniqueItems": True}


@frozen(cache_hash=True)
class Tag(Constraint):
    """A hint for permissions and forms, published as the schema keyword `x-<key>`."""

    key: str
    value: str | bool = True

    def describe(self, schema: JsonObject) -> JsonObject:
        return {f"x-{self.key}": self.value}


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
# The upper bound is the last whole number that JavaScript holds exactly.
Count = Annotated[int, Between(0, 2**53 - 1)]


def per_class(function: F) -> F:
    """`functools.cache`, keeping the signature: mypy does not know that classes are hashable."""
    return cast(F, cache(function))


@per_class
def field_types(cls: type) -> dict[str, Any]:
    """Give an attrs class's fields in order, with their annotations."""
    hints = get_type_hints(cls, include_extras=True)
    return {field.name: hints[field.name] for field in attrs.fields(cls)}


def is_union(annotation: Any) -> bool:
    return get_origin(annotation) in (Union, types.UnionType)


def split_optional(union: Any) -> tuple[Any, bool]:
    """Give a union's one real type, and whether it takes null."""
    members = get_args(union)
    (real,) = (member for member in members if member not in (types.NoneType, Unset))
    return real, types.NoneType in members


def has_tag(annotation: Any, tag: Tag) -> bool:
    """Tell whether the tag is anywhere in a field's type."""
    return annotation == tag or any(has_tag(part, tag) for part in get_args(annotation))
