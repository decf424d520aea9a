"""A character's id inside something else, which only those who can see that character get."""

from collections.abc import Iterable

from tablewire.protocol.fields import UNSET
from tablewire.rules.state.sight import Viewer, insiders_of
from tablewire.rules.state.table import Change, Table


def is_known(table: Table, key: str | None, viewer: Viewer) -> bool:
    who = table.characters.get(key or "")
    return who is not None and viewer.sight(who) != "hidden"


def knowers_of(table: Table, key: str | None) -> tuple[Viewer, ...]:
    """Give those who know of a character of whom the public does not."""
    who = table.characters.get(key or "")
    return insiders_of(who) if who and who.visibility == "hidden" else ()


def changed_in(changes: Iterable[Change], *fields: str) -> set[str]:
    """Give the characters who have come or gone, or whose audience or these fields changed."""
    names = ("visibility", "owner", *fields)
    return {
        change.key
        for change in changes
        if change.part == "character"
        if change.before is UNSET
        or change.after is UNSET
        or any(getattr(change.before, name) != getattr(change.after, name) for name in names)
    }
