"""Reading a store's own bytes while SQLite has it open.

Closing any descriptor of a file drops every lock that the process has on it, SQLite's included.
So each connection holds a `RawFile`, and no descriptor is closed until the last of them is.
"""

import os
import threading
from collections import Counter
from pathlib import Path

HEADER_BYTES = 100
MAGIC = b"SQLite format 3\0"
# Two bytes of the header say whether the file has a WAL or a rollback journal.
JOURNAL_KIND_AT = 18
WITHOUT_WAL = b"\1\1"

_mutex = threading.Lock()
_descriptors: dict[tuple[int, int], list[int]] = {}
_holders: Counter[tuple[int, int]] = Counter()


class RawFile:
    def __init__(self, path: Path):
        with _mutex:
            self.identity = identity_of(path.stat())
            if self.identity not in _descriptors:
                descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
                self.identity = identity_of(os.fstat(descriptor))
                _descriptors.setdefault(self.identity, []).append(descriptor)
            self._descriptor = _descriptors[self.identity][0]
            _holders[self.identity] += 1

    def header(self) -> bytes:
        with _mutex:
            os.lseek(self._descriptor, 0, os.SEEK_SET)
            return os.read(self._descriptor, HEADER_BYTES)

    def stat(self) -> os.stat_result:
        return os.fstat(self._descriptor)

    def close(self) -> None:
        with _mutex:
            _holders[self.identity] -= 1
            if not _holders[self.identity]:
                del _holders[self.identity]
                for descriptor in _descriptors.pop(self.identity):
                    os.close(descriptor)


def identity_of(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino
