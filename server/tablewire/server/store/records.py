"""What goes into a store and comes out of it."""

import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence

from attrs import Factory, define, field, frozen

FORMAT = 2

# A read of the log stops after the row that takes it past this, so big rows cost no more memory.
BYTES_A_READ = 1024 * 1024
# What a log row takes besides its JSON: its other columns, and its places in the indexes.
ROW_OVERHEAD = 200


@frozen
class RoomRecord:
    id: str
    name: str
    system: str
    created: str
    seq: int


@define
class PartRecord:
    """One entry of a part, such as a character. A commit with no `value` removes it."""

    part: str
    key: str
    value: bytes | None


@frozen
class Claim:
    """The right to write a room, for as long as its row has this epoch."""

    room: str
    epoch: str

    @classmethod
    def new(cls, room: str) -> "Claim":
        return cls(room, secrets.token_hex(8))


@define
class Usage:
    """What a room has stored, in bytes."""

    size: int = 0
    # Of the log's effects, since its latest snapshot.
    since_snapshot: int = 0


@frozen
class StoredRoom:
    """A room as it stands, without its log."""

    record: RoomRecord
    keys: bytes
    # In the order in which they were added.
    parts: Sequence[PartRecord]
    usage: Usage = field(factory=Usage, eq=False)


@define
class LogRecord:
    """One row of a room's log. Its fields are the table's columns."""

    seq: int
    # The same as `seq`, except in a run of the clock's ticks.
    last_seq: int
    at: str
    seat: str | None
    # None for an entry that no seat sent: a player joining, or the clock ticking.
    action_id: str | None
    action: str
    args: bytes
    result: bytes
    events: bytes
    # Who gets any event: EVERYONE, or else the GM and these seats, joined by spaces.
    # None where there are no events.
    audience: str | None
    # See `format.effects`.
    effect: bytes
    undoes: int | None
    # These four are the fields of a `Standing`. The last two are the only columns that a later
    # entry changes, and the later entry's effect says so too.
    undo_by: str | None = None
    reverses: bool = False
    gone: str | None = None
    amended_for: str | None = None
    # The state after this row, now and then; see `format.snapshots`. Reads leave it out.
    snapshot: bytes | None = None

    @property
    def size(self) -> int:
        blobs = (self.args, self.result, self.events, self.effect, self.snapshot or b"")
        return ROW_OVERHEAD + sum(map(len, blobs))


@define
class Commit:
    """All that one seq writes. An entry that lengthens a run of ticks replaces that run's row."""

    entry: LogRecord
    parts: Sequence[PartRecord] = ()
    # None leaves the keys as they are.
    keys: bytes | None = None
    usage: Usage = Factory(Usage)
    # The new `gone` and `amended_for` of earlier rows, by seq.
    restates: Mapping[int, tuple[str | None, str | None]] = Factory(dict)


@frozen
class Receipt:
    """What a resent action is checked against and answered with."""

    seq: int
    action: str
    args: bytes
    result: bytes


@frozen
class EffectRecord:
    """A log row without its events, which can be far larger than the rest."""

    seq: int
    last_seq: int
    at: str
    seat: str | None
    action_id: str | None
    action: str
    args: bytes
    effect: bytes
    undoes: int | None
    audience: str | None
    undo_by: str | None
    reverses: bool
    gone: str | None
    amended_for: str | None


@frozen
class EventsRecord:
    seq: int
    at: str
    seat: str | None
    events: bytes
    undo_by: str | None
    reverses: bool
    gone: str | None
    amended_for: str | None


@frozen
class Page:
    """Log rows between exclusive bounds. `reader` is a seat, EVERYONE, or None for the GM."""

    after: int
    before: int
    newest_first: bool
    rows: int
    reader: str | None


def size_of_parts(parts: Sequence[PartRecord]) -> int:
    return sum(len(part.value or b"") for part in parts)


def in_batches(log: Iterable[LogRecord], most_rows: int) -> Iterator[list[LogRecord]]:
    """Group rows, ending a batch early once it has passed BYTES_A_READ."""
    batch: list[LogRecord] = []
    size = 0
    for entry in log:
        batch.append(entry)
        size += entry.size
        if len(batch) >= most_rows or size >= BYTES_A_READ:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
