"""The PostgreSQL store. Play uses only single statements, so a frozen node holds no lock."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

import attrs
from asyncpg import Record

from tablewire.rules.state.sight import EVERYONE
from tablewire.server.store.columns import EFFECT, EVENTS, RECEIPT, ROOM, log_columns, usage_columns
from tablewire.server.store.errors import Fenced, RoomExists, StoreError
from tablewire.server.store.location import describe_location
from tablewire.server.store.postgres.commits import Committer
from tablewire.server.store.postgres.database import LONG_QUERY_SECONDS, Database
from tablewire.server.store.postgres.schema import copy_log, prepare, within_a_read
from tablewire.server.store.records import (
    Claim,
    Commit,
    EffectRecord,
    EventsRecord,
    LogRecord,
    Page,
    PartRecord,
    Receipt,
    RoomRecord,
    StoredRoom,
    Usage,
    size_of_parts,
)

_EFFECTS_A_READ = 2000

# This writes to each table that a commit does, and leaves nothing behind.
_REHEARSAL = """
    INSERT INTO rooms (id, name, system, created, seq, epoch) VALUES ('', '', '', '', 0, '');
    INSERT INTO parts (room, part, key, value) VALUES ('', '', '', '');
    INSERT INTO log (room, seq, last_seq, at, action, args, result, events, effect)
        VALUES ('', 1, 1, '', '', '', '', '', '');
    DELETE FROM rooms WHERE id = ''
