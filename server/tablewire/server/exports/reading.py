"""Reading an export, and checking it."""

import codecs
import json
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

import attrs
import ijson
import orjson

from tablewire.protocol import BadArgs
from tablewire.protocol.decoding import decode
from tablewire.protocol.quoting import quoted
from tablewire.protocol.requests import decode_name
from tablewire.rules.access.views import table_view
from tablewire.rules.engine.game import Game
from tablewire.rules.engine.registry import installed_games
from tablewire.rules.parts import codec
from tablewire.rules.state.sight import GM
from tablewire.server.exports.document import (
    JSON_FIELDS,
    KIND,
    BadExport,
    EntryShape,
    KeysShape,
    PartShape,
    RoomShape,
    damage_reported_in,
)
from tablewire.server.journal.entries import canonical, table_of
from tablewire.server.journal.history import event_views
from tablewire.server.store.records import FORMAT, LogRecord, PartRecord, RoomRecord, StoredRoom

_CHUNK_CHARACTERS = 64 * 1024


class Export:
    """A file to be imported. It is read several times, so its keys may come in any order."""

    def __init__(self, file: BinaryIO):
        self._file = file
        start = file.read(1024)
        self._encoding = json.detect_encoding(start)
        self._start = start.decode(self._encoding, errors="replace").lstrip()
        self._check_kind()
        with damage_reported_in("its room"):
            record = RoomRecord(**attrs.asdict(decode(RoomShape, self._first("room"), at="room")))
        if record.system not in installed_games():
            raise BadExport(f"its game, {record.system}, is not installed here")
        self._game: Game[Any] = installed_games()[record.system]
        with damage_reported_in("its state"):
            self.room = self._state(record)

    def log(self, progress: Callable[[], object], *, thorough: bool) -> Iterator[LogRecord]:
        """Give every entry, or raise. If `thorough`, check that each can be told and undone."""
        seq = 0
        for seq, found in enumerate(self._items("log.item"), 1):
            with damage_reported_in(f"entry {seq} of its log"):
                if thorough:
                    self._check_entry(decode(EntryShape, found))
                if found["seq"] != seq:
                    raise BadExport(f"its log goes from seq {seq - 1} to {found['seq']}")
                blobs = {name: orjson.dumps(found[name]) for name in JSON_FIELDS}
                entry = LogRecord(**found | blobs | {"args": canonical(found["args"])})
            yield entry
            progress()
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
        keys = decode(KeysShape, self._first("keys"), at="keys")
        found = decode(tuple[PartShape, ...], self._first("parts"), at="parts")
        parts = [PartRecord(part.part, part.key, orjson.dumps(part.value)) for part in found]
        table = table_of(self._game, parts)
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

    def _check_entry(self, entry: EntryShape) -> None:
        event_views(codec.load_events(list(entry.events)), GM, entry.seq, entry.at, entry.seat)
        if not {"undoable", "rolled"} <= entry.effect.keys():
            raise ValueError("effect is incomplete")
        for change in entry.effect["changes"]:
            codec.load_change(self._game, change)

    def _first(self, key: str) -> Any:
        return next(self._items(key), None)

    def _items(self, path: str) -> Iterator[Any]:
        self._file.seek(0)
        # An editor, or PowerShell's `>`, may have added a byte-order mark or saved it as UTF-16.
        text = codecs.EncodedFile(self._file, "utf-8", self._encoding)
        found = ijson.sendable_list()
        parser = ijson.items_coro(found, path, use_float=True)
        try:
            while chunk := text.read(_CHUNK_CHARACTERS):
                parser.send(chunk)
                yield from found
                found.clear()
        except (ijson.JSONError, UnicodeError):
            if KIND not in self._start:
                raise BadExport("it is not a Tablewire export") from None
            raise BadExport("it is damaged, and is not valid JSON in Unicode") from None
        try:
            parser.close()
        except ijson.JSONError:
            raise BadExport("it is cut short; copy or export it again") from None
