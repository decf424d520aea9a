"""Resistances, immunities and vulnerabilities, as statblocks word them."""

import html
import re
import unicodedata

from tablewire.server.rosters.cells import BadCell, is_no_value, items_in

DEFENCES = ("resistances", "immunities", "vulnerabilities")
PHYSICAL = ("bludgeoning", "piercing", "slashing")
DAMAGE_TYPES = (
    *("acid", "cold", "fire", "force", "lightning", "necrotic", "poison", "psychic", "radiant"),
    *("thunder", *PHYSICAL),
)
_MOST_CHARACTERS = 1000


def split_defence(text: str) -> tuple[list[str], list[str]]:
    """Give the damage types that always count, and the phrases that have a rider.

    In "cold, bludgeoning, piercing, and slashing from nonmagical attacks", only cold is certain.
    """
    types: list[str] = []
    riders = []
    for clause in html.unescape(text[:_MOST_CHARACTERS]).split(";"):
        # Some of Open5e's records have the text "False" where others have nothing.
        if is_no_value(clause.strip()) or clause.strip().casefold() in ("false", "none", "null"):
            continue
        parts = [part.strip() for part in re.split(r",(?![^(]*\))", clause) if part.strip()]
        covered = _covered_by_riders(parts)
        for index, part in enumerate(parts):
            types += [] if index in covered else _named(part)
        if covered:
            riders.append(", ".join(parts[index] for index in sorted(covered)))
    return list(dict.fromkeys(types)), riders


def split_typed_defence(text: str) -> tuple[list[str], list[str]]:
    """A word by itself is a slip and no rider, so it stays among the types, to be refused."""
    if len(text) > _MOST_CHARACTERS:
        raise BadCell(f"is longer than {_MOST_CHARACTERS:,} characters")
    text = re.sub(" ?/ ?", ", ", text)
    items = items_in(text)
    if not any(" " in item for item in items):
        return items, []
    types, phrases = split_defence(text.replace("\n", ";"))
    riders = []
    for phrase in phrases:
        words = phrase.split(", ")
        if any(" " in word for word in words):
            riders.append(phrase)
        else:
            types += words
    return types, riders


def rider_note(field: str, riders: list[str]) -> str:
    return f"{field.capitalize()}, not applied: {'; '.join(riders)}."


def _named(part: str) -> list[str]:
    words = re.findall(r"[^\s.&]+", unicodedata.normalize("NFKC", part).casefold())
    return [word for word in words if word not in ("and", "damage")]


def _covered_by_riders(parts: list[str]) -> set[int]:
    """Give the places of the parts that have a rider, or that share the rider of another."""
    covered = set()
    physical = {index for index, part in enumerate(parts) if set(_named(part)) & set(PHYSICAL)}
    for index, part in enumerate(parts):
        if set(_named(part)) <= set(DAMAGE_TYPES):
            continue
        covered.add(index)
        closes_a_list = re.match("(and|or) ", part.casefold())
        if index in physical or ("magic" in part and not closes_a_list):
            covered |= physical
        elif closes_a_list:
            covered |= set(range(index))
    return covered
