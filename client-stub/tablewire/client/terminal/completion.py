"""Completion of commands, names, args and choices."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from tablewire.client.terminal.commands import find_command, in_order, inner_fields, names_in
from tablewire.client.terminal.seat import Seat
from tablewire.client.terminal.values import choices_of
from tablewire.client.terminal.words import Misread, keyword, split_line, typable, unaccented
from tablewire.protocol.frames import JsonObject


class TableCompleter(Completer):
    def __init__(self, seat: Seat):
        self._seat = seat

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        line = re.sub(r"^\s*((help|preview)\s+)?", "", document.text_before_cursor, flags=re.I)
        commands = self._seat.offered()
        for name in commands:
            if name.startswith(keyword(f"{line}x")[:-1]):
                yield Completion(name.replace("_", " "), -len(line))
        with suppress(Misread):
            if words := split_line(line):
                name, rest = find_command(words, list(commands))
                if rest or line.endswith(" "):
                    yield from self._for_args(commands[name]["args"], line)

    def _for_args(self, schema: JsonObject, line: str) -> Iterator[Completion]:
        fields = {name: field for _, name, field in inner_fields(schema)} | schema["properties"]
        if named := re.search(r"(\w+)=([^=]*)$", line):
            yield from _endings(named[2], self._values(fields.get(named[1], {})))
        else:
            values = (value for name in in_order(schema) for value in self._values(fields[name]))
            yield from _endings(line, dict.fromkeys(values))
        if not re.search(r"=\S*$", line):
            others = (name for name in fields if name not in (*in_order(schema), "prompt"))
            yield from _endings(line, (f"{n}=" for n in others if "properties" not in fields[n]))

    def _values(self, field: JsonObject) -> list[str]:
        field = field.get("items", field)
        names = names_in(self._seat.table.state).get(field.get("x-names", ""), {})
        return [*map(typable, names.values()), *choices_of(field)]


def _endings(line: str, candidates: Iterable[str]) -> Iterator[Completion]:
    """Offer each candidate that the line's last word, or last few words, begin."""
    starts = [0, *(match.end() for match in re.finditer(r"[\s,]", line))]
    for candidate in candidates:
        for start in starts:
            if unaccented(candidate).startswith(unaccented(f"{line[start:]}x")[:-1]):
                yield Completion(candidate, start - len(line))
                break
