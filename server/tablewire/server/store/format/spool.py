"""A log in a temporary file, so that it can be read backwards without being held in memory."""

import marshal
import tempfile
from array import array
from collections.abc import Iterator
from typing import Self

import attrs

from tablewire.server.store.records import LogRecord


class Spool:
    """The file has no name, so nothing of it is left if the process is killed."""

    def __enter__(self) -> Self:
        self._file = tempfile.TemporaryFile()
        self._ends = array("Q", [0])
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def append(self, entry: LogRecord) -> None:
        size = self._file.write(marshal.dumps(attrs.astuple(entry, recurse=False)))
        self._ends.append(self._ends[-1] + size)

    def newest_first(self) -> Iterator[LogRecord]:
        for index in reversed(range(1, len(self._ends))):
            start = self._file.seek(self._ends[index - 1])
            yield LogRecord(*marshal.loads(self._file.read(self._ends[index] - start)))
