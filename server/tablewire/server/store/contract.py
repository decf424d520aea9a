"""What the server needs of a store."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Protocol

from tablewire.server.store.records import (
    Claim,
    EventsRecord,
    LogRecord,
    Page,
    PartRecord,
    RoomRecord,
    StoredRoom,
)

# `ping` runs these in one transaction. They write to each table that a commit does, and leave
# nothing behind.
REHEARSAL = (
    "INSERT INTO rooms (id, name, system, created, seq, epoch) VALUES ('', '', '', '', 0, '')",
    "INSERT INTO parts (room, part, key, value) VALUES ('', '', '', '')",
    "INSERT INTO log (room, seq, at, action, args, result, events, effect)"
    " VALUES ('', 1, '', '', '', '', '', '')",
    "DELETE FROM rooms WHERE id = ''",
)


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
