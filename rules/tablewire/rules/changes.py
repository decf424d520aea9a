"""A table as separate parts, which are what is diffed, stored and undone."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal

from attrs import frozen
from cattrs import BaseConverter
from cattrs.fns import identity
from cattrs.gen import make_dict_unstructure_fn

from tablewire.protocol.fields import UNSET, per_class
from tablewire.rules.table import Table

Part = Literal["option", "clock", "seat", "character"]


@frozen
class Change:
    """One part's value before and after an action. `UNSET` means that it was not there."""

    part: Part
    key: str
    before: Any
    after: Any


def fields_of(value: Any) -> dict[str, Any]:
    """As `attrs.asdict` without recursion, in a fifth of the time."""
    return _field_reader(type(value))(value)


@per_class
def _field_reader(cls: type) -> Callable[[Any], dict[str, Any]]:
    as_they_are = BaseConverter()
    as_they_are.register_unstructure_hook_func(lambda _: True, identity)
    return make_dict_unstructure_fn(cls, as_they_are)


def changes_between(before: Table, after: Table, touched: Iterable[str]) -> Iterator[Change]:
    """Find what changed. Of the characters, only those `touched` are looked at."""
    if before.options is not after.options:
        yield from _changed("option", fields_of(before.options), fields_of(after.options))
    if before.clock is not after.clock:
        yield from _changed("clock", fields_of(before.clock), fields_of(after.clock))
    if before.seats is not after.seats:
        yield from _changed("seat", before.seats, after.seats)
    yield from _changed("character", before.characters, after.characters, touched)


def creation_of(table: Table) -> Iterator[Change]:
    """Give every part of a table, as made from nothing."""
    yield from _changed("option", {}, fields_of(table.options))
    yield from _changed("clock", {}, fields_of(table.clock))
    yield from _changed("seat", {}, table.seats)
    yield from _changed("character", {}, table.characters)


def _changed(
    part: Part,
    before: Mapping[str, Any],
    after: Mapping[str, Any],
    keys: Iterable[str] | None = None,
) -> Iterator[Change]:
    for key in {**before, **after} if keys is None else keys:
        old, new = before.get(key, UNSET), after.get(key, UNSET)
        if old is not new and old != new:
            yield Change(part, key, old, new)
