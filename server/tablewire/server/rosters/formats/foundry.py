"""An actor as Foundry's Export Data writes it.

An export has what was typed and not what Foundry derives from it, so a dnd5e actor's armour class,
initiative and saves are worked out here from its abilities, items and standing effects.
"""

import re
from collections import Counter
from math import prod
from typing import Any

from tablewire.server.rosters.defences import DEFENCES, PHYSICAL
from tablewire.server.rosters.formats.creatures import (
    Creature,
    as_number,
    at,
    list_at,
    modifier_at,
    number_at,
    text_at,
)
from tablewire.server.rosters.roster import Cell

_BARS = ("attributes.hp", "health", "hp", "attributes.health")
_INITIATIVE_BONUS = "attributes.init.bonus"
_COUNTERS = {
    "exhaustion": "attributes.exhaustion",
    "death_successes": "attributes.death.success",
    "death_failures": "attributes.death.failure",
}
_ALERT_IN_2014 = 5
_MOST_DEXTERITY = {"light": 99, "medium": 2, "heavy": 0}
# Each way to reckon armour class without armour: its base, and the abilities added to it.
_UNARMOURED = {
    "default": (10, ["dex"]),
    "mage": (13, ["dex"]),
    "draconic": (13, ["dex"]),
    "unarmoredMonk": (10, ["dex", "wis"]),
    "unarmoredBarb": (10, ["dex", "con"]),
    "unarmoredBard": (10, ["dex", "cha"]),
}


def read_actor(entry: Any) -> Creature | None:
    # Before Foundry 10, `system` was `data`.
    root = "system" if at(entry, "system") else "data"
    if not isinstance(at(entry, root), dict) or "name" not in entry:
        return None
    found = Creature(entry)
    found.take("name", "name")
    bars = (f"{root}.{path}" for path in (text_at(entry, "prototypeToken.bar1.attribute"), *_BARS))
    bars_there = [path for path in bars if at(entry, f"{path}.value") is not None]
    usual = [path for path in bars_there if path.removeprefix(f"{root}.") in _BARS]
    bar = next(iter(usual + bars_there), f"{root}.health")
    _take_health(found, bar)
    if at(entry, f"{bar}.temp"):
        found.take("temp", f"{bar}.temp")
    if at(entry, f"{root}.abilities.con") and at(entry, f"{root}.traits.dr"):
        if entry.get("type") == "character":
            found.cells["hero"] = Cell("type", True)
        _Dnd5e(found, root).read()
    return found


def _take_health(found: Creature, bar: str) -> None:
    entry = found.entry
    found.take("max", f"{bar}.max")
    found.take("value", f"{bar}.value")
    change = number_at(entry, f"{bar}.tempmax") or 0
    if change:
        found.figure(
            f"max_hp_{'raised' if change > 0 else 'lowered'}", f"{bar}.tempmax", abs(change)
        )
    now = number_at(entry, f"{bar}.value") or 0
    if not at(entry, f"{bar}.max") and now > 0:
        most = now - change if now > change else now
        found.cells["max"] = Cell(f"{bar}.value", most, now)
        used = f"the current {now} is used" if most == now else f"it is taken to be {most}"
        found.notices.append((f"has no maximum health in the export, so {used}", None))


