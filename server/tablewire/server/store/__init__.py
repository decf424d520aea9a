"""What the server needs of a store. A store knows no game: it keeps JSON as bytes."""

import secrets
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Protocol

from attrs import frozen

from tablewire.protocol import TablewireError

FORMAT = 1
EVERYONE = "*"

# For `ping`, in one transaction: it writes to each table that a commit does, and leaves nothing.
REHEARSAL = (
    "INSERT INTO rooms (id, name, system, created, seq, epoch) VALUES ('', '', '', '', 0, '')",
    "INSERT INTO parts (room, part, key, value) VALUES ('', '', '', '')",
    "INSERT INTO log (room, seq, at, action, args, result, events, effect)"
    " VALUES ('', 1, '', '', '', '', '', '')",
    "DELETE FROM rooms WHERE id = ''",
)


class StoreError(TablewireError):
    """The store failed. Whether a write took effect is unknown until the room is loaded again."""


class Fenced(TablewireError):
    """The room has a new epoch, or is gone. Nothing was written."""


class RoomExists(TablewireError):
    """The store has a room with that id. Nothing was written."""


def newer_format(version: int) -> StoreError:
    return StoreError(
        f"it has format {version} and this Tablewire reads up to {FORMAT}; upgrade Tablewire"
    )


@frozen
class RoomRecord:
    id: str
    name: str
    system: str
    created: str
    seq: int


@frozen
class PartRecord:
    """One option, clock field, seat or character. No `value` removes it."""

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
    # None for what no seat sent: a player joining, or the clock ticking.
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


class Store(Protocol):
    """Each method is atomic, returns only once its writes are durable, and may raise StoreError."""

    async def create(
        self, room: StoredRoom, log: Iterable[LogRecord] = (), *, replace: bool = False
    ) -> None:
        """Store a room with all of its log, or raise RoomExists."""

    async def read(self, room: str) -> StoredRoom | None:
        """Read a room, and leave it with whoever has it."""

    async def rooms(self) -> list[RoomRecord]: ...

    async def delete(self, room: str) -> bool:
        """Give False if there was no such room."""

    async def keys(self, room: str) -> bytes | None: ...

    async def rekey(self, room: str, change: Callable[[bytes], bytes]) -> bytes | None:
        """Change a room's keys and its epoch. Give the new keys, or None for no such room."""

    async def claim(
        self, room: str, admits: Callable[[bytes], bool]
    ) -> tuple[Claim, StoredRoom] | None:
        """Take a room from whoever had it and read it, if there is one and `admits` its keys."""

    async def lost(self, claims: Collection[Claim]) -> list[Claim]:
        """Give those of the claims that no longer hold."""

    async def commit(
        self, claim: Claim, entry: LogRecord, parts: Sequence[PartRecord], keys: bytes | None
    ) -> LogRecord | None:
        """Store the room's next seq, or raise Fenced.

        If the seat has used the action's id before, store nothing and give that earlier entry.
        """

    async def earlier(self, claim: Claim, seat: str, action_id: str) -> LogRecord | None:
        """Find the entry with this action id, or raise Fenced."""

    async def entries(self, room: str, after: int, most: int) -> list[LogRecord]:
        """Give the entries that follow a seq, oldest first."""

    async def actions_after(self, room: str, seq: int, most: int) -> list[tuple[int, int | None]]:
        """Give the seq and `undoes` of the next actions that seats sent, oldest first."""

    async def events(self, room: str, page: Page) -> list[EventsRecord]: ...

    async def ping(self) -> None:
        """Raise StoreError unless a commit could succeed now."""

    async def close(self) -> None:
        """Finish all that was asked, and let go of the store."""
