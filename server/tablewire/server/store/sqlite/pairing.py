"""Whether a `-wal` belongs to the file beside it. SQLite applies it to whatever file is there.

After each checkpoint we write a stamp: a new random number, with the one before it. The file then
holds one of the numbers in its own WAL, however much of that WAL has been copied into it, and an
older copy or another store holds none of them. Names, times and inodes play no part, so a store
can be moved or copied together with its side files.

A checkpoint can take the stamps out of the WAL, or stop half-way and never copy those pages again,
so a writer also remembers which numbers its file has left behind.
"""

import logging
import re
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tablewire.server.store.drafts import sync_folder
from tablewire.server.store.sqlite.raw_file import (
    JOURNAL_KIND_AT,
    MAGIC,
    WITHOUT_WAL,
    RawFile,
)
from tablewire.server.store.sqlite.side_files import (
    SHM,
    WAL,
    beside,
    new_folder_for_replaced,
    size_of,
)
from tablewire.server.store.sqlite.wal_file import (
    file_headers,
    frames,
    header_of,
    is_whole,
    page_bytes,
)

logger = logging.getLogger(__name__)

# No UTF-8 text holds these bytes.
_MARK = b"\xffTablewire stamp\xfe"
_NUMBER_BYTES = 16
_UNSTAMPED = bytes(_NUMBER_BYTES)
_NUMBER = b"(.{%d})" % _NUMBER_BYTES
_STAMP = re.compile(re.escape(_MARK) + b"(.{4})" + _NUMBER + _NUMBER, re.DOTALL)
# A count in the file's header that only rises. A copy by `sqlite3 .backup` has the latest stamp,
# but has a count of its own, of the backups made to it, so a stamp records the count too.
_SCHEMA_CHANGES = slice(40, 44)
_PAGES = slice(28, 32)
_MOST_REMEMBERED = 1000


class PastNumbers:
    """The numbers that later stamps have replaced. No checkpoint brings one back to the file."""

    def __init__(self) -> None:
        # For each, the header of the last WAL beside which the file may still hold it, if any.
        self._last_wal: dict[bytes, bytes | None] = {}

    def note_replaced(self, number: bytes, wal: BinaryIO) -> None:
        """Call it after the commit. A WAL begins again only when all of it is in the file."""
        self._last_wal.setdefault(number, header_of(wal))
        if len(self._last_wal) > _MOST_REMEMBERED:
            del self._last_wal[next(iter(self._last_wal))]

    def note_passed(self, numbers: Iterable[bytes]) -> None:
        """Call it when the file is seen to hold a later number than these."""
        for number in self._last_wal.keys() & numbers:
            self._last_wal[number] = None

    def is_left_behind(self, number: bytes, wal_header: bytes) -> bool:
        return self._last_wal.get(number, wal_header) != wal_header

    def forget(self, number: bytes) -> None:
        del self._last_wal[number]


class _Stamp(NamedTuple):
    schema_changes: bytes
    replaced: bytes
    number: bytes
    ends_transaction: bool


def write_stamp(db: sqlite3.Connection, raw: RawFile) -> bytes:
    """Give the number that it replaces."""
    db.execute("BEGIN IMMEDIATE")
    with db:
        db.execute("CREATE TABLE IF NOT EXISTS stamp (id INTEGER PRIMARY KEY, value BLOB NOT NULL)")
        replaced = _latest_number(db) or _UNSTAMPED
        numbers = replaced + secrets.token_bytes(_NUMBER_BYTES)
        db.execute(
            "INSERT INTO stamp VALUES (1, ?) ON CONFLICT (id) DO UPDATE SET value = excluded.value",
            (_MARK + raw.header()[_SCHEMA_CHANGES] + numbers,),
        )
    return replaced


def is_foreign(wal: BinaryIO, store: Path, raw: RawFile, past: PastNumbers | None = None) -> bool:
    """Whether the WAL is surely not this file's.

    Raise sqlite3.Error if the file cannot be read, unless a checkpoint of this WAL accounts for it.
    """
    header = raw.header()
    # A backup has no WAL. This also tells for a WAL that an earlier version left with no stamp.
    if not header.startswith(MAGIC) or header[JOURNAL_KIND_AT:].startswith(WITHOUT_WAL):
        return True
    wal_header = header_of(wal)
    try:
        return _lacks_the_stamps(wal, wal_header, store, raw, past or PastNumbers())
    except sqlite3.Error:
        if _is_partly_copied(wal, wal_header, raw) or header_of(wal) != wal_header:
            return False
        raise


