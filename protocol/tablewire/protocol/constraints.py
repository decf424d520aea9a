"""Constraints for `Annotated` fields. Each one both checks a value and describes itself."""

import re
from functools import cached_property
from typing import Any

from attrs import frozen

from tablewire.protocol.frames import JsonObject
from tablewire.protocol.quoting import quoted


class Invalid(Exception):
    """A value does not fit. Each enclosing decoder adds its step to `path`."""

    def __init__(self, problem: str, *path: str | int, over_capacity: bool = False):
        self.problem = problem
        self.path = path
        self.over_capacity = over_capacity

    def within(self, step: str | int) -> "Invalid":
        return Invalid(self.problem, step, *self.path, over_capacity=self.over_capacity)


class Constraint:
    def check(self, value: Any) -> None:
        """Raise `Invalid` unless the value, already of the right type, is allowed."""

    def describe(self, schema: JsonObject) -> JsonObject:
        """Give the JSON Schema keywords to add to `schema`."""
        raise NotImplementedError


@frozen
class Between(Constraint):
    """A number's bounds, both included."""

    low: int
    high: int

    def check(self, value: float) -> None:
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
        over_capacity = self.capacity and len(value) > self.high
        raise Invalid(f"must have {span} {unit}, not {len(value)}", over_capacity=over_capacity)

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


@frozen
class Unless(Constraint):
    """A field that is required unless one of these others is given. Its default is `UNSET`."""

    others: tuple[str, ...]

    def describe(self, schema: JsonObject) -> JsonObject:
        return {"x-unless": list(self.others)}