"""


class PostgresStore:
    """A `Store` that several nodes can share."""

    def __init__(self, database: Database, version: int):
        self.format = version
        self._database = database
        self._committer = Committer(database)

    @classmethod
    async def open(cls, address: str, *, writing: bool = True) -> "PostgresStore":
        database = await Database.open(address)
        try:
            return cls(database, await prepare(database, writing=writing))
        except (StoreError, ValueError, IndexError) as error:
            await database.close()
            cause = error if isinstance(error, StoreError) else "its settings cannot be read"
            name = describe_location(address)
            raise StoreError(f"Cannot use the store {name}: {cause}.") from None

    async def create(
        self, room: StoredRoom, log: Iterable[LogRecord] = (), *, replace: bool = False
    ) -> None:
        key = room.record.id
        async with self._database.transaction() as db:
            if replace:
                await db.execute("DELETE FROM rooms WHERE id = $1", key, timeout=LONG_QUERY_SECONDS)
            made = await db.fetch(
                f"INSERT INTO rooms ({ROOM}, keys, epoch) VALUES ($1, $2, $3, $4, $5, $6, '')"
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
            size = size_of_parts(room.parts) + await copy_log(db, key, log)
            await db.execute("UPDATE rooms SET size = $2 WHERE id = $1", key, size)

    async def read(self, room: str) -> StoredRoom | None:
        rows = await self._fetch(
            f"""SELECT {ROOM}, {usage_columns(self.format)}, keys, ARRAY(
                SELECT (part, key, value) FROM parts WHERE room = $1 ORDER BY position
            ) FROM rooms WHERE id = $1""",
            room,
        )
        if not rows:
            return None
        *record, size, since_snapshot, keys, found = rows[0]
        parts = [PartRecord(*part) for part in found]
        return StoredRoom(RoomRecord(*record), keys, parts, Usage(size, since_snapshot))

    async def rooms(self) -> list[RoomRecord]:
        rows = await self._fetch(f"SELECT {ROOM} FROM rooms ORDER BY created, id")
        return [RoomRecord(*row) for row in rows]

    async def sweep(self) -> None:
        """Here an import or a deletion is one transaction, and leaves nothing behind."""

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

    async def commit(self, claim: Claim, commit: Commit) -> Receipt | None:
        if await self._committer.commit(claim, commit):
            return None
        seat, action_id = commit.entry.seat, commit.entry.action_id
        if seat and action_id and (earlier := await self.earlier(claim, seat, action_id)):
            return earlier
        raise Fenced(claim.room)

    async def earlier(self, claim: Claim, seat: str, action_id: str) -> Receipt | None:
        rows = await self._fetch(
            f"""SELECT found.* FROM rooms LEFT JOIN (
                SELECT {RECEIPT} FROM log WHERE room = $1 AND seat = $3 AND action_id = $4
            ) AS found ON true WHERE id = $1 AND epoch = $2""",
            claim.room,
            claim.epoch,
            seat,
            action_id,
        )
        if not rows:
            raise Fenced(claim.room)
        return None if rows[0]["seq"] is None else Receipt(*rows[0])

    async def entries(self, room: str, after: int, most: int) -> list[LogRecord]:
        query = f"""
            SELECT {log_columns(self.format)} FROM log WHERE room = $1 AND seq > $2
            ORDER BY seq LIMIT $3
        """
        rows = await self._fetch(
            within_a_read(query, "args events effect", "seq"), room, after, most
        )
        return [LogRecord(*row[:-1]) for row in rows]

    async def effects(self, room: str, first: int, last: int) -> list[EffectRecord]:
        query = f"""
            SELECT {EFFECT} FROM log WHERE room = $1 AND seq BETWEEN $2 AND $3
            ORDER BY seq DESC LIMIT {_EFFECTS_A_READ}
        """
        rows = await self._fetch(within_a_read(query, "args effect", "seq DESC"), room, first, last)
        return [EffectRecord(*row[:-1]) for row in rows]

    async def effects_with(
        self, room: str, first: int, last: int, texts: Sequence[bytes]
    ) -> list[EffectRecord]:
        query = f"""
            SELECT {EFFECT} FROM log WHERE room = $1 AND seq BETWEEN $2 AND $3
            AND EXISTS (SELECT FROM unnest($4::bytea[]) AS text WHERE position(text IN effect) > 0)
            ORDER BY seq
        """
        query = within_a_read(query, "args effect", "seq")
        rows = await self._fetch(query, room, first, last, texts)
        return [EffectRecord(*row[:-1]) for row in rows]

    async def mark(self, room: str, seq: int) -> tuple[int, str] | None:
        query = "SELECT seq, at FROM log WHERE room = $1 AND seq <= $2 ORDER BY seq DESC LIMIT 1"
        return next(((row[0], row[1]) for row in await self._fetch(query, room, seq)), None)

    async def snapshot(self, room: str, seq: int) -> tuple[int, bytes] | None:
        query = """
            SELECT seq, snapshot FROM log WHERE room = $1 AND seq >= $2 AND snapshot IS NOT NULL
            ORDER BY seq LIMIT 1
        """
        return next(((row[0], row[1]) for row in await self._fetch(query, room, seq)), None)

    async def nth_latest_action(self, room: str, count: int) -> int:
        query = """
            SELECT seq FROM log WHERE room = $1 AND action_id IS NOT NULL
            ORDER BY seq DESC LIMIT 1 OFFSET $2
        """
        return next((int(row[0]) for row in await self._fetch(query, room, count - 1)), 0)

    async def events(self, room: str, page: Page) -> list[EventsRecord]:
        order = "seq DESC" if page.newest_first else "seq"
        query = f"""
            SELECT {EVENTS} FROM log
            WHERE room = $1 AND seq > $2 AND seq < $3 AND audience IS NOT NULL AND (
                $4::text IS NULL OR audience = '{EVERYONE}'
                OR $4 = ANY(string_to_array(audience, ' '))
            )
            ORDER BY {order} LIMIT $5
        """
        query = within_a_read(query, "events", order)
        rows = await self._fetch(query, room, page.after, page.before, page.reader, page.rows)
        return [EventsRecord(*row[:-1]) for row in rows]

    async def ping(self) -> None:
        async with self._database.connection() as db:
            # One message is one transaction.
            await db.execute(_REHEARSAL)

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
