"""A character's id inside something else, which only those who can see that character get."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any

from tablewire.protocol.fields import UNSET
from tablewire.rules.state.sight import Viewer, insiders_of
from tablewire.rules.state.table import Change, Table

AUDIENCE = attrgetter("visibility", "owner")


def is_known(table: Table, key: str | None, viewer: Viewer) -> bool:
    who = table.characters.get(key or "")
    return who is not None and viewer.sight(who) != "hidden"


def knowers_of(table: Table, key: str | None) -> tuple[Viewer, ...]:
    """Give those who know of a character of whom the public does not."""
    who = table.characters.get(key or "")
    return insiders_of(who) if who and who.visibility == "hidden" else ()


def changed_in(changes: Iterable[Change], aspect: Callable[[Any], object] = AUDIENCE) -> list[str]:
    """Give the characters who have come or gone, or of whom this aspect has changed."""
    found = []
    for change in changes:
        if change.part == "character":
            old, new = change.before, change.after
            if old is UNSET or new is UNSET or aspect(old) != aspect(new):
                found.append(change.key)
    return found
