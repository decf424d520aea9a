"""What the server needs of a store."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Protocol

from tablewire.server.store.records import (
    Claim,
    Commit,
    EffectRecord,
    EventsRecord,
    LogRecord,
    Page,
    Receipt,
    RoomRecord,
    StoredRoom,
)


class Store(Protocol):
    """Each method is atomic, returns only once its writes are durable, and may raise StoreError."""

    # The format of what it holds. Only a store that was opened for reading can have an old one.
    format: int

    async def create(
        self, room: StoredRoom, log: Iterable[LogRecord] = (), *, replace: bool = False
    ) -> None:
        """Store a room with all of its log, given in any order, or raise RoomExists."""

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

    async def commit(self, claim: Claim, commit: Commit) -> Receipt | None:
        """Store the room's next seq, or raise Fenced.

        If the seat has used the action's id before, store nothing and give that earlier entry.
        """

    async def earlier(self, claim: Claim, seat: str, action_id: str) -> Receipt | None:
        """Find the entry with this action id, or raise Fenced."""

    async def entries(self, room: str, after: int, most: int) -> list[LogRecord]:
        """Give the rows that begin after a seq, oldest first, as far as BYTES_A_READ allows."""

    async def effects(self, room: str, first: int, last: int) -> list[EffectRecord]:
        """Give the rows that begin at these seqs or between, newest first, likewise."""

    async def effects_with(
        self, room: str, first: int, last: int, texts: Sequence[bytes]
    ) -> list[EffectRecord]:
        """As `effects`, but oldest first, and only the rows whose effect has one of the texts."""

    async def mark(self, room: str, seq: int) -> tuple[int, str] | None:
        """Give the seq and time of the last row that begins at or before a seq."""

    async def snapshot(self, room: str, seq: int) -> tuple[int, bytes] | None:
        """Give the first snapshot at or after a seq, with its own seq."""

    async def nth_latest_action(self, room: str, count: int) -> int:
        """Give the seq of the earliest of the latest `count` actions that seats sent, or else 0."""

    async def events(self, room: str, page: Page) -> list[EventsRecord]:
        """Give the page's rows, as far as BYTES_A_READ allows."""

    async def sweep(self) -> None:
        """Delete what an import or a deletion left behind when it was killed."""

    async def ping(self) -> None:
        """Raise StoreError unless a commit could succeed now."""

    async def close(self) -> None:
        """Finish all that was asked, and let go of the store."""
