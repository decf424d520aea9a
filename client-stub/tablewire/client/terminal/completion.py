"""Completion of commands, names, args and choices."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from tablewire.client.terminal.commands import find_command, inner_fields, positional_args
from tablewire.client.terminal.interpreter import Interpreter
from tablewire.client.terminal.names import names_in
from tablewire.client.terminal.values import choices_of
from tablewire.client.terminal.words import (
    ParseError,
    keyword,
    quote_if_needed,
    split_line,
    unaccented,
)
from tablewire.protocol import limits
from tablewire.protocol.frames import JsonObject

# A name, with room for quotes and extra spaces.
_LONGEST_COMPLETED = 2 * limits.NAME_LENGTH


class TableCompleter(Completer):
    def __init__(self, interpreter: Interpreter):
        self._interpreter = interpreter

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        line = re.sub(r"^\s*((help|preview)\s+)?", "", document.text_before_cursor, flags=re.I)
        commands = self._interpreter.offered()
        for name in commands:
            if name.startswith(keyword(f"{line}x")[:-1]):
                yield Completion(name.replace("_", " "), -len(line))
        with suppress(ParseError):
            if words := split_line(line):
                name, rest = find_command(words, list(commands))
                if rest or line.endswith(" "):
                    yield from self._for_args(commands[name]["args"], line)

    def _for_args(self, schema: JsonObject, line: str) -> Iterator[Completion]:
        fields = {name: field for _, name, field in inner_fields(schema)} | schema["properties"]
        if named := re.search(r"(\w+)=([^=]*)$", line):
            yield from _completions(named[2], self._values(fields.get(named[1], {})))
        else:
            values = (
                value for name in positional_args(schema) for value in self._values(fields[name])
            )
            yield from _completions(line, dict.fromkeys(values))
        if not re.search(r"=\S*$", line):
            others = (name for name in fields if name not in (*positional_args(schema), "prompt"))
            yield from _completions(
                line, (f"{n}=" for n in others if "properties" not in fields[n])
            )

    def _values(self, field: JsonObject) -> list[str]:
        field = field.get("items", field)
        index = names_in(self._interpreter.table.state).get(field.get("x-names", ""))
        names = index.by_id.values() if index else ()
        return [*map(quote_if_needed, names), *choices_of(field)]


def _completions(line: str, candidates: Iterable[str]) -> Iterator[Completion]:
    """Offer each candidate that starts with the line's last word, or last few words."""
    starts = [0, *(match.end() for match in re.finditer(r"[\s,]", line))]
    starts = [start for start in starts if len(line) - start <= _LONGEST_COMPLETED]
    for candidate in candidates:
        for start in starts:
            if unaccented(candidate).startswith(unaccented(f"{line[start:]}x")[:-1]):
                yield Completion(candidate, start - len(line))
                break