def has_foreign_wal(store: Path, past: PastNumbers | None = None) -> bool:
    wal = beside(store, WAL)
    if not size_of(wal):
        return False
    # A crash in mid-checkpoint leaves a file that can be read only with its WAL.
    with (
        suppress(FileNotFoundError, sqlite3.Error),
        closing(RawFile(store)) as raw,
        wal.open("rb", buffering=0) as opened,
    ):
        return raw.header().startswith(MAGIC) and is_foreign(opened, store, raw, past)
    return False


def set_aside_foreign_wal(store: Path, past: PastNumbers | None = None) -> Path | None:
    """Call it with the write lock held. Give the folder that the WAL has gone to."""
    if not has_foreign_wal(store, past):
        return None
    folder = new_folder_for_replaced(store)
    # The WAL goes last: if we are killed first, it is found to be foreign again.
    for file in (beside(store, SHM), beside(store, WAL)):
        with suppress(FileNotFoundError):
            file.rename(folder / file.name)
    sync_folder(folder)
    sync_folder(folder.parent)
    logger.warning(
        "%s has been replaced. The -wal of the earlier file, with its latest actions, is now in "
        "%s; if you still have that file, put it there too.",
        store,
        folder,
    )
    return folder


def _lacks_the_stamps(
    wal: BinaryIO, wal_header: bytes, store: Path, raw: RawFile, past: PastNumbers
) -> bool:
    number = _number_in_file(store)
    if past.is_left_behind(number, wal_header):
        # `sqlite3 .restore` brings an old stamp back by way of the WAL, and the two still agree.
        if [stamp.number for stamp in _stamps(wal, wal_header)][-1:] != [number]:
            return _number_in_file(store) == number
        past.forget(number)
    replaced: list[bytes] = []
    for stamp in _stamps(wal, wal_header):
        replaced.append(stamp.replaced)
        if number in (stamp.replaced, stamp.number) and _count_fits(stamp, wal, wal_header, raw):
            if number == stamp.number:
                past.note_passed(replaced)
            return False
    # Another process may have made a checkpoint, or begun the WAL again, as they were being read.
    return bool(replaced) and _number_in_file(store) == number and header_of(wal) == wal_header


def _count_fits(stamp: _Stamp, wal: BinaryIO, wal_header: bytes, raw: RawFile) -> bool:
    """After a stamp, the file's count of schema changes rises only by a page of the same WAL."""
    count = raw.header()[_SCHEMA_CHANGES]
    if count <= stamp.schema_changes:
        return count == stamp.schema_changes
    # A VACUUM writes a stamp of any age again, and may not have written the first page yet.
    return not stamp.ends_transaction or any(
        header[_SCHEMA_CHANGES] >= count for header in file_headers(wal, wal_header)
    )


def _is_partly_copied(wal: BinaryIO, wal_header: bytes, raw: RawFile) -> bool:
    """A VACUUM moves the stamp, so until its checkpoint ends the file may point to the wrong page.

    That can last: a checkpoint leaves out each page that has changed since a reader began.
    """
    size, header = raw.stat().st_size, raw.header()
    headers = [later[: len(header)] for later in file_headers(wal, wal_header)]
    if header in headers:
        return True
    # The first page has been left out. A file that is being copied over ours is still short.
    is_full_length = size >= int.from_bytes(header[_PAGES]) * page_bytes(wal_header)
    return is_full_length and any(
        later[_SCHEMA_CHANGES] > header[_SCHEMA_CHANGES] for later in headers
    )


def _latest_number(db: sqlite3.Connection) -> bytes | None:
    """Give None if the table is there, and does not hold a stamp."""
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'stamp'").fetchone():
        return _UNSTAMPED
    (value,) = db.execute("SELECT CAST(max(value) AS BLOB) FROM stamp").fetchone()
    stamp = _STAMP.fullmatch(value or b"")
    return stamp[3] if stamp else None


def _number_in_file(store: Path) -> bytes:
    # An immutable connection takes no lock and ignores the WAL.
    address = f"{store.absolute().as_uri()}?mode=ro&immutable=1"
    with closing(sqlite3.connect(address, uri=True)) as db:
        # In mid-checkpoint the file is shorter than its header says.
        db.execute("PRAGMA writable_schema = ON")
        if number := _latest_number(db):
            return number
    raise sqlite3.DatabaseError("the stamp cannot be read")


def _stamps(wal: BinaryIO, header: bytes) -> Iterator[_Stamp]:
    byte_order = ">" if int.from_bytes(header[:4]) & 1 else "<"
    checksum = header[24:32]
    for frame in frames(wal, header):
        stamps = _STAMP.findall(frame)
        # A frame that is half written has the new salt, and may still hold an old stamp.
        if stamps and is_whole(frame, checksum, byte_order):
            ends_transaction = any(frame[4:8])
            yield from (_Stamp._make((*stamp, ends_transaction)) for stamp in stamps)
        checksum = frame[16:24]
