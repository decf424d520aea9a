"""The SQLite store."""

from collections.abc import Callable, Collection, Iterable, Sequence
from operator import attrgetter
from pathlib import Path
from sqlite3 import Connection

import attrs
import orjson

from tablewire.server.store.contract import REHEARSAL
from tablewire.server.store.errors import Fenced, RoomExists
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
from tablewire.server.store.sqlite.file import open_file
from tablewire.server.store.sqlite.writer import Writer

_ROOM = ", ".join(attrs.fields_dict(RoomRecord))
_LOG = ", ".join(attrs.fields_dict(LogRecord))
_SLOTS = ", ".join("?" * (1 + len(attrs.fields(LogRecord))))
_APPEND = f"INSERT INTO log (room, {_LOG}) VALUES ({_SLOTS})"
_APPEND_IF_NEXT = f"""
    INSERT INTO log (room, {_LOG})
    SELECT {_SLOTS} FROM rooms WHERE id = ?1 AND seq = ?2 - 1 AND epoch = ?
    ON CONFLICT (room, seat, action_id) DO NOTHING
"""
_log_values = attrgetter(*attrs.fields_dict(LogRecord))

# On a full disk a small write can still fit where an action's does not.
_PROBE_BYTES_AFTER_A_FAILURE = 64 * 1024


class SqliteStore:
    """A `Store` in one file. Make it inside the running event loop."""

    def __init__(self, path: Path, *, writing: bool = True):
        self._writer = Writer(open_file(path, writing=writing), path)

    async def create(
        self, room: StoredRoom, log: Iterable[LogRecord] = (), *, replace: bool = False
    ) -> None:
        key = room.record.id

        def work(db: Connection) -> None:
            if replace:
                db.execute("DELETE FROM rooms WHERE id = ?", (key,))
            made = db.execute(
                f"INSERT OR IGNORE INTO rooms ({_ROOM}, epoch) VALUES (?, ?, ?, ?, ?, '')",
                attrs.astuple(room.record),
            )
            if not made.rowcount:
                raise RoomExists(key)
            _put_keys(db, key, room.keys)
            _put_parts(db, key, room.parts)
            db.executemany(_APPEND, ((key, *_log_values(entry)) for entry in log))

        await self._writer.run(work, writes=True)

    async def read(self, room: str) -> StoredRoom | None:
        return await self._writer.run(lambda db: _read(db, room))

    async def rooms(self) -> list[RoomRecord]:
        query = f"SELECT {_ROOM} FROM rooms ORDER BY created, id"
        return await self._writer.run(lambda db: [RoomRecord(*row) for row in db.execute(query)])

    async def delete(self, room: str) -> bool:
        def work(db: Connection) -> bool:
            return db.execute("DELETE FROM rooms WHERE id = ?", (room,)).rowcount > 0

        return await self._writer.run(work, writes=True)

    async def keys(self, room: str) -> bytes | None:
        return await self._writer.run(lambda db: _keys(db, room))

    async def rekey(self, room: str, change: Callable[[bytes], bytes]) -> bytes | None:
        def work(db: Connection) -> bytes | None:
            if (keys := _keys(db, room)) is not None:
                _put_keys(db, room, keys := change(keys))
                _new_epoch(db, room)
            return keys

        return await self._writer.run(work, writes=True)

    async def claim(
        self, room: str, admits: Callable[[bytes], bool]
    ) -> tuple[Claim, StoredRoom] | None:
        def work(db: Connection) -> tuple[Claim, StoredRoom] | None:
            keys = _keys(db, room)
            stored = _read(db, room) if keys is not None and admits(keys) else None
            return (_new_epoch(db, room), stored) if stored else None

        return await self._writer.run(work, writes=True)

    async def lost(self, claims: Collection[Claim]) -> list[Claim]:
        def work(db: Connection) -> list[Claim]:
            ids = orjson.dumps([claim.room for claim in claims]).decode()
            query = "SELECT id, epoch FROM rooms WHERE id IN (SELECT value FROM json_each(?))"
            epochs = dict(db.execute(query, (ids,)))
            return [claim for claim in claims if epochs.get(claim.room) != claim.epoch]

        return await self._writer.run(work)

    async def commit(
        self, claim: Claim, entry: LogRecord, parts: Sequence[PartRecord], keys: bytes | None
    ) -> LogRecord | None:
        def work(db: Connection) -> LogRecord | None:
            values = (claim.room, *_log_values(entry), claim.epoch)
            if not db.execute(_APPEND_IF_NEXT, values).rowcount:
                _check_claim(db, claim)
                if earlier := _earlier(db, claim.room, entry.seat, entry.action_id):
                    return earlier
                raise Fenced(claim.room)
            db.execute("UPDATE rooms SET seq = ? WHERE id = ?", (entry.seq, claim.room))
            _put_parts(db, claim.room, parts)
            if keys is not None:
                _put_keys(db, claim.room, keys)
            return None

        return await self._writer.run(work, writes=True)

    async def earlier(self, claim: Claim, seat: str, action_id: str) -> LogRecord | None:
        def work(db: Connection) -> LogRecord | None:
            _check_claim(db, claim)
            return _earlier(db, claim.room, seat, action_id)

        return await self._writer.run(work)

    async def entries(self, room: str, after: int, most: int) -> list[LogRecord]:
        query = f"SELECT {_LOG} FROM log WHERE room = ? AND seq > ? ORDER BY seq LIMIT ?"
        rows = await self._writer.run(lambda db: db.execute(query, (room, after, most)).fetchall())
        return [LogRecord(*row) for row in rows]

    async def actions_after(self, room: str, seq: int, most: int) -> list[tuple[int, int | None]]:
        query = (
            "SELECT seq, undoes FROM log WHERE room = ? AND seq > ? AND action_id IS NOT NULL"
            " ORDER BY seq LIMIT ?"
        )
        return await self._writer.run(lambda db: db.execute(query, (room, seq, most)).fetchall())

    async def events(self, room: str, page: Page) -> list[EventsRecord]:
        query = f"""
            SELECT seq, at, seat, events FROM log
            WHERE room = :room AND seq > :after AND seq < :before AND audience IS NOT NULL AND (
                :reader IS NULL OR audience = '{EVERYONE}'
                OR instr(' ' || audience || ' ', ' ' || :reader || ' ')
            )
            ORDER BY seq {"DESC" if page.newest_first else "ASC"} LIMIT :rows
        """
        values = {"room": room, **attrs.asdict(page)}
        rows = await self._writer.run(lambda db: db.execute(query, values).fetchall())
        return [EventsRecord(*row) for row in rows]

    async def ping(self) -> None:
        size = _PROBE_BYTES_AFTER_A_FAILURE if self._writer.last_write_failed else 16

        def work(db: Connection) -> None:
            for statement in REHEARSAL:
                db.execute(statement)
            db.execute("INSERT OR REPLACE INTO probe VALUES (1, randomblob(?))", (size,))

        await self._writer.run(work, writes=True)

    async def close(self) -> None:
        await self._writer.close()


