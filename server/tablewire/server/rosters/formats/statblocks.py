"""Improved Initiative's statblocks and whole export, and Open5e's creatures."""

import re
from collections.abc import Iterator
from typing import Any

import orjson

from tablewire.protocol.quoting import quoted
from tablewire.server.rosters.defences import DEFENCES, PHYSICAL
from tablewire.server.rosters.formats.creatures import (
    Creature,
    at,
    list_at,
    modifier_at,
    number_at,
    text_at,
)
from tablewire.server.rosters.roster import Cell, unreadable

_ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
_SAVED = re.compile(r"(ImprovedInitiative\.)?(Creatures|PersistentCharacters|PlayerCharacters)\..+")


def saved_statblocks(export: dict[str, Any]) -> Iterator[Any]:
    """A whole export has a key for each. Those from a browser's local storage hold JSON text."""
    for key, saved in export.items():
        if _SAVED.fullmatch(key):
            try:
                yield orjson.loads(saved) if isinstance(saved, str) else saved
            except orjson.JSONDecodeError:
                raise unreadable(f"The export's entry {quoted(key)} is damaged.") from None


def read_improved_initiative(entry: Any) -> Creature | None:
    block = "StatBlock." if at(entry, "StatBlock.HP") else ""
    if not isinstance(at(entry, f"{block}HP"), dict):
        return None
    found = Creature(entry)
    found.take("name", "Name" if text_at(entry, "Name") else f"{block}Name")
    found.take("max", f"{block}HP.Value")
    if block:
        found.take("value", "CurrentHP")
        found.take("secret_note", "Notes")
    if text_at(entry, f"{block}Player") == "player":
        found.cells["hero"] = Cell("Player", True)
    found.figure("armor_class", f"{block}AC.Value", at(entry, f"{block}AC.Value"))
    # Its modifier is on top of Dexterity's.
    dexterity = modifier_at(entry, f"{block}Abilities.Dex") or 0
    extra = number_at(entry, f"{block}InitiativeModifier") or 0
    found.figure("initiative_bonus", f"{block}InitiativeModifier", dexterity + extra)
    saves = list_at(entry, f"{block}Saves")
    save = next((one for one in saves if text_at(one, "Name").casefold().startswith("con")), None)
    found.constitution(f"{block}Abilities.Con", f"{block}Saves", number_at(save, "Modifier"))
    found.hit_dice(f"{block}HP.Notes")
    for field in DEFENCES:
        path = f"{block}Damage{field.capitalize()}"
        found.defence(field, path, text_at(entry, path))
    return found


def read_open5e(record: Any) -> Creature | None:
    """Read a record of the data files, or a creature as either version of the API gives it."""
    entry = at(record, "fields") or record
    if not isinstance(entry, dict) or "hit_points" not in entry:
        return None

    def first(*paths: str) -> str:
        return next((path for path in paths if at(entry, path) is not None), paths[0])

    def score(ability: str) -> str:
        return first(f"ability_score_{ability}", f"ability_scores.{ability}", ability)

    def save(ability: str) -> str:
        return first(f"saving_throw_{ability}", f"saving_throws.{ability}", f"{ability}_save")

    found = Creature(entry)
    found.take("name", "name")
    found.take("max", "hit_points")
    found.figure("armor_class", "armor_class", entry.get("armor_class"))
    initiative = number_at(entry, "initiative_bonus")
    if initiative is None:
        initiative = modifier_at(entry, score("dexterity"))
    found.figure("initiative_bonus", "initiative_bonus", initiative)
    # Some records have six zeros where the others have nothing.
    is_blank = {number_at(entry, save(one)) for one in _ABILITIES} == {0}
    bonus = None if is_blank else number_at(entry, save("constitution"))
    found.constitution(score("constitution"), save("constitution"), bonus)
    found.hit_dice("hit_dice")
    for field in DEFENCES:
        path = first(f"damage_{field}", f"resistances_and_immunities.damage_{field}")
        found.defence(field, path, _open5e_defence(entry, path, field))
    return found


def _open5e_defence(entry: dict[str, Any], path: str, field: str) -> str:
    """The list of types leaves out their riders, which only the text for display has."""
    if shown := text_at(entry, f"{path}_display"):
        return shown
    flags = {"resistances": "resistance", "immunities": "immunity"}
    has_rider = entry.get(f"nonmagical_attack_{flags.get(field)}")
    types = [
        kind if isinstance(kind, str) else text_at(kind, "key") for kind in list_at(entry, path)
    ]
    if has_rider:
        always = ", ".join(kind for kind in types if kind not in PHYSICAL)
        return f"{always}; {', '.join(PHYSICAL)} from nonmagical attacks"
    return ", ".join(types) or text_at(entry, path)
