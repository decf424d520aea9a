"""The SQLite store."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from typing import Any

import attrs
import orjson

from tablewire.rules.state.sight import EVERYONE
from tablewire.server.store.columns import EFFECT, EVENTS, RECEIPT, ROOM, log_columns, usage_columns
from tablewire.server.store.errors import Fenced, RoomExists, StoreError
from tablewire.server.store.records import (
    BYTES_A_READ,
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
from tablewire.server.store.sqlite import histories
from tablewire.server.store.sqlite.file import open_file
from tablewire.server.store.sqlite.reader import Reader
from tablewire.server.store.sqlite.schema import (
    LOG_COLUMNS,
    log_values,
    new_history,
    read_parts,
    stored_format,
)
from tablewire.server.store.sqlite.writer import Writer

# The values are the room, the epoch, and then the entry's, of which the second is `last_seq`.
_APPEND_IF_NEXT = f"""
    INSERT INTO log (history, {", ".join(LOG_COLUMNS)})
    SELECT history, {", ".join(f"?{number}" for number, _ in enumerate(LOG_COLUMNS, 3))}
    FROM rooms WHERE id = ?1 AND epoch = ?2 AND seq = ?4 - 1
    ON CONFLICT (history, seat, action_id) DO NOTHING
"""
_LENGTHEN_IF_NEXT = """
    UPDATE log SET last_seq = ?4, args = ?5, effect = ?6 WHERE seq = ?3 AND history = (
        SELECT history FROM rooms WHERE id = ?1 AND epoch = ?2 AND seq = ?4 - 1
    )
