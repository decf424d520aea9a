"""What goes into a store and comes out of it."""

import secrets
from collections.abc import Sequence

from attrs import frozen

FORMAT = 1
EVERYONE = "*"


@frozen
class RoomRecord:
    id: str
    name: str
    system: str
    created: str
    seq: int


@frozen
class PartRecord:
    """One entry of a part, such as a character. A commit with no `value` removes it."""

    part: str
    key: str
    value: bytes | None


@frozen
class Claim:
    """The right to write a room, for as long as its row has this epoch."""

    room: str
    epoch: str

    @classmethod
    def new(cls, room: str) -> "Claim":
        return cls(room, secrets.token_hex(8))


@frozen
class StoredRoom:
    """A room as it stands, without its log."""

    record: RoomRecord
    keys: bytes
    # In the order in which they were added.
    parts: Sequence[PartRecord]


@frozen
class LogRecord:
    seq: int
    at: str
    seat: str | None
    # None for an entry that no seat sent: a player joining, or the clock ticking.
    action_id: str | None
    action: str
    args: bytes
    result: bytes
    events: bytes
    # Who gets any event: EVERYONE, or else the GM and these seats, joined by spaces.
    # None where there are no events.
    audience: str | None
    # Each part's value before and after, and what else an undo needs.
    effect: bytes
    undoes: int | None


@frozen
class EventsRecord:
    seq: int
    at: str
    seat: str | None
    events: bytes


@frozen
class Page:
    """Log rows between exclusive bounds. `reader` is a seat, EVERYONE, or None for the GM."""

    after: int
    before: int
    newest_first: bool
    rows: int
    reader: str | None
