"""Words as the value of one arg, by its JSON Schema."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from tablewire.client.terminal.words import ParseError, Word, folded, joined, keyword, unaccented
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.quoting import suggestion

_BOOLEANS = dict.fromkeys(("yes", "true", "on"), True) | dict.fromkeys(
    ("no", "false", "off"), False
)

Names = Mapping[str, Mapping[str, str]]
"""For each value of `x-names` (character, seat), the names by id."""


class Ambiguous(ParseError):
    """The words fit more than one way, so no other reading should be tried in their place."""


def type_of(schema: JsonObject) -> str:
    kind = schema.get("type", "string")
    return str(kind if isinstance(kind, str) else kind[0])


def choices_of(schema: JsonObject) -> list[str]:
    if type_of(schema) == "boolean":
        return ["yes", "no"]
    return [str(choice) for choice in schema.get("enum", ()) if choice is not None]


def is_free_text(schema: JsonObject) -> bool:
    return type_of(schema) == "string" and not {"enum", "x-names"} & schema.keys()


def read_value(arg: str, schema: JsonObject, words: Sequence[Word], names: Names) -> Any:
    text, at, kind = joined(words), words[0].at, type_of(schema)
    if len(words) == 1 and words[0].is_bare("none", "null"):
        if "null" in schema.get("type", ()):
            return None
        if kind in ("array", "object"):
            return [] if kind == "array" else {}
    if kind == "array":
        return _read_list(arg, schema["items"], words, names)
    if schema.get("x-names") in names:
        return find(schema["x-names"], text, names, at)
    if kind == "integer":
        if re.fullmatch(r"[+-]?[0-9]{1,16}", folded(text)):
            return int(folded(text))
        raise ParseError(f"{arg} must be a whole number, not “{text}”.", at)
    if kind == "boolean" and folded(text) in _BOOLEANS:
        return _BOOLEANS[folded(text)]
    if choices := choices_of(schema):
        for choice in choices:
            if keyword(choice) == keyword(text):
                return choice
        hint = suggestion(text, choices) or "."
        wanted = " or ".join(choices) if len(choices) < 10 else f"one such as {choices[0]}"
        raise ParseError(f"{arg} must be {wanted}, not “{text}”{hint}", at)
    if kind == "object":
        raise ParseError(f"Give each part of {arg} by itself, as {arg}.NAME=VALUE.", at)
    if words[0].is_bare(",") or not re.search(schema.get("pattern", ""), text):
        raise ParseError(f"{arg} cannot be “{text}”. {schema.get('description', '')}".strip(), at)
    return text


def find(what: str, text: str, names: Names, at: int = 0) -> str:
    """Give the id of the character or seat that a name means. The strictest match wins."""
    known = names[what]
    matchers: list[Callable[[str, str], bool]] = [
        lambda key, name: name == text,
        lambda key, name: folded(name) == folded(text),
        lambda key, name: key == text,
        lambda key, name: unaccented(name) == unaccented(text),
    ]
    for matches in matchers:
        found = [key for key, name in known.items() if matches(key, name)]
        if len(found) == 1:
            return found[0]
        if found:
            which = ", ".join(f"{key} ({known[key]})" for key in found[:10])
            raise Ambiguous(f"“{text}” could be any of several; use its id: {which}.", at)
    by_first_name = [key for key, name in known.items() if _first_word(name) == unaccented(text)]
    if len(by_first_name) > 1:
        which = ", ".join(known[key] for key in by_first_name[:10])
        raise ParseError(f"There is no {what} just “{text}”; say which of {which}.", at)
    # A first name is enough, but "goblin 3" must never become Goblin 1 and an amount of 3.
    if by_first_name and not known[by_first_name[0]][-1].isdigit():
        return by_first_name[0]
    hint = suggestion(text, known.values(), unaccented) or "."
    raise ParseError(f"There is no {what} “{text}”{hint}", at)


def resembles_a_character(word: str, names: Names) -> bool:
    return bool(suggestion(word, map(_first_word, names["character"].values()), unaccented))


def check_text(arg: str, words: Sequence[Word], siblings: JsonObject) -> None:
    """Refuse unquoted text that holds a choice of another arg, such as "hidden"."""
    choices = [str(choice) for field in siblings.values() for choice in field.get("enum", ())]
    for word in words[1:]:
        if word.is_bare(",", *choices):
            raise Ambiguous(
                f"Is “{word.text}” part of {arg}? If so, put {arg} in quotes; "
                "if not, give the other args as name=value.",
                word.at,
            )


def _first_word(name: str) -> str:
    return unaccented(name).partition(" ")[0]


def _read_list(arg: str, item: JsonObject, words: Sequence[Word], names: Names) -> list[Any]:
    """Take the longest item each time, so that commas between names are optional."""
    values: list[Any] = []
    start = 0
    while start < len(words):
        if values and words[start].is_bare(",", "and") and start + 1 < len(words):
            start += 1
            continue
        longest = len(words) if "x-names" in item else start + 1
        for end in range(min(longest, start + 12), start, -1):
            try:
                values.append(read_value(arg, item, words[start:end], names))
            except ParseError as error:
                if isinstance(error, Ambiguous) or end == start + 1:
                    raise
            else:
                start = end
                break
    return values
