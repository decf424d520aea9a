"""What undo needs to know of an action in the log."""

from typing import NamedTuple

from attrs import frozen

from tablewire.protocol.frames import JsonObject
from tablewire.rules.state.events import Event
from tablewire.rules.state.table import Change


class Draw(NamedTuple):
    """A die that was rolled or, with 0 sides, a card that was turned."""

    sides: int
    value: int | str
    typed: bool
    # The id of the character, and the game's word for what it was drawn for.
    who: str = ""
    purpose: str = ""


@frozen
class PastAction:
    """For an undo, `action` and `args` are those of the action that was first undone."""

    at: str
    by: str | None
    action: str
    args: JsonObject
    # None for an action that cannot be undone.
    changes: tuple[Change, ...] | None
    events: tuple[Event, ...]
    rolled: bool
    is_undo: bool
    # Each later action that a seat sent, oldest first: its seq, and the seq that it undid.
    since: tuple[tuple[int, int | None], ...]
