"""The tables that a move can lead to, each with its probability."""

from collections.abc import Hashable, Iterator
from typing import Generic, TypeVar

from attrs import define

from tablewire.rules.state.table import Table

T = TypeVar("T")

# Tables cannot be hashed. Missing an equal one further back costs time, and no accuracy.
_MOST_COMPARED = 24


@define
class Share(Generic[T]):
    table: Table
    p: float
    # What the first way to this table left here.
    kept: T


class Spread(Generic[T]):
    """Equal tables with equal labels are one share, so that what follows is worked out once."""

    def __init__(self) -> None:
        self._shares: dict[Hashable, list[Share[T]]] = {}

    def add(self, table: Table, p: float, label: Hashable, kept: T) -> None:
        similar = self._shares.setdefault(label, [])
        for share in similar[-_MOST_COMPARED:]:
            if share.table == table:
                share.p += p
                return
        similar.append(Share(table, p, kept))

    def __iter__(self) -> Iterator[Share[T]]:
        return (share for similar in self._shares.values() for share in similar)

    def __bool__(self) -> bool:
        return bool(self._shares)
