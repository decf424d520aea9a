"""How long a condition lasts, in the words that a table uses."""

import re
from collections.abc import Sequence

from tablewire.client.terminal.names import Names, UnknownName
from tablewire.client.terminal.words import ParseError, Word, excerpt, folded, joined
from tablewire.protocol.frames import JsonObject

_SPAN = re.compile(r"([0-9]{1,9}|an?) ?(round|minute|min|hour)s?")
_TURN = re.compile(
    r"(?:(?:the )?(?P<at>start|end) of )?(?P<who>.+?)(?P<owns>['\u2019]s?)?(?: (?:next )?turn)?",
    re.IGNORECASE,
)


def is_duration(schema: JsonObject) -> bool:
    return {"turn_of", "at", "minutes"}.issubset(schema.get("properties", ()))


def read_span(words: Sequence[Word]) -> tuple[str, int] | None:
    """Read "3 rounds" or "an hour", as a number of "rounds" or of "minutes"."""
    if not (match := _SPAN.fullmatch(folded(joined(words)))):
        return None
    count = int(match[1]) if match[1].isdigit() else 1
    if match[2] == "round":
        return "rounds", count
    return "minutes", count * 60 if match[2] == "hour" else count


def read_duration(arg: str, words: Sequence[Word], names: Names) -> JsonObject:
    """Read "10 minutes", "bram" or "the start of Bram's next turn"."""
    if span := read_span(words):
        unit, count = span
        if unit == "rounds":
            raise ParseError(f"{arg} takes no rounds; give rounds={count}.", words[0].at)
        return {"minutes": count}
    text = joined(words)
    if not (match := _TURN.fullmatch(text)):
        raise ParseError(f"{arg} cannot be {excerpt(text)}.", words[0].at)
    characters = names["character"]
    try:
        who = characters.find(match["who"] + (match["owns"] or ""))
    except UnknownName:
        try:
            who = characters.find(match["who"])
        except UnknownName as error:
            ways = f"{arg} takes such as “end of Bram's turn” or “10 minutes”."
            raise ParseError(f"{error} {ways}", words[0].at) from None
    return {"turn_of": who, "at": (match["at"] or "end").lower()}