def _read(db: Connection, room: str) -> StoredRoom | None:
    record = db.execute(f"SELECT {_ROOM} FROM rooms WHERE id = ?", (room,)).fetchone()
    keys = _keys(db, room)
    if record is None or keys is None:
        return None
    rows = db.execute(
        "SELECT part, key, value FROM parts WHERE room = ? ORDER BY position", (room,)
    )
    return StoredRoom(RoomRecord(*record), keys, [PartRecord(*row) for row in rows])


def _new_epoch(db: Connection, room: str) -> Claim:
    claim = Claim.new(room)
    db.execute("UPDATE rooms SET epoch = ? WHERE id = ?", (claim.epoch, room))
    return claim


def _check_claim(db: Connection, claim: Claim) -> None:
    query = "SELECT 1 FROM rooms WHERE id = ? AND epoch = ?"
    if not db.execute(query, (claim.room, claim.epoch)).fetchone():
        raise Fenced(claim.room)


def _earlier(
    db: Connection, room: str, seat: str | None, action_id: str | None
) -> LogRecord | None:
    query = f"SELECT {_LOG} FROM log WHERE room = ? AND seat = ? AND action_id = ?"
    row = db.execute(query, (room, seat, action_id)).fetchone()
    return LogRecord(*row) if row else None


def _keys(db: Connection, room: str) -> bytes | None:
    row = db.execute("SELECT value FROM keys WHERE room = ?", (room,)).fetchone()
    return row[0] if row else None


def _put_keys(db: Connection, room: str, keys: bytes) -> None:
    db.execute("INSERT OR REPLACE INTO keys VALUES (?, ?)", (room, keys))


def _put_parts(db: Connection, room: str, parts: Sequence[PartRecord]) -> None:
    for part in parts:
        place = (room, part.part, part.key)
        if part.value is None:
            db.execute("DELETE FROM parts WHERE room = ? AND part = ? AND key = ?", place)
        else:
            db.execute(
                "INSERT INTO parts (room, part, key, value) VALUES (?, ?, ?, ?)"
                " ON CONFLICT (room, part, key) DO UPDATE SET value = excluded.value",
                (*place, part.value),
            )
