"""Words as the value of one arg, by its JSON Schema."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

from tablewire.client.terminal.names import Names, UnknownName
from tablewire.client.terminal.words import (
    Ambiguous,
    ParseError,
    Word,
    excerpt,
    folded,
    joined,
    keyword,
)
from tablewire.protocol import limits
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.quoting import suggestion

_BOOLEANS = dict.fromkeys(("yes", "true", "on"), True) | dict.fromkeys(
    ("no", "false", "off"), False
)

_TERM = r"(?:\( ?)*(?:[0-9]*d(?:[0-9]+|%)|[0-9]+)(?: ?\))*"
# Only to tell where the dice end among the words. The server reads them.
_DICE = re.compile(rf"[+-]?{_TERM}(?: ?[-+*/x\u00d7\u00f7\u00b7\u2044\u2215] ?{_TERM})*")


def type_of(schema: JsonObject) -> str:
    kind = schema.get("type", "string")
    return str(kind if isinstance(kind, str) else kind[0])


def choices_of(schema: JsonObject) -> list[str]:
    if type_of(schema) == "boolean":
        return ["yes", "no"]
    return [str(choice) for choice in schema.get("enum", ()) if choice is not None]


def is_free_text(schema: JsonObject) -> bool:
    return type_of(schema) == "string" and not {"enum", "x-names"} & schema.keys()


def is_number(schema: JsonObject) -> bool:
    return type_of(schema) in ("integer", "number")


def looks_like_dice(words: Sequence[Word]) -> bool:
    return bool(_DICE.fullmatch(folded(joined(words))))


def dice_in_place_of(arg: str, fields: JsonObject) -> str | None:
    """Give the arg that takes dice where this one takes a number, as `dice` does for `amount`."""
    others = fields[arg].get("x-unless", ())
    return next((other for other in others if "x-dice" in fields.get(other, {})), None)


def read_arg(arg: str, fields: JsonObject, words: Sequence[Word], names: Names) -> JsonObject:
    """Give an arg with its value, or if dice were typed for an amount, the arg for those."""
    try:
        return {arg: read_value(arg, fields[arg], words, names)}
    except ParseError as error:
        if not (other := dice_in_place_of(arg, fields)):
            raise
        if looks_like_dice(words):
            return {other: joined(words)}
        raise ParseError(f"{error} Dice such as 2d6+3 will do too.", error.at) from None


def read_value(arg: str, schema: JsonObject, words: Sequence[Word], names: Names) -> Any:
    text, at, kind = joined(words), words[0].at, type_of(schema)
    if len(words) == 1 and words[0].is_bare("none", "null"):
        if "null" in schema.get("type", ()):
            return None
        if kind in ("array", "object"):
            return [] if kind == "array" else {}
    if kind == "array":
        values, _, error = read_list_prefix(arg, schema, words, names)
        if error:
            raise error
        return values
    if schema.get("x-names") in names:
        return names[schema["x-names"]].find(text, at)
    if kind == "integer":
        if re.fullmatch(r"[+-]?[0-9]{1,16}", folded(text)):
            return int(folded(text))
        raise ParseError(f"{arg} must be a whole number, not {excerpt(text)}.", at)
    if kind == "number":
        if match := re.fullmatch(r"[+-]?[0-9]{1,16}(\.[0-9]{1,16})?", folded(text)):
            return float(match[0]) if match[1] else int(match[0])
        raise ParseError(f"{arg} must be a number, not {excerpt(text)}.", at)
    if kind == "boolean" and folded(text) in _BOOLEANS:
        return _BOOLEANS[folded(text)]
    if choices := choices_of(schema):
        for choice in choices:
            if keyword(choice) == keyword(text):
                return choice
        hint = suggestion(text, choices) or "."
        wanted = " or ".join(choices) if len(choices) < 10 else f"one such as {choices[0]}"
        raise ParseError(f"{arg} must be {wanted}, not {excerpt(text)}{hint}", at)
    if kind == "object":
        raise ParseError(f"Give each part of {arg} by itself, as {arg}.NAME=VALUE.", at)
    if words[0].is_bare(",") or not re.search(schema.get("pattern", ""), text):
        raise ParseError(
            f"{arg} cannot be {excerpt(text)}. {schema.get('description', '')}".strip(), at
        )
    return text


def check_text(arg: str, words: Sequence[Word], siblings: JsonObject) -> None:
    """Refuse unquoted text that holds a choice of another arg, such as "hidden"."""
    choices = [str(choice) for field in siblings.values() for choice in field.get("enum", ())]
    if "claimable" in siblings and words[-1].is_bare("claimable"):
        choices.append("claimable")
    for word in words[1:]:
        if word.is_bare(",", *choices):
            raise Ambiguous(
                f"Is “{word.text}” part of {arg}? If so, put {arg} in quotes; "
                "if not, give the other args as name=value.",
                word.at,
            )


def check_note(
    arg: str, words: Sequence[Word], siblings: JsonObject, after: Sequence[Word] = ()
) -> None:
    """A "secret" that is misplaced or misspelt must not become part of a note that is not."""
    if "secret" not in siblings or siblings[arg].get("maxLength") != limits.NOTE_LENGTH:
        return
    if len(words) == 1 and words[0].quoted:
        return
    ends = (words[0], words[-1], *after)
    if any(end.quoted or get_close_matches(folded(end.text), ["secret"], 1, 0.7) for end in ends):
        raise Ambiguous(f"Put all of {arg} in quotes, with secret after it if it is one.")


def read_list_prefix(
    arg: str, schema: JsonObject, words: Sequence[Word], names: Names
) -> tuple[list[Any], int, ParseError | None]:
    """Read as many items as there are. Give them, the words used, and why it stopped short."""
    values: list[Any] = []
    start = 0
    while start < len(words):
        if values and words[start].is_bare(",", "and") and start + 1 < len(words):
            start += 1
            continue
        try:
            if group := _read_group(schema["items"], words, start, names):
                members, start = group
                values += [key for key in members if key not in values]
                continue
            value, end = _read_item(arg, schema["items"], words, start, names)
        except ParseError as error:
            return values, start, error
        if len(values) == schema.get("maxItems"):
            return values, start, Ambiguous(f"{arg} takes at most {len(values)}.", words[start].at)
        values.append(value)
        start = end
    return values, start, None


def _read_group(
    item: JsonObject, words: Sequence[Word], start: int, names: Names
) -> tuple[list[str], int] | None:
    """Read "all of Ambush". A group's bare name could be taken for a character's."""
    opening = joined(words[start : start + 2])
    if item.get("x-names") != "character" or folded(opening) != "all of" or not words[start + 2 :]:
        return None
    groups, first = names["group"], start + 2
    if any(joined(words[start:end]) in names["character"] for end in range(first, first + 9)):
        return None
    for end in range(min(first + groups.most_words, len(words)), first, -1):
        if (text := joined(words[first:end])) in groups:
            return names.members_of(groups.find(text)), end
    raise groups.unknown(words[first].text, words[first].at)


def _read_item(
    arg: str, item: JsonObject, words: Sequence[Word], start: int, names: Names
) -> tuple[Any, int]:
    """Take the longest name that fits, so that commas between names are optional."""
    index = names.get(item.get("x-names", ""))
    for end in range(min(start + index.most_words, len(words)), start + 1, -1) if index else ():
        try:
            return read_value(arg, item, words[start:end], names), end
        except UnknownName:
            continue
    return read_value(arg, item, words[start : start + 1], names), start + 1
