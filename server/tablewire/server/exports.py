"""A room as one JSON document, written and read an entry at a time."""

import codecs
import json
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, BinaryIO

import attrs
import ijson
import orjson
from attrs import frozen

from tablewire.protocol import BadArgs, Refusal, TablewireError
from tablewire.protocol.decoding import decode
from tablewire.protocol.fields import ID_PATTERN, Count, Id, Matches, Name, Secret, quoted
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.requests import decode_name
from tablewire.rules import codec
from tablewire.rules.changes import Part
from tablewire.rules.game import Game
from tablewire.rules.registry import installed_games
from tablewire.rules.sight import GM
from tablewire.rules.table import Role
from tablewire.rules.views import table_view
from tablewire.server import journal
from tablewire.server.store import FORMAT, LogRecord, PartRecord, RoomRecord, Store, StoredRoom

KIND = "tablewire-room"
_ENTRIES_A_READ = 200
_JSON_FIELDS = ("args", "result", "events", "effect")


class BadExport(TablewireError):
    """The message finishes a sentence about the file, or about the room that was to be one."""


# The document's shape, which is also what is checked on the way in.

_Time = Annotated[str, Matches(r"\d{4}-\d\d-\d\dT[\d:.]{8,18}Z", "a time in UTC")]
_Hash = Annotated[str, Matches("[0-9a-f]{64}", "a SHA-256 hash")]


@frozen
class _Room:
    id: Id
    name: Name
    system: Id
    created: _Time
    seq: Count


@frozen
class _SeatKey:
    role: Role
    token_hash: _Hash | None
    salt: Secret | None


@frozen
class _Keys:
    invite_token: Secret
    watch_token: Secret
    seats: dict[Id, _SeatKey]


@frozen
class _Part:
    part: Part
    key: Annotated[str, Matches(rf"_*{ID_PATTERN}", "an id or a field's name")]
    value: Any


@frozen
class _Entry:
    seq: Count
    at: _Time
    seat: Id | None
    action_id: Id | None
    action: Id
    args: JsonObject
    result: JsonObject
    events: tuple[JsonObject, ...]
    audience: Annotated[str, Matches(r"\*|[\w.: -]*", "* or a list of seats")] | None
    effect: JsonObject
    undoes: Count | None


async def export_lines(
    store: Store, room: StoredRoom, tick: Callable[[], object]
) -> AsyncIterator[bytes]:
    """Give the room as it was read. Its log only grows, so play may go on meanwhile."""
    record = room.record
    with _blaming("its stored state"):
        keys = orjson.loads(room.keys)
        parts = [attrs.asdict(p) | {"value": orjson.loads(p.value or b"")} for p in room.parts]
    yield b'{"format":"%s","version":%d,\n' % (KIND.encode(), FORMAT)
    yield b'"room":%s,\n"keys":%s,\n' % (orjson.dumps(attrs.asdict(record)), orjson.dumps(keys))
    yield b'"parts":[\n%s\n],\n"log":[' % b",\n".join(map(orjson.dumps, parts))
    for done in range(0, record.seq, _ENTRIES_A_READ):
        seqs = range(done + 1, min(done + _ENTRIES_A_READ, record.seq) + 1)
        entries = await store.entries(record.id, done, len(seqs))
        if [entry.seq for entry in entries] != list(seqs):
            raise BadExport(f"its log has a gap after seq {done}, or it has just been deleted")
        for entry in entries:
            with _blaming(f"seq {entry.seq}"):
                loaded = {name: orjson.loads(getattr(entry, name)) for name in _JSON_FIELDS}
            yield (b",\n" if entry.seq > 1 else b"\n") + orjson.dumps(attrs.asdict(entry) | loaded)
            tick()
    yield b"\n]}\n"


