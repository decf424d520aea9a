"""Writing an export."""

from collections.abc import AsyncIterator, Callable

import attrs
import orjson

from tablewire.server.exports.document import JSON_FIELDS, KIND, BadExport, damage_reported_in
from tablewire.server.store.contract import Store
from tablewire.server.store.records import FORMAT, StoredRoom

_ENTRIES_A_READ = 200


async def export_lines(
    store: Store, room: StoredRoom, progress: Callable[[], object]
) -> AsyncIterator[bytes]:
    """Give the room as it was read. Its log only grows, so play may go on meanwhile."""
    record = room.record
    with damage_reported_in("its stored state"):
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
            with damage_reported_in(f"seq {entry.seq}"):
                loaded = {name: orjson.loads(getattr(entry, name)) for name in JSON_FIELDS}
            yield (b",\n" if entry.seq > 1 else b"\n") + orjson.dumps(attrs.asdict(entry) | loaded)
            progress()
    yield b"\n]}\n"
