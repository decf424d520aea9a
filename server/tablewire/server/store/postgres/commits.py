"""Commits to PostgreSQL. Whatever has queued, from any rooms, goes in one statement."""

import asyncio

import asyncpg
import attrs
from attrs import frozen

from tablewire.server.store.errors import StoreError
from tablewire.server.store.postgres.database import Database
from tablewire.server.store.records import Claim, Commit, LogRecord

MOST_IN_A_BATCH = 500

_LOG = attrs.fields_dict(LogRecord)

# One statement needs no BEGIN, so a node that freezes holds no lock. A row that is locked is being
# claimed, replaced or deleted: passing it over fences that room, and holds up no other.
_COMMIT = f"""
    WITH asked AS (
        SELECT * FROM unnest(
            $1::text[], $2::text[], $3::bytea[], $4::bigint[], $5::bigint[],
            $6::bigint[], $7::bigint[], $8::text[], $9::text[], $10::text[], $11::text[],
            $12::bytea[], $13::bytea[], $14::bytea[], $15::text[], $16::bytea[], $17::bigint[],
            $18::text[], $19::boolean[], $20::text[], $21::text[], $22::bytea[]
        ) WITH ORDINALITY
            AS asked (room, epoch, keys, size, since_snapshot, {", ".join(_LOG)}, number)
    ), held AS (
        SELECT asked.* FROM asked, LATERAL (
            SELECT FROM rooms
            WHERE id = asked.room AND epoch = asked.epoch AND seq = asked.last_seq - 1
            FOR NO KEY UPDATE SKIP LOCKED
        ) AS locked
    ), appended AS (
        INSERT INTO log (room, {", ".join(_LOG)})
        SELECT room, {", ".join(_LOG)} FROM held WHERE seq = last_seq
        ON CONFLICT (action_id, seat, room) DO NOTHING RETURNING room
    ), lengthened AS (
        INSERT INTO log (room, {", ".join(_LOG)})
        SELECT room, {", ".join(_LOG)} FROM held WHERE seq < last_seq
        ON CONFLICT (room, seq) DO UPDATE
            SET last_seq = excluded.last_seq, args = excluded.args, effect = excluded.effect
        RETURNING room
    ), moved AS (
        UPDATE rooms SET seq = held.last_seq, keys = coalesce(held.keys, rooms.keys),
            size = held.size, since_snapshot = held.since_snapshot
        FROM held JOIN (TABLE appended UNION ALL TABLE lengthened) AS logged USING (room)
        WHERE id = held.room AND id = ANY($1)
        RETURNING held.room, held.number
    ), changed AS (
        SELECT room, part, key, value, position
        FROM unnest($23::bigint[], $24::text[], $25::text[], $26::bytea[])
            WITH ORDINALITY AS changed (number, part, key, value, position)
        JOIN moved USING (number)
    ), removed AS (
        DELETE FROM parts USING changed
        WHERE changed.value IS NULL AND parts.room = ANY($1)
            AND (parts.room, parts.part, parts.key) = (changed.room, changed.part, changed.key)
    ), put AS (
        INSERT INTO parts (room, part, key, value)
        SELECT room, part, key, value FROM changed WHERE value IS NOT NULL ORDER BY position
        ON CONFLICT (room, part, key) DO UPDATE SET value = excluded.value
    ), restated AS (
        UPDATE log SET gone = later.gone, amended_for = later.amended_for
        FROM unnest($27::bigint[], $28::bigint[], $29::text[], $30::text[])
            AS later (number, seq, gone, amended_for)
        JOIN moved USING (number)
        WHERE log.room = moved.room AND log.seq = later.seq AND log.seq = ANY($28)
            AND log.room = ANY($1)
    )
    SELECT number FROM moved
"""


@frozen
class _Queued:
    row: tuple[object, ...]
    commit: Commit
    stored: asyncio.Future[bool]


class Committer:
    def __init__(self, database: Database):
        self._database = database
        self._queued: list[_Queued] = []
        self._sending: asyncio.Task[None] | None = None

    async def commit(self, claim: Claim, commit: Commit) -> bool:
        """Give False if nothing was written: the claim or the seq is stale, or the id is used."""
        usage, entry = commit.usage, (getattr(commit.entry, name) for name in _LOG)
        row = (claim.room, claim.epoch, commit.keys, usage.size, usage.since_snapshot, *entry)
        queued = _Queued(row, commit, asyncio.get_running_loop().create_future())
        self._queued.append(queued)
        if self._sending is None or self._sending.done():
            self._sending = asyncio.create_task(self._send_all())
        return await queued.stored

    async def finish(self) -> None:
        if self._sending:
            await self._sending

    async def _send_all(self) -> None:
        while batch := self._queued[:MOST_IN_A_BATCH]:
            del self._queued[:MOST_IN_A_BATCH]
            await self._send(batch)

    async def _send(self, batch: list[_Queued]) -> None:
        try:
            stored = await self._execute(batch)
        except Exception as error:
            if len(batch) > 1 and _may_be_one_rooms_fault(error.__cause__):
                for commit in batch:
                    await self._send([commit])
                return
            for commit in batch:
                if not commit.stored.done():
                    commit.stored.set_exception(StoreError(str(error)))
        else:
            for number, commit in enumerate(batch, 1):
                if not commit.stored.done():
                    commit.stored.set_result(number in stored)

    async def _execute(self, batch: list[_Queued]) -> set[int]:
        parts: list[tuple[object, ...]] = []
        restates: list[tuple[object, ...]] = []
        for number, queued in enumerate(batch, 1):
            parts += [(number, p.part, p.key, p.value) for p in queued.commit.parts]
            restates += [(number, seq, *new) for seq, new in queued.commit.restates.items()]
        columns = list(zip(*(queued.row for queued in batch), strict=True))
        for rows in (parts, restates):
            columns += zip(*rows, strict=True) if rows else [()] * 4
        async with self._database.connection() as db:
            return {row[0] for row in await db.fetch(_COMMIT, *columns)}


def _may_be_one_rooms_fault(error: BaseException | None) -> bool:
    """After these the statement is known to have been rolled back, and the database is up."""
    return isinstance(
        error,
        asyncpg.DataError | asyncpg.IntegrityConstraintViolationError | asyncpg.InternalServerError,
    )
