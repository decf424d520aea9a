"""Reading an export, and checking it."""

from collections.abc import Iterator
from typing import Any, BinaryIO

import attrs
import orjson

from tablewire.protocol.decoding import decode
from tablewire.protocol.fields import Name, StoredName
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.quoting import quoted
from tablewire.rules.access.views import table_view
from tablewire.rules.engine.game import Game
from tablewire.rules.engine.registry import installed_games
from tablewire.rules.parts import PARTS
from tablewire.rules.state.sight import GM
from tablewire.server.exports.document import (
    JSON_FIELDS,
    KIND,
    BadExport,
    EntryShape,
    KeysShape,
    PartKey,
    PartShape,
    RoomShape,
    check_effect,
    check_events,
    damage_reported_in,
)
from tablewire.server.exports.json_file import JsonFile
from tablewire.server.journal.entries import canonical, table_of
from tablewire.server.store.format.effects import load_effect
from tablewire.server.store.format.snapshots import state_of, with_snapshots
from tablewire.server.store.format.spool import Spool
from tablewire.server.store.format.standings import with_standings
from tablewire.server.store.format.ticks import in_runs
from tablewire.server.store.format.upgrade import Upgrade
from tablewire.server.store.records import FORMAT, LogRecord, PartRecord, RoomRecord, StoredRoom


class Export:
    """A file to be imported. It is read several times, so its keys may come in any order."""

    def __init__(self, file: BinaryIO):
        self._json = JsonFile(file)
        self._version = self._checked_version()
        with damage_reported_in("its room"):
            record = RoomRecord(
                **attrs.asdict(decode(RoomShape, self._json.first("room"), at="room"))
            )
        if record.system not in installed_games():
            raise BadExport(f"its game, {record.system}, is not installed here")
        self._game: Game[Any] = installed_games()[record.system]
        with damage_reported_in("its state"):
            self.room = self._state(record)
        self._upgrade = Upgrade(state_of(self.room.parts))

    def read_log(self, into: Spool) -> Iterator[int]:
        """Check each entry, and add it in the current format. Give how many seqs each holds."""
        done = 0
        for found in self._json.items("log.item"):
            with damage_reported_in(f"entry {done + 1} of its log"):
                shape = decode(EntryShape, found)
                if shape.seq != done + 1:
                    raise BadExport(f"its log goes from seq {done} to {shape.seq}")
                entry = self._checked_entry(shape)
            into.append(entry)
            yield entry.last_seq - done
            done = entry.last_seq
        if done != self.room.record.seq:
            raise BadExport(f"its log has {done} entries, and should have {self.room.record.seq}")
        if self._version == 1:
            self.room = attrs.evolve(self.room, parts=self._upgrade.parts(self.room.parts))

    def stored_log(self, spool: Spool) -> Iterator[LogRecord]:
        """Give the rows to store, newest first. Raise if one leads back to a damaged state."""
        state = state_of(self.room.parts)
        entries = in_runs(spool.newest_first()) if self._version == 1 else spool.newest_first()
        rows, seq = with_snapshots(state, with_standings(entries)), self.room.record.seq
        while seq:
            with damage_reported_in(f"entry {seq} of its log"):
                entry = next(rows)
                if self._version > 1:
                    self._check_reverted(state, entry)
            yield entry
            seq = entry.seq - 1

    def _checked_version(self) -> int:
        if not self._json.start:
            raise BadExport("it is empty")
        if self._json.start.startswith("SQLite format 3"):
            raise BadExport(
                "it is a whole store, such as a backup. Serve it with --store, "
                "or take a room from it with `tablewire export ROOM --store FILE`"
            )
        if not self._json.start.startswith("{"):
            raise BadExport("it is not a Tablewire export")
        self._json.check_bounds()
        if self._json.first("format") != KIND:
            raise BadExport("it is not a Tablewire export")
        version = self._json.first("version")
        if type(version) is not int or version < 1:
            raise BadExport(f"its version must be a whole number from 1, not {quoted(version)}")
        if version > FORMAT:
            raise BadExport(
                f"it has format {version} and this Tablewire reads up to {FORMAT}; "
                "upgrade Tablewire"
            )
        return version

    def _state(self, record: RoomRecord) -> StoredRoom:
        keys = decode(KeysShape, self._json.first("keys"), at="keys")
        found = decode(tuple[PartShape, ...], self._json.first("parts"), at="parts")
        for part in found:
            decode(Name if PARTS[part.part].keyed_by_name else PartKey, part.key, at="parts.key")
        parts = [PartRecord(part.part, part.key, orjson.dumps(part.value)) for part in found]
        table = table_of(self._game, parts)
        table_view(self._game, table, GM, {})
        names = [seat.name for seat in table.seats.values()]
        for name in names + [who.name for who in table.characters.values()]:
            decode(StoredName, name, at="name")
        roles = {key: seat.role for key, seat in table.seats.items()}
        if "gm" not in roles.values() or roles != {s: key.role for s, key in keys.seats.items()}:
            raise BadExport("its keys do not match its seats")
        if len({(part.part, part.key) for part in parts}) < len(parts) or any(
            who.id != key for key, who in table.characters.items()
        ):
            raise BadExport("it has a part twice, or a character under another's id")
        return StoredRoom(record, orjson.dumps(attrs.asdict(keys)), parts)

    def _checked_entry(self, shape: EntryShape) -> LogRecord:
        fields = attrs.asdict(shape, recurse=False)
        fields |= {name: orjson.dumps(fields[name]) for name in JSON_FIELDS}
        fields |= {"args": canonical(shape.args), "last_seq": shape.last_seq or shape.seq}
        entry = LogRecord(**fields)
        if self._version == 1:
            for change in shape.effect["changes"]:
                for side in change.keys() & {"before", "after"}:
                    PARTS[change["part"]].load_entry(self._game, change["key"], change[side])
            self._upgrade.note(entry)
            entry = self._upgrade.row(entry)
        check_effect(entry)
        check_events(entry)
        return entry

    def _check_reverted(self, state: JsonObject, entry: LogRecord) -> None:
        for part, deltas in load_effect(entry.effect).get("changes", {}).items():
            for key in deltas.keys() & state[part].keys():
                PARTS[part].load_entry(self._game, key, state[part][key])
