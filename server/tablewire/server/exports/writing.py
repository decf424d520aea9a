"""Writing an export."""

from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator, Mapping
from typing import Any

import attrs
import ijson
import orjson

from tablewire.rules.parts.codec import dump_events
from tablewire.rules.state.events import Event
from tablewire.server.exports.document import JSON_FIELDS, KIND, BadExport, damage_reported_in
from tablewire.server.store.contract import Store
from tablewire.server.store.errors import StoreError
from tablewire.server.store.format import ticks
from tablewire.server.store.format.effects import LOST
from tablewire.server.store.records import LogRecord, StoredRoom

_ENTRIES_A_READ = 200
# JSON longer than this is checked as a stream, since loading it takes ten times its size.
_MOST_BYTES_LOADED = 256 * 1024


class RoomExport:
    """A room as it was read, in its store's format. Its log only grows, so play may go on.

    With `salvage`, an entry that cannot be read is replaced by a note, and counted in `lost`.
    """

    def __init__(self, store: Store, room: StoredRoom, *, salvage: bool = False):
        self.lost = 0
        self._store = store
        self._room = room
        self._salvage = salvage

    async def pieces(self, progress: Callable[[int], object]) -> AsyncGenerator[bytes]:
        record = self._room.record
        with damage_reported_in("its stored state"):
            keys = orjson.loads(self._room.keys)
            for part in self._room.parts:
                _check_json(part.value or b"")
        yield b'{"format":"%s","version":%d,\n' % (KIND.encode(), self._store.format)
        yield b'"room":%s,\n"keys":%s,\n' % (orjson.dumps(attrs.asdict(record)), orjson.dumps(keys))
        yield b'"parts":['
        for number, part in enumerate(self._room.parts):
            fields = attrs.asdict(part) | {"value": orjson.Fragment(part.value or b"")}
            yield (b",\n" if number else b"\n") + orjson.dumps(fields)
        yield b'\n],\n"log":['
        mark = await self._mark()
        async for entry in self._log():
            yield b",\n" if entry.seq > 1 else b"\n"
            for piece in _entry_pieces(entry):
                yield piece
            progress(entry.last_seq - entry.seq + 1)
        if await self._mark() != mark:
            raise BadExport("it has just been replaced or deleted")
        yield b"\n]}\n"

    async def _mark(self) -> tuple[int, str] | None:
        try:
            return await self._store.mark(self._room.record.id, self._room.record.seq)
        except StoreError:
            # The damage is reported when the log's reading reaches it.
            return None

    async def _log(self) -> AsyncIterator[LogRecord]:
        done, latest, most, lost_last = 0, self._room.record.seq, _ENTRIES_A_READ, False
        while done < latest:
            try:
                entries, most = await self._entries_after(done, most), _ENTRIES_A_READ
                lost_last = False
            except BadExport as damage:
                if most > 1:
                    most = 1
                    continue
                if not self._salvage:
                    raise BadExport(f"{damage}; --salvage exports all that is left") from None
                entries = [self._stand_in(done + 1, with_note=not lost_last)]
                self.lost, lost_last = self.lost + 1, True
            for entry in entries:
                if entry.seq <= latest:
                    yield ticks.up_to(entry, latest)
            done = entries[-1].last_seq

    async def _entries_after(self, seq: int, most: int) -> list[LogRecord]:
        try:
            entries = await self._store.entries(self._room.record.id, seq, most)
        except StoreError as error:
            raise BadExport(f"its log cannot be read after seq {seq}") from error
        firsts = [seq + 1, *(entry.last_seq + 1 for entry in entries[:-1])]
        if [entry.seq for entry in entries] != firsts:
            raise BadExport(f"its log has a gap after seq {seq}, or it has just been deleted")
        for entry in entries:
            with damage_reported_in(f"seq {entry.seq}"):
                for name in JSON_FIELDS:
                    _check_json(getattr(entry, name))
        return entries

    def _stand_in(self, seq: int, *, with_note: bool) -> LogRecord:
        note = Event(
            "history_lost", None, "Some of the history was lost here, from a damaged store"
        )
        events: list[Any] = dump_events([note])
        effect: Mapping[str, Any] = LOST
        if self._store.format == 1:
            events = [attrs.asdict(note)]
            effect = {"changes": [], "undoable": False, "rolled": False, "lost": True}
        return LogRecord(
            seq=seq,
            last_seq=seq,
            at=self._room.record.created,
            seat=None,
            action_id=None,
            action="lost",
            args=b"{}",
            result=b"{}",
            events=orjson.dumps(events if with_note else []),
            audience="" if with_note else None,
            effect=orjson.dumps(effect),
            undoes=None,
        )


def _entry_pieces(entry: LogRecord) -> Iterator[bytes]:
    """The stored JSON goes out as it is, with no copy made."""
    fields = attrs.asdict(entry)
    blobs = {name: fields.pop(name) for name in JSON_FIELDS}
    # An import works these out again.
    del fields["snapshot"], fields["gone"], fields["amended_for"]
    fields["reverses"] = bool(entry.reverses)
    for name, usual in (("last_seq", entry.seq), ("undo_by", None), ("reverses", False)):
        if fields[name] == usual:
            del fields[name]
    yield orjson.dumps(fields).removesuffix(b"}")
    for name, blob in blobs.items():
        yield b',"%s":' % name.encode()
        yield blob
    yield b"}"


def _check_json(blob: bytes) -> None:
    if len(blob) > _MOST_BYTES_LOADED:
        deque(ijson.basic_parse(blob), maxlen=0)
    else:
        orjson.loads(blob)
