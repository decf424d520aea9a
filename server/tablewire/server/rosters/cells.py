"""Between a cell's text and the JSON that a field takes."""

import re
import unicodedata
from contextlib import suppress
from decimal import Decimal
from typing import Any

import orjson

from tablewire.protocol.frames import JsonObject
from tablewire.server.rosters.headings import squeezed


class BadCell(Exception):
    """Its text says what is wrong with the value."""


# A terminal's colour codes, and the characters that a workbook cannot hold.
_UNWRITABLE = re.compile(r"\x1b\[[\d;]*m|[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_PADDING = " \t\n\u2007\u2009\u200b\u200e\u200f\u202f\u2060\u3000\ufeff"
_FORMULA = re.compile(r"'*[=+\-@\uff1d\uff0b\uff0d\uff20]")
_YES = ("yes", "y", "true", "1", "x", "on", "ja", "wahr", "oui", "vrai", "✓", "✔")
_NO = ("no", "n", "false", "0", "off", "nein", "falsch", "non", "faux")
_NOTHING = ("none", "null")
_NO_VALUE = ("-", "\u2013", "\u2014", "n/a", "na")

_GROUPED = re.compile(r"(\d{1,3}(?:([., '\u2019])\d{3})(?:\2\d{3})*)(?:(?!\2)[.,](\d*))?")
_PLAIN = re.compile(r"\d+(?:[.,]\d*)?(?:e[+-]?\d{1,2})?")
_DATE = re.compile(r"\d{1,4}([-./])\d\d?\1\d{1,4}\b.*|\d\d?[-. ]+[a-z]{3}\.?|[a-z]{3}[- ]\d\d")
_DICE_LENGTH = 200
# As in "7 (2d6)", "12 (15 with a ward)" and "12 hp".
_REMARK = re.compile(r"(?<=\d) ?(\([^()]*\)|hp)$")
_SECOND_NUMBER = re.compile(r".*\d.*\(.*\d.*\)")
_HAS_A_SECOND_NUMBER = "has a second number in brackets; write one, or for health a pair like 9/12"
_HIT_DICE = re.compile(r"\([^()]*(d\d|hd\b|hit dice)")
# As in "9 (max 12)" and "12 (+5 temp)".
_LABELLED = re.compile(r" ?\( ?([a-z .:]*?) ?\+?(\d[\d.,]*) ?([a-z .]*)\)")
_LABELS = {
    **dict.fromkeys(("max", "maximum", "of", "outof", "total"), "max"),
    **dict.fromkeys(("temp", "temporary"), "temp"),
}
_PAIR = re.compile(r"(.+?)(?: ?[:=] ?| )([^ :=]+)")


def tidy(text: str) -> str:
    """Give a text as it is read from a cell."""
    text = _UNWRITABLE.sub("", re.sub(r"\r\n?", "\n", text))
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").strip(_PADDING)


def guarded(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would take for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def is_no_value(value: Any) -> bool:
    """Tell whether a cell that is not free text has been left empty, perhaps with a dash."""
    return value is None or (isinstance(value, str) and value.casefold() in ("", *_NO_VALUE))


def whole_number(value: Any, decimal_mark: str = ".") -> int:
    if type(value) is int:
        return value
    text = _without_remark(_folded(str(value)[:100]))
    digits = text[1:].lstrip() if text.startswith(("+", "-")) else text
    if (grouped := _GROUPED.fullmatch(digits)) and not digits.startswith("0"):
        if re.fullmatch(rf"\d+{re.escape(decimal_mark)}000", digits):
            raise BadCell(f"could be {digits[:-4]} or {digits[:-4]}000; write it as one of those")
        number = Decimal(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")
    elif _PLAIN.fullmatch(digits):
        number = Decimal(digits.replace(",", "."))
    elif _DATE.fullmatch(text):
        raise BadCell("is a date, which a spreadsheet makes of 9/12; format the column as text")
    elif _SECOND_NUMBER.fullmatch(text):
        raise BadCell(_HAS_A_SECOND_NUMBER)
    else:
        raise BadCell("must be a whole number")
    if number != int(number) or number >= 2**53:
        raise BadCell("must be a whole number" if number < 2**53 else "is too large")
    return -int(number) if text.startswith("-") else int(number)


def _without_remark(text: str) -> str:
    """A second number stays, to be refused, if it may be the first one's maximum.

    It cannot be if it says what else it is, or follows a bonus as in "+2 (12)".
    """
    remark = _REMARK.search(text)
    if not remark:
        return text
    words = set(re.findall("[a-z]+", remark[0])) - {"hp"}
    is_explained = words.isdisjoint(_LABELS) and (words or text.startswith(("+", "-")))
    return text[: remark.start()] if is_explained or not re.search(r"\d", remark[0]) else text


def health_figures(value: Any, decimal_mark: str = ".") -> dict[str, int]:
    """Give the "value", "max" and "temp" that a cell has, or "health" for a number by itself."""
    text, figures = _folded(str(value)[:100]), {}
    for remark in _LABELLED.finditer(text):
        figure = _LABELS.get(squeezed(remark[1] + remark[3]).removesuffix("hp"))
        if figure and figure not in figures:
            figures[figure] = whole_number(remark[2], decimal_mark)
            text = text.replace(remark[0], "", 1)
    if _SECOND_NUMBER.fullmatch(text) and not _HIT_DICE.search(text):
        raise BadCell(_HAS_A_SECOND_NUMBER)
    parts = re.split(r"(?:/| of )(?![^(]*\))", text)
    if len(parts) == 2 and "max" not in figures:
        text, figures["max"] = parts[0], whole_number(parts[1], decimal_mark)
    return {"value" if "max" in figures else "health": whole_number(text, decimal_mark)} | figures


def yes_or_no(value: Any) -> bool:
    word = str(value).casefold()
    if word not in _YES + _NO:
        raise BadCell("must be yes or no")
    return word in _YES


def choice(text: str, choices: list[Any]) -> Any:
    """Give the choice as it is spelt, or else the text, for decoding to refuse."""
    alike = (one for one in choices if isinstance(one, str) and squeezed(one) == squeezed(text))
    return text if text in choices else next(alike, text)


def read_value(value: Any, schema: JsonObject, decimal_mark: str = ".") -> Any:
    """Read a cell as the field's type. Its bounds are left to decoding."""
    kind = _kind(schema)
    if not isinstance(value, str):
        return whole_number(value) if kind == "integer" else value
    if value.casefold() in _NOTHING and value not in schema.get("enum", ()):
        if "null" in schema["type"]:
            return None
        if kind in ("array", "object"):
            return [] if kind == "array" else {}
    if value.startswith(("[", "{", '"')):
        with suppress(orjson.JSONDecodeError):
            return orjson.loads(value)
    match kind:
        case "integer":
            return whole_number(value, decimal_mark)
        case "boolean":
            return yes_or_no(value)
        case "array":
            return [read_value(item, schema["items"]) for item in items_in(value)]
        case "object":
            return _mapping(value, schema)
    return choice(value, schema.get("enum", []))


def write_value(value: Any, schema: JsonObject) -> str | int:
    """Give a cell that reads back as this value: as people write it if that does, else JSON."""
    if type(value) is int:
        return value
    text = _worded(value)
    with suppress(BadCell):
        if not is_no_value(text) and read_value(tidy(text), schema) == value:
            return text
    return orjson.dumps(value).decode()


def _folded(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold().strip().removeprefix("'")
    return re.sub("[\u2212\u2013]", "-", text)


def _kind(schema: JsonObject) -> str:
    kinds = schema.get("type", "string")
    return kinds if isinstance(kinds, str) else kinds[0]


def items_in(text: str) -> list[str]:
    return [item.strip() for item in re.split(r"[,;\n]", text) if item.strip()]


def _mapping(text: str, schema: JsonObject) -> JsonObject:
    values = schema.get("properties") or schema["additionalProperties"]
    keys = schema.get("propertyNames", {}).get("enum", [])
    takes_only_dice = keys and all(re.fullmatch(r"d\d+", key) for key in keys)
    if takes_only_dice or _is_dice_formula(_folded(text)):
        return _counted_dice(text)
    found = {}
    for item in items_in(text):
        pair = _PAIR.fullmatch(item[:200])
        if not pair:
            raise BadCell("must be names with values, as in “Stealth: 2, Lore: 1”")
        field = values.get(pair[1], {"type": "string"}) if "properties" in schema else values
        found[choice(pair[1], keys)] = read_value(pair[2], {"type": "string"} | field)
    return found


def _is_dice_formula(text: str) -> bool:
    dice = r"(\d{1,4} ?d\d{1,3}\b[\s,;+]*)+(?:[-+]? ?\d{1,4})?"
    return len(text) <= _DICE_LENGTH and bool(re.fullmatch(dice, text))


def _counted_dice(text: str) -> dict[str, int]:
    """Read "3d10 + 2d6 + 10", or "d10: 3, d6: 2" as an export has it."""
    formula = _folded(text).strip("()")
    pairs = [re.fullmatch(r"(d\d{1,3}) ?[:= ] ?(\d{1,7})", item) for item in items_in(formula)]
    if pairs and all(pairs):
        return {pair[1]: int(pair[2]) for pair in pairs if pair}
    if not _is_dice_formula(formula):
        raise BadCell("must give how many dice of each size, as in “3d10 + 2d6”")
    return dice_by_size(formula)


def dice_by_size(formula: str) -> dict[str, int]:
    """Give {"d10": 3, "d6": 2} for "3d10 + 2d6 + 10"."""
    found: dict[str, int] = {}
    for count, size in re.findall(r"\b(\d{1,4}) ?(d\d{1,3})\b", formula[:_DICE_LENGTH].casefold()):
        found[size] = found.get(size, 0) + int(count)
    return found


def _worded(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or value in ([], {}):
        return "none"
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_worded(item)}" for key, item in value.items())
    return ", ".join(map(_worded, value)) if isinstance(value, list) else str(value)
