"""A large JSON file, read a value at a time."""

import codecs
import json
from collections.abc import Callable, Iterator
from itertools import accumulate, repeat
from operator import itemgetter
from typing import Any, BinaryIO

import ijson

from tablewire.server.exports.document import KIND, MOST_NESTING, TEXT_MIB, BadExport

_CHUNK_CHARACTERS = 64 * 1024
_DEPTH_STEPS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


class JsonFile:
    def __init__(self, file: BinaryIO):
        self._file = file
        start = file.read(1024)
        # An editor, or PowerShell's `>`, may have added a byte-order mark or saved it as UTF-16.
        self._encoding = json.detect_encoding(start)
        self.start = start.decode(self._encoding, errors="replace").lstrip()

    def check_bounds(self) -> None:
        """Call this first: a path costs the square of its depth, and a text of its length."""
        depth = chunks_in_a_value = 0
        for events in self._parse(lambda found: ijson.basic_parse_coro(found, use_float=True)):
            chunks_in_a_value = 0 if events else chunks_in_a_value + 1
            if chunks_in_a_value * _CHUNK_CHARACTERS > TEXT_MIB * 2**20:
                raise BadExport(f"it has a text or a gap of over {TEXT_MIB} MiB, as no export does")
            steps = map(_DEPTH_STEPS.get, map(itemgetter(0), events), repeat(0))
            depths = list(accumulate(steps, initial=depth))
            if max(depths) > MOST_NESTING:
                raise BadExport(f"it nests more than {MOST_NESTING} levels deep, as no export does")
            depth = depths[-1]

    def first(self, path: str) -> Any:
        return next(self.items(path), None)

    def items(self, path: str) -> Iterator[Any]:
        for values in self._parse(lambda found: ijson.items_coro(found, path, use_float=True)):
            yield from values

    def _parse(self, make_parser: Callable[[list[Any]], Any]) -> Iterator[list[Any]]:
        """Give what the parser finds in each chunk of the file."""
        self._file.seek(0)
        text = codecs.EncodedFile(self._file, "utf-8", self._encoding)
        found = ijson.sendable_list()
        parser = make_parser(found)
        try:
            while chunk := text.read(_CHUNK_CHARACTERS):
                parser.send(chunk)
                yield found
                found.clear()
        except (ijson.JSONError, UnicodeError):
            if KIND not in self.start:
                raise BadExport("it is not a Tablewire export") from None
            raise BadExport("it is damaged, and is not valid JSON in Unicode") from None
        try:
            parser.close()
        except ijson.JSONError:
            raise BadExport("it is cut short; copy or export it again") from None