"""
_OF_THE_ROOM = "history = (SELECT history FROM rooms WHERE id = ?)"
_RESTATE = f"UPDATE log SET gone = ?, amended_for = ? WHERE {_OF_THE_ROOM} AND seq = ?"

# These write to each table that a commit does, and leave nothing behind.
_REHEARSAL = (
    "INSERT INTO rooms (id, name, system, created, seq, epoch) VALUES ('', '', '', '', 0, '')",
    "INSERT INTO parts (room, part, key, value) VALUES ('', '', '', '')",
    "INSERT INTO log (history, seq, last_seq, at, action, args, result, events, effect)"
    " VALUES (0, 1, 1, '', '', '', '', '', '')",
    "DELETE FROM log WHERE history = 0",
    "DELETE FROM rooms WHERE id = ''",
)
# On a full disk a small write can still fit where an action's does not.
_PROBE_BYTES_AFTER_A_FAILURE = 64 * 1024


class SqliteStore:
    """A `Store` in one file. Make it inside the running event loop."""

    def __init__(self, path: Path, *, writing: bool = True):
        db = open_file(path, writing=writing)
        self.format = stored_format(db)
        self._reader = Reader(open_file(path, writing=False))
        self._writer = Writer(db, path)

    async def create(
        self, room: StoredRoom, log: Iterable[LogRecord] = (), *, replace: bool = False
    ) -> None:
        key, history = room.record.id, new_history()

        def refuse_if_there(db: Connection) -> None:
            if not replace and db.execute("SELECT 1 FROM rooms WHERE id = ?", (key,)).fetchone():
                raise RoomExists(key)

        def work(log_size: int, db: Connection) -> None:
            refuse_if_there(db)
            histories.delete_room(db, key)
            if log:
                histories.adopt(db, history)
            db.execute(
                f"INSERT INTO rooms ({ROOM}, epoch, history, size)"
                " VALUES (?, ?, ?, ?, ?, '', ?, ?)",
                (*attrs.astuple(room.record), history, log_size + size_of_parts(room.parts)),
            )
            _put_keys(db, key, room.keys)
            _put_parts(db, key, room.parts)

        if not log and not replace:
            await self._writer.run(partial(work, 0), writes=True)
            return
        await self._reader.run(refuse_if_there)
        try:
            log_size = await histories.write_loose(self._writer, history, log) if log else 0
            await self._writer.run(partial(work, log_size), writes=True)
        finally:
            # If this fails too, a later sweep does the same.
            with suppress(StoreError):
                await self._writer.run(partial(histories.abandon, history), writes=True)
                await self.sweep()

    async def read(self, room: str) -> StoredRoom | None:
        return await self._reader.run(lambda db: _read(db, room, self.format))

    async def rooms(self) -> list[RoomRecord]:
        query = f"SELECT {ROOM} FROM rooms ORDER BY created, id"
        return await self._reader.run(lambda db: [RoomRecord(*row) for row in db.execute(query)])

    async def delete(self, room: str) -> bool:
        found = await self._writer.run(lambda db: histories.delete_room(db, room), writes=True)
        await self.sweep()
        return found

    async def sweep(self) -> None:
        await histories.sweep(self._writer)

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
            stored = _read(db, room, self.format) if keys is not None and admits(keys) else None
            return (_new_epoch(db, room), stored) if stored else None

        return await self._writer.run(work, writes=True)

    async def lost(self, claims: Collection[Claim]) -> list[Claim]:
        def work(db: Connection) -> list[Claim]:
            ids = orjson.dumps([claim.room for claim in claims]).decode()
            query = "SELECT id, epoch FROM rooms WHERE id IN (SELECT value FROM json_each(?))"
            epochs = dict(db.execute(query, (ids,)))
            return [claim for claim in claims if epochs.get(claim.room) != claim.epoch]

        return await self._writer.run(work)

    async def commit(self, claim: Claim, commit: Commit) -> Receipt | None:
        entry, usage = commit.entry, commit.usage
        if entry.seq == entry.last_seq:
            statement, values = _APPEND_IF_NEXT, log_values(entry)
        else:
            statement = _LENGTHEN_IF_NEXT
            values = (entry.seq, entry.last_seq, entry.args, entry.effect)

        def work(db: Connection) -> Receipt | None:
            if not db.execute(statement, (claim.room, claim.epoch, *values)).rowcount:
                _check_claim(db, claim)
                if earlier := _earlier(db, claim.room, entry.seat, entry.action_id):
                    return earlier
                raise Fenced(claim.room)
            db.execute(
                "UPDATE rooms SET seq = ?, size = ?, since_snapshot = ? WHERE id = ?",
                (entry.last_seq, usage.size, usage.since_snapshot, claim.room),
            )
            _put_parts(db, claim.room, commit.parts)
            for seq, standing in commit.restates.items():
                db.execute(_RESTATE, (*standing, claim.room, seq))
            if commit.keys is not None:
                _put_keys(db, claim.room, commit.keys)
            return None

        return await self._writer.run(work, writes=True)

    async def earlier(self, claim: Claim, seat: str, action_id: str) -> Receipt | None:
        def work(db: Connection) -> Receipt | None:
            _check_claim(db, claim)
            return _earlier(db, claim.room, seat, action_id)

        return await self._writer.run(work)

    async def entries(self, room: str, after: int, most: int) -> list[LogRecord]:
        query = f"""
            SELECT {log_columns(self.format)} FROM log WHERE {self._of_the_room} AND seq > ?
            ORDER BY seq LIMIT ?
        """
        return [LogRecord(*row) for row in await self._rows(query, room, after, most)]

    async def effects(self, room: str, first: int, last: int) -> list[EffectRecord]:
        query = f"""
            SELECT {EFFECT} FROM log WHERE {_OF_THE_ROOM} AND seq BETWEEN ? AND ?
            ORDER BY seq DESC
        """
        return [EffectRecord(*row) for row in await self._rows(query, room, first, last)]

    async def effects_with(
        self, room: str, first: int, last: int, texts: Sequence[bytes]
    ) -> list[EffectRecord]:
        query = f"""
            SELECT {EFFECT} FROM log WHERE {_OF_THE_ROOM} AND seq BETWEEN ? AND ?
            AND ({" OR ".join("instr(effect, ?)" for _ in texts)}) ORDER BY seq
        """
        return [EffectRecord(*row) for row in await self._rows(query, room, first, last, *texts)]

    async def mark(self, room: str, seq: int) -> tuple[int, str] | None:
        query = f"""
            SELECT seq, at FROM log WHERE {self._of_the_room} AND seq <= ?
            ORDER BY seq DESC LIMIT 1
        """
        return next(iter(await self._rows(query, room, seq)), None)

    async def snapshot(self, room: str, seq: int) -> tuple[int, bytes] | None:
        query = f"""
            SELECT seq, snapshot FROM log INDEXED BY log_snapshots
            WHERE {_OF_THE_ROOM} AND seq >= ? AND snapshot IS NOT NULL ORDER BY seq LIMIT 1
        """
        return next(iter(await self._rows(query, room, seq)), None)

    async def nth_latest_action(self, room: str, count: int) -> int:
        query = f"""
            SELECT seq FROM log
            WHERE {_OF_THE_ROOM} AND action_id IS NOT NULL ORDER BY seq DESC LIMIT 1 OFFSET ?
        """
        return next((int(row[0]) for row in await self._rows(query, room, count - 1)), 0)

    async def events(self, room: str, page: Page) -> list[EventsRecord]:
        query = f"""
            SELECT {EVENTS} FROM log INDEXED BY log_events
            WHERE {_OF_THE_ROOM} AND seq > ?2 AND seq < ?3 AND audience IS NOT NULL AND (
                ?4 IS NULL OR audience = '{EVERYONE}'
                OR instr(' ' || audience || ' ', ' ' || ?4 || ' ')
            )
            ORDER BY seq {"DESC" if page.newest_first else "ASC"} LIMIT ?5
        """
        rows = await self._rows(query, room, page.after, page.before, page.reader, page.rows)
        return [EventsRecord(*row) for row in rows]

    async def ping(self) -> None:
        size = _PROBE_BYTES_AFTER_A_FAILURE if self._writer.last_write_failed else 16

        def work(db: Connection) -> None:
            for statement in _REHEARSAL:
                db.execute(statement)
            db.execute("INSERT OR REPLACE INTO probe VALUES (1, randomblob(?))", (size,))

        await self._writer.run(work, writes=True)

    async def close(self) -> None:
        await self._reader.close()
        await self._writer.close()

    @property
    def _of_the_room(self) -> str:
        return "room = ?" if self.format == 1 else _OF_THE_ROOM

    async def _rows(self, query: str, *values: object) -> list[Any]:
        """Read rows until they have passed BYTES_A_READ."""

        def work(db: Connection) -> list[Any]:
            rows, size = [], 0
            with closing(db.execute(query, values)) as cursor:
                for row in cursor:
                    rows.append(row)
                    size += sum(len(value) for value in row if type(value) is bytes)
                    if size >= BYTES_A_READ:
                        break
            return rows

        return await self._reader.run(work)


def _read(db: Connection, room: str, version: int) -> StoredRoom | None:
    query = f"SELECT {ROOM}, {usage_columns(version)} FROM rooms WHERE id = ?"
    row, keys = db.execute(query, (room,)).fetchone(), _keys(db, room)
    if row is None or keys is None:
        return None
    return StoredRoom(RoomRecord(*row[:-2]), keys, read_parts(db, room), Usage(*row[-2:]))


def _new_epoch(db: Connection, room: str) -> Claim:
    claim = Claim.new(room)
    db.execute("UPDATE rooms SET epoch = ? WHERE id = ?", (claim.epoch, room))
    return claim


def _check_claim(db: Connection, claim: Claim) -> None:
    query = "SELECT 1 FROM rooms WHERE id = ? AND epoch = ?"
    if not db.execute(query, (claim.room, claim.epoch)).fetchone():
        raise Fenced(claim.room)


def _earlier(db: Connection, room: str, seat: str | None, action_id: str | None) -> Receipt | None:
    query = f"SELECT {RECEIPT} FROM log WHERE {_OF_THE_ROOM} AND seat = ? AND action_id = ?"
    row = db.execute(query, (room, seat, action_id)).fetchone()
    return Receipt(*row) if row else None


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
