"""Reading a `-wal`, as https://sqlite.org/fileformat.html#the_write_ahead_log lays it out."""

import itertools
import struct
from collections.abc import Iterator
from typing import BinaryIO

from tablewire.server.store.sqlite.raw_file import HEADER_BYTES

_WAL_HEADER_BYTES, _FRAME_HEADER_BYTES = 32, 24
_LARGEST_PAGE = 65536


def header_of(wal: BinaryIO) -> bytes:
    wal.seek(0)
    return wal.read(_WAL_HEADER_BYTES)


def page_bytes(wal_header: bytes) -> int:
    return min(int.from_bytes(wal_header[8:12]), _LARGEST_PAGE)


def frames(wal: BinaryIO, header: bytes) -> Iterator[bytes]:
    frame_bytes, salt = _FRAME_HEADER_BYTES + page_bytes(header), header[16:24]
    for start in itertools.count(_WAL_HEADER_BYTES, frame_bytes):
        # The caller may have read other frames meanwhile.
        wal.seek(start)
        frame = wal.read(frame_bytes)
        # Frames with another salt are left over from before the last checkpoint.
        if not frame or frame[8:16] != salt:
            return
        yield frame


def file_headers(wal: BinaryIO, header: bytes) -> Iterator[bytes]:
    """Give each version of the file's header that is in the WAL."""
    for frame in frames(wal, header):
        if int.from_bytes(frame[:4]) == 1:
            yield frame[_FRAME_HEADER_BYTES:][:HEADER_BYTES]


def is_whole(frame: bytes, checksum_before: bytes, byte_order: str) -> bool:
    if len(frame) % 8:
        return False
    first, second = struct.unpack(">II", checksum_before)
    for even, odd in struct.iter_unpack(f"{byte_order}II", frame[:8] + frame[_FRAME_HEADER_BYTES:]):
        first = (first + even + second) % 2**32
        second = (second + odd + first) % 2**32
    return frame[16:24] == struct.pack(">II", first, second)
