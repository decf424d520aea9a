"""The PostgreSQL store. Play uses only single statements, so a frozen node holds no lock."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import islice
from typing import Any

import attrs
from asyncpg import Record

from tablewire.server.store.contract import REHEARSAL
from tablewire.server.store.errors import Fenced, RoomExists
from tablewire.server.store.postgres.commits import Committer
from tablewire.server.store.postgres.database import LONG_QUERY_SECONDS, Database
from tablewire.server.store.records import (
    EVERYONE,
    Claim,
    EventsRecord,
    LogRecord,
    Page,
    PartRecord,
    RoomRecord,
    StoredRoom,
)

_ROOM = ", ".join(attrs.fields_dict(RoomRecord))
_LOG = ", ".join(attrs.fields_dict(LogRecord))
_ROWS_A_COPY = 1000


class PostgresStore:
    """A `Store` that several nodes can share."""

    def __init__(self, database: Database):
        self._database = database
        self._committer = Committer(database)

    @classmethod
    async def open(cls, address: str, *, writing: bool = True) -> "PostgresStore":
        return cls(await Database.open(address, writing=writing))

    async def create(
        self, room: StoredRoom, log: Iterable[LogRecord] = (), *, replace: bool = False
    ) -> None:
        key = room.record.id
        rows = ((key, *attrs.astuple(entry, recurse=False)) for entry in log)
        async with self._database.transaction() as db:
            if replace:
                await db.execute("DELETE FROM rooms WHERE id = $1", key, timeout=LONG_QUERY_SECONDS)
            made = await db.fetch(
                f"INSERT INTO rooms ({_ROOM}, keys, epoch) VALUES ($1, $2, $3, $4, $5, $6, '')"
                " ON CONFLICT DO NOTHING RETURNING id",
                *attrs.astuple(room.record),
                room.keys,
            )
            if not made:
                raise RoomExists(key)
            await db.copy_records_to_table(
                "parts",
                columns=["room", *attrs.fields_dict(PartRecord)],
                records=[(key, *attrs.astuple(part)) for part in room.parts],
            )
            while some := list(islice(rows, _ROWS_A_COPY)):
                columns = ["room", *attrs.fields_dict(LogRecord)]
                await db.copy_records_to_table("log", columns=columns, records=some)

    async def read(self, room: str) -> StoredRoom | None:
        rows = await self._fetch(
            f"""SELECT {_ROOM}, keys, ARRAY(
                SELECT (part, key, value) FROM parts WHERE room = $1 ORDER BY position
            ) FROM rooms WHERE id = $1""",
            room,
        )
        if not rows:
            return None
        *record, keys, parts = rows[0]
        return StoredRoom(RoomRecord(*record), keys, [PartRecord(*part) for part in parts])

    async def rooms(self) -> list[RoomRecord]:
        rows = await self._fetch(f"SELECT {_ROOM} FROM rooms ORDER BY created, id")
        return [RoomRecord(*row) for row in rows]

    async def delete(self, room: str) -> bool:
        async with self._database.connection() as db:
            query = "DELETE FROM rooms WHERE id = $1 RETURNING id"
            return bool(await db.fetch(query, room, timeout=LONG_QUERY_SECONDS))

    async def keys(self, room: str) -> bytes | None:
        rows = await self._fetch("SELECT keys FROM rooms WHERE id = $1", room)
        return rows[0][0] if rows else None

    async def rekey(self, room: str, change: Callable[[bytes], bytes]) -> bytes | None:
        while (old := await self.keys(room)) is not None:
            if await self._swap(Claim.new(room), old, new := change(old)):
                return new
        return None

    async def claim(
        self, room: str, admits: Callable[[bytes], bool]
    ) -> tuple[Claim, StoredRoom] | None:
        while (keys := await self.keys(room)) is not None and admits(keys):
            if await self._swap(claim := Claim.new(room), keys, keys):
                # Reading after the swap includes the old holder's last commit. If yet another
                # node has taken the room by now, the state is still whole, and we are fenced.
                stored = await self.read(room)
                return (claim, stored) if stored else None
        return None

    async def lost(self, claims: Collection[Claim]) -> list[Claim]:
        ids = [claim.room for claim in claims]
        rows = await self._fetch("SELECT id, epoch FROM rooms WHERE id = ANY($1)", ids)
        held = {Claim(*row) for row in rows}
        return [claim for claim in claims if claim not in held]

    async def commit(
        self, claim: Claim, entry: LogRecord, parts: Sequence[PartRecord], keys: bytes | None
    ) -> LogRecord | None:
        if await self._committer.commit(claim, entry, list(parts), keys):
            return None
        seat, action_id = entry.seat, entry.action_id
        if seat and action_id and (earlier := await self.earlier(claim, seat, action_id)):
            return earlier
        raise Fenced(claim.room)

    async def earlier(self, claim: Claim, seat: str, action_id: str) -> LogRecord | None:
        rows = await self._fetch(
            f"""SELECT found.* FROM rooms LEFT JOIN (
                SELECT {_LOG} FROM log WHERE room = $1 AND seat = $3 AND action_id = $4
            ) AS found ON true WHERE id = $1 AND epoch = $2""",
            claim.room,
            claim.epoch,
            seat,
            action_id,
        )
        if not rows:
            raise Fenced(claim.room)
        return None if rows[0]["seq"] is None else LogRecord(*rows[0])

    async def entries(self, room: str, after: int, most: int) -> list[LogRecord]:
        query = f"SELECT {_LOG} FROM log WHERE room = $1 AND seq > $2 ORDER BY seq LIMIT $3"
        return [LogRecord(*row) for row in await self._fetch(query, room, after, most)]

    async def actions_after(self, room: str, seq: int, most: int) -> list[tuple[int, int | None]]:
        query = (
            "SELECT seq, undoes FROM log WHERE room = $1 AND seq > $2 AND action_id IS NOT NULL"
            " ORDER BY seq LIMIT $3"
        )
        return [(row[0], row[1]) for row in await self._fetch(query, room, seq, most)]

    async def events(self, room: str, page: Page) -> list[EventsRecord]:
        query = f"""
            SELECT seq, at, seat, events FROM log
            WHERE room = $1 AND seq > $2 AND seq < $3 AND audience IS NOT NULL AND (
                $4::text IS NULL OR audience = '{EVERYONE}'
                OR $4 = ANY(string_to_array(audience, ' '))
            )
            ORDER BY seq {"DESC" if page.newest_first else "ASC"} LIMIT $5
        """
        rows = await self._fetch(query, room, page.after, page.before, page.reader, page.rows)
        return [EventsRecord(*row) for row in rows]

    async def ping(self) -> None:
        async with self._database.connection() as db:
            # One message is one transaction.
            await db.execute(";".join(REHEARSAL))

    async def close(self) -> None:
        await self._committer.finish()
        await self._database.close()

    async def _swap(self, claim: Claim, old_keys: bytes, new_keys: bytes) -> bool:
        """Set a room's epoch and keys, unless its keys have changed since they were read."""
        query = "UPDATE rooms SET epoch = $2, keys = $4 WHERE id = $1 AND keys = $3 RETURNING id"
        return bool(await self._fetch(query, claim.room, claim.epoch, old_keys, new_keys))

    async def _fetch(self, query: str, *values: Any) -> list[Record]:
        async with self._database.connection() as db:
            return await db.fetch(query, *values)