class _Dnd5e:
    def __init__(self, found: Creature, root: str):
        self._found = found
        self._root = root
        self._system = at(found.entry, root)
        self._items = list_at(found.entry, "items")
        self._classes = [at(item, root) for item in self._items if at(item, "type") == "class"]

    def read(self) -> None:
        found, root = self._found, self._root
        found.figure("armor_class", f"{root}.attributes.ac", self._armour_class())
        found.figure("initiative_bonus", f"{root}.attributes.init", self._initiative())
        save = self._modifier("con") + self._bonus(
            "abilities.con.bonuses.save", "constitution_save"
        )
        save += self._bonus("bonuses.abilities.save", "constitution_save")
        save += self._proficiency() if at(self._system, "abilities.con.proficient") else 0
        found.constitution(f"{root}.abilities.con.value", f"{root}.abilities.con", save)
        found.hit_dice(f"{root}.attributes.hp.formula")
        found.figure("hit_dice", "items", self._hit_dice("levels"))
        for field, trait in zip(DEFENCES, ("dr", "di", "dv"), strict=True):
            found.defence(field, f"{root}.traits.{trait}", self._defence(f"traits.{trait}"))
        self._read_state()

    def _read_state(self) -> None:
        """Read what play has done to the actor, besides its health."""
        found = self._found
        found.figure("hit_dice_spent", "items", self._hit_dice("hd.spent", "hitDiceUsed"))
        for field, path in _COUNTERS.items():
            found.figure(field, f"{self._root}.{path}", at(self._system, path) or None)
        statuses: list[str] = []
        for effect in list_at(found.entry, "effects"):
            if not at(effect, "disabled"):
                # Before Foundry 11, an effect had one status, among its flags.
                named = list_at(effect, "statuses") or [text_at(effect, "flags.core.statusId")]
                statuses += (str(one) for one in named if one not in ("", "exhaustion"))
        if names := ", ".join(dict.fromkeys(statuses)):
            found.notices.append((f"has conditions that are left out: {names[:200]}", None))

    def _hit_dice(self, *paths: str) -> dict[str, int]:
        """Count by size, from the first of these paths at which each class has a number."""
        dice: Counter[str] = Counter()
        for one in self._classes:
            size = text_at(one, "hd.denomination") or text_at(one, "hitDice")
            dice[size] += next(filter(None, (number_at(one, path) for path in paths)), 0)
        return {size: count for size, count in dice.items() if size and count}

    def _modifier(self, ability: str) -> int:
        return modifier_at(self._system, f"abilities.{ability}.value") or 0

    def _proficiency(self) -> int:
        level = sum(number_at(one, "levels") or 0 for one in self._classes)
        return 2 + (max(level or number_at(self._system, "details.cr") or 1, 1) - 1) // 4

    def _initiative(self) -> int:
        ability = text_at(self._system, "attributes.init.ability") or "dex"
        checks = (f"abilities.{ability}.bonuses.check", "bonuses.abilities.check")
        bonuses = (self._bonus(one, "initiative_bonus") for one in (*checks, _INITIATIVE_BONUS))
        return self._modifier(ability) + sum(bonuses) + self._initiative_from_features()

    def _initiative_from_features(self) -> int:
        """The world's edition is not exported, so the hero's classes must tell it."""
        is_alert, proficiency = self._has_flag("initiativeAlert"), self._proficiency()
        if any(text_at(one, "source.rules") == "2024" for one in self._classes):
            return proficiency if is_alert else 0
        half = proficiency // 2 if self._has_flag("jackOfAllTrades") else 0
        if self._has_flag("remarkableAthlete"):
            half = (proficiency + 1) // 2
        return half + (_ALERT_IN_2014 if is_alert else 0)

    def _has_flag(self, name: str) -> bool:
        key = f"flags.dnd5e.{name}"
        values = [str(at(self._found.entry, key)), *self._changes_to(key)]
        return values[-1].casefold() in ("true", "1")

    def _effects_on(self, path: str) -> list[str]:
        return self._changes_to(f"{self._root}.{path}")

    def _changes_to(self, key: str) -> list[str]:
        """Give the values that effects which are switched on have for a field."""
        effects = list(list_at(self._found.entry, "effects"))
        # Before Foundry 11, an actor had its own copy of each of its items' effects.
        copied = {text_at(one, "origin").rpartition(".")[2] for one in effects} - {""}
        for item in self._items:
            is_in_use = at(item, f"{self._root}.equipped") is not False
            if is_in_use and text_at(item, "_id") not in copied:
                effects += (one for one in list_at(item, "effects") if at(one, "transfer"))
        return [
            str(at(change, "value"))
            for effect in effects
            if not at(effect, "disabled")
            for change in list_at(effect, "changes")
            if at(change, "key") == key
        ]

    def _bonus(self, path: str, field: str) -> int:
        total = 0
        for formula in [at(self._system, path), *self._effects_on(path)]:
            for term in filter(None, map(str.strip, str(formula or "")[:200].split("+"))):
                factors = [self._factor(factor.strip()) for factor in term.split("*", 1)]
                if None not in factors:
                    total += prod(factor or 0 for factor in factors)
                else:
                    said = f"has a bonus of {term} to {field.replace('_', ' ')}, which is left out"
                    self._found.notices.append((said, field))
        return total

    def _factor(self, text: str) -> int | None:
        if ability := re.fullmatch(r"@abilities\.(\w+)\.mod", text):
            return self._modifier(ability[1])
        return self._proficiency() if text in ("@prof", "@attributes.prof") else as_number(text)

    def _armour_class(self) -> int | None:
        ways = [
            text_at(self._system, "attributes.ac.calc"),
            *self._effects_on("attributes.ac.calc"),
        ]
        way, flat = ways[-1], number_at(self._system, "attributes.ac.flat")
        if way in ("flat", ""):
            return flat or number_at(self._system, "attributes.ac.value")
        worn = self._worn()
        shield = worn.pop("shield", (0, None))[0]
        if way == "natural":
            base = flat or 10
        elif way not in _UNARMOURED:
            said = "has a formula for armour class, which is left out"
            self._found.notices.append((said, "armor_class"))
            return None
        elif worn:
            kind, (base, most) = next(iter(worn.items()))
            if kind != "heavy":
                base += min(self._modifier("dex"), _MOST_DEXTERITY[kind] if most is None else most)
        else:
            base, abilities = _UNARMOURED[way]
            base += sum(map(self._modifier, abilities))
        return base + shield + self._bonus("attributes.ac.bonus", "armor_class")

    def _worn(self) -> dict[str, tuple[int, int | None]]:
        """Give each kind of armour that is equipped, with its value and its limit on Dexterity."""
        worn = {}
        for item in (at(item, self._root) for item in self._items):
            kind = text_at(item, "type.value") or text_at(item, "armor.type")
            if at(item, "equipped") and kind in (*_MOST_DEXTERITY, "shield"):
                value = sum(
                    number_at(item, f"armor.{key}") or 0 for key in ("value", "magicalBonus")
                )
                worn[kind] = value, number_at(item, "armor.dex")
        return worn

    def _defence(self, trait: str) -> str:
        types = [*map(str, list_at(self._system, f"{trait}.value"))]
        types += self._effects_on(f"{trait}.value")
        clauses = [text_at(self._system, f"{trait}.custom")]
        if bypasses := list_at(self._system, f"{trait}.bypasses"):
            words = {"mgc": "magical", "sil": "silvered", "ada": "adamantine"}
            unless = " or ".join(words.get(str(key), str(key)) for key in bypasses)
            if physical := [kind for kind in types if kind in PHYSICAL]:
                clauses.append(f"{', '.join(physical)} unless the attack is {unless}")
            types = [kind for kind in types if kind not in PHYSICAL]
        return "; ".join([*types, *clauses])
