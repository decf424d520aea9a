"""One hit of several types, as a table says it: 1d8+4 piercing and 3d6 poison."""

from collections.abc import Sequence

from tablewire.client.terminal.names import Names
from tablewire.client.terminal.positional import PositionalReader
from tablewire.client.terminal.values import choices_of, looks_like_dice
from tablewire.client.terminal.words import ParseError, Word
from tablewire.protocol.frames import JsonObject

_JOINERS = (",", "and", "plus", "+")


def is_parts(schema: JsonObject) -> bool:
    return {"amount", "type"}.issubset(schema.get("items", {}).get("properties", ()))


def read_parts(schema: JsonObject, words: Sequence[Word], names: Names) -> list[JsonObject]:
    first, further = split_off_parts(schema, words)
    reader = PositionalReader(schema["items"]["properties"], ["amount"], names)
    return [reader.read(["amount"], part) for part in (first, *further)]


def split_off_parts(
    schema: JsonObject, words: Sequence[Word]
) -> tuple[list[Word], list[list[Word]]]:
    """Take out each "and 3d6 poison" that follows a type. Give the other words, and those."""
    types = choices_of(schema["items"]["properties"]["type"])
    rest: list[Word] = []
    parts: list[list[Word]] = []
    start = 0
    while start < len(words):
        if rest and rest[-1].is_bare(*types) and words[start].is_bare(*_JOINERS):
            ends = (end for end in range(start + 1, len(words)) if words[end].is_bare(*types))
            if (end := next(ends, 0)) and looks_like_dice(words[start + 1 : end]):
                parts.append(list(words[start + 1 : end + 1]))
                start = end + 1
                continue
        rest.append(words[start])
        start += 1
    return rest, parts


def gather_parts(
    args: JsonObject, schema: JsonObject, further: list[list[Word]], names: Names
) -> None:
    """The amount and type that were read as args become the first of `parts`."""
    first = {name: args.pop(name) for name in schema["items"]["properties"] if name in args}
    if "type" not in first:
        raise ParseError("Give each part its amount and type: 1d8+4 piercing and 3d6 poison.")
    args["parts"] = [first, *(part for one in further for part in read_parts(schema, one, names))]