class Export:
    """A file to be imported. It is read several times, so its keys may come in any order."""

    def __init__(self, file: BinaryIO):
        self._file = file
        start = file.read(1024)
        self._encoding = json.detect_encoding(start)
        self._start = start.decode(self._encoding, errors="replace").lstrip()
        self._check_kind()
        with _blaming("its room"):
            record = RoomRecord(**attrs.asdict(decode(_Room, self._first("room"), at="room")))
        if record.system not in installed_games():
            raise BadExport(f"its game, {record.system}, is not installed here")
        self._game: Game[Any] = installed_games()[record.system]
        with _blaming("its state"):
            self.room = self._state(record)

    def log(self, tick: Callable[[], object], *, thorough: bool) -> Iterator[LogRecord]:
        """Give every entry, or raise. If `thorough`, check that each can be told and undone."""
        seq = 0
        for seq, found in enumerate(self._items("log.item"), 1):
            with _blaming(f"entry {seq} of its log"):
                if thorough:
                    self._check_entry(decode(_Entry, found))
                if found["seq"] != seq:
                    raise BadExport(f"its log goes from seq {seq - 1} to {found['seq']}")
                blobs = {name: orjson.dumps(found[name]) for name in _JSON_FIELDS}
                entry = LogRecord(**found | blobs | {"args": journal.canonical(found["args"])})
            yield entry
            tick()
        if seq != self.room.record.seq:
            raise BadExport(f"its log has {seq} entries, and should have {self.room.record.seq}")

    def _check_kind(self) -> None:
        if not self._start:
            raise BadExport("it is empty")
        if self._start.startswith("SQLite format 3"):
            raise BadExport(
                "it is a whole store, such as a backup. Serve it with --store, "
                "or take a room from it with `tablewire export ROOM --store FILE`"
            )
        if not self._start.startswith("{") or self._first("format") != KIND:
            raise BadExport("it is not a Tablewire export")
        version = self._first("version")
        if type(version) is not int or version < 1:
            raise BadExport(f"its version must be a whole number from 1, not {quoted(version)}")
        if version > FORMAT:
            raise BadExport(
                f"it has format {version} and this Tablewire reads up to {FORMAT}; "
                "upgrade Tablewire"
            )

    def _state(self, record: RoomRecord) -> StoredRoom:
        keys = decode(_Keys, self._first("keys"), at="keys")
        found = decode(tuple[_Part, ...], self._first("parts"), at="parts")
        parts = [PartRecord(part.part, part.key, orjson.dumps(part.value)) for part in found]
        table = journal.table_of(self._game, parts)
        table_view(self._game, table, GM, {})
        names = [seat.name for seat in table.seats.values()]
        for name in names + [who.name for who in table.characters.values()]:
            decode_name(name, BadArgs)
        roles = {key: seat.role for key, seat in table.seats.items()}
        if "gm" not in roles.values() or roles != {s: key.role for s, key in keys.seats.items()}:
            raise BadExport("its keys do not match its seats")
        if len({(part.part, part.key) for part in parts}) < len(parts) or any(
            who.id != key for key, who in table.characters.items()
        ):
            raise BadExport("it has a part twice, or a character under another's id")
        return StoredRoom(record, orjson.dumps(attrs.asdict(keys)), parts)

    def _check_entry(self, entry: _Entry) -> None:
        journal.told(codec.load_events(list(entry.events)), GM, entry.seq, entry.at, entry.seat)
        if not {"undoable", "rolled"} <= entry.effect.keys():
            raise ValueError("effect is incomplete")
        for change in entry.effect["changes"]:
            codec.load_change(self._game, change)

    def _first(self, key: str) -> Any:
        return next(self._items(key), None)

    def _items(self, path: str) -> Iterator[Any]:
        self._file.seek(0)
        text = _AsUtf8(self._file, self._encoding)
        try:
            yield from ijson.items(text, path, use_float=True)
        except (ijson.JSONError, UnicodeError):
            if text.ended:
                raise BadExport("it is cut short; copy or export it again") from None
            if KIND not in self._start:
                raise BadExport("it is not a Tablewire export") from None
            raise BadExport("it is damaged, and is not valid JSON in Unicode") from None


class _AsUtf8:
    """An editor, or PowerShell's `>`, may have added a byte-order mark or saved it as UTF-16."""

    def __init__(self, file: BinaryIO, encoding: str):
        self.ended = False
        self._file = file
        self._decoder = codecs.getincrementaldecoder(encoding)()

    def read(self, size: int) -> bytes:
        text = ""
        while size and not text and not self.ended:
            data = self._file.read(size)
            self.ended = not data
            text = self._decoder.decode(data, final=self.ended)
        return text.encode()


@contextmanager
def _blaming(what: str) -> Iterator[None]:
    """Stored forms are read leniently, so a wrong one can raise anything."""
    try:
        yield
    except (BadExport, OSError):
        raise
    except Exception as error:
        cause = error.message if isinstance(error, Refusal) else repr(error)[:200]
        raise BadExport(f"{what} is damaged ({cause})") from None
