"""Completion of commands, names, args and choices."""

import re
from collections.abc import AsyncGenerator, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from tablewire.client.terminal.commands import (
    find_command,
    inner_fields,
    is_phrase,
    named_args,
    positional_args,
)
from tablewire.client.terminal.display import plain
from tablewire.client.terminal.interpreter import Interpreter
from tablewire.client.terminal.members import is_members
from tablewire.client.terminal.names import Names
from tablewire.client.terminal.phrases import is_duration
from tablewire.client.terminal.values import choices_of
from tablewire.client.terminal.words import (
    ParseError,
    Word,
    keyword,
    quote_if_needed,
    split_line,
    unaccented,
)
from tablewire.protocol import TablewireError, limits
from tablewire.protocol.frames import JsonObject

# A name, with room for quotes and extra spaces.
_LONGEST_COMPLETED = 2 * limits.NAME_LENGTH
_MOST_SEQS = 30
# The words that stand for an arg's name and its equals sign.
_LEADING_WORDS = {"with": "members", "template": "template", "from": "from", "before": "before"}


class TableCompleter(Completer):
    def __init__(self, interpreter: Interpreter):
        self._interpreter = interpreter

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        line = _command_line(document)
        commands = self._interpreter.offered()
        for name in commands:
            if name.startswith(keyword(f"{line}x")[:-1]):
                yield Completion(name.replace("_", " "), -len(line))
        with suppress(ParseError):
            if words := split_line(line):
                name, rest = find_command(words, list(commands))
                if not (rest or line.endswith(" ")):
                    return
                if action := commands[name].get("corrects_by"):
                    yield from self._seqs(action, rest, line)
                else:
                    yield from self._for_args(commands[name]["args"], line)

    async def get_completions_async(
        self, document: Document, complete_event: CompleteEvent
    ) -> AsyncGenerator[Completion, None]:
        """What can follow `amend 12` depends on that action, which the server must be asked for."""
        for completion in self.get_completions(document, complete_event):
            yield completion
        line, table = _command_line(document), self._interpreter.table
        amending = re.match(r"amend\s+([0-9]{1,16})\s", line, flags=re.I)
        if not (amending and table.online and "take_back" in self._interpreter.offered()):
            return
        with suppress(TablewireError):
            past = await table.past_action(int(amending[1]))
            if action := self._interpreter.actions.get(past["action"]):
                fields = action["args"]["properties"] | {"without": {"enum": list(past["args"])}}
                for completion in self._for_args({"properties": fields, "required": []}, line):
                    yield completion

    def _seqs(self, action: str, words: Sequence[Word], line: str) -> Iterator[Completion]:
        if len(words) + line.endswith(" ") > 1:
            return
        typed = words[0].text if words else ""
        entries = self._interpreter.shown.open_to(action)
        for entry in islice((e for e in entries if str(e.seq).startswith(typed)), _MOST_SEQS):
            yield Completion(str(entry.seq), -len(typed), display_meta=plain(entry.text).plain)

    def _for_args(self, schema: JsonObject, line: str) -> Iterator[Completion]:
        inner = {name: field for _, name, field in inner_fields(schema)}
        fields = inner | schema["properties"]
        for word, arg in _LEADING_WORDS.items():
            if arg in fields:
                line = re.sub(rf"(?<= ){word} (?!=)", f"{arg}=", line, count=1, flags=re.I)
        if named := re.search(r"(\w+)=([^=]*)$", line):
            yield from _completions(named[2], self._values(fields.get(named[1], {})))
        else:
            values = (
                value for name in positional_args(schema) for value in self._values(fields[name])
            )
            yield from _completions(line, dict.fromkeys(values))
        if not re.search(r"=\S*$", line):
            keys = dict.fromkeys([*inner, *named_args(schema)])
            whole = (n for n in keys if "properties" not in fields[n] or is_phrase(fields[n]))
            yield from _completions(line, (f"{name}=" for name in whole))

    def _values(self, field: JsonObject) -> list[str]:
        if is_duration(field):
            return ["start of", "end of", *self._values(field["properties"]["turn_of"])]
        if is_members(field):
            return self._values(field["items"]["properties"]["template"])
        known, item = Names(self._interpreter.table.state), field.get("items", field)
        index = known.get(item.get("x-names", ""))
        if item.get("x-suggests") in ("groups", "templates", "encounters"):
            index = known[item["x-suggests"].removesuffix("s")]
        names = [*map(quote_if_needed, index.by_id.values() if index else ())]
        if "items" in field and item.get("x-names") == "character":
            names += (f"all of {quote_if_needed(group)}" for group in known["group"].by_id)
        return [*names, *choices_of(item), *item.get("examples", ())]


def _command_line(document: Document) -> str:
    return re.sub(r"^\s*((help|preview|odds)\s+)?", "", document.text_before_cursor, flags=re.I)


def _completions(line: str, candidates: Iterable[str]) -> Iterator[Completion]:
    """Offer each candidate that starts with the line's last word, or last few words."""
    starts = [0, *(match.end() for match in re.finditer(r"[\s,]", line))]
    starts = [start for start in starts if len(line) - start <= _LONGEST_COMPLETED]
    for candidate in candidates:
        for start in starts:
            if unaccented(candidate).startswith(unaccented(f"{line[start:]}x")[:-1]):
                yield Completion(candidate, start - len(line))
                break
