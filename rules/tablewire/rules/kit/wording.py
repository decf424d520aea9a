"""Small pieces of the sentences in events."""

from collections.abc import Iterable, Mapping
from typing import Any

from tablewire.rules.state.table import Clock, has_core_field


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Give "1 mark" or "2 marks"."""
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def plus(modifier: int) -> str:
    """Give " + 2" or " - 1" to follow a roll, and nothing for 0."""
    return f" {'+' if modifier > 0 else '-'} {abs(modifier)}" if modifier else ""


def moved(what: str, before: int, after: int) -> str:
    """Give "Health 5 → 3" or "Health stays at 5"."""
    return f"{what} stays at {after}" if before == after else f"{what} {before} → {after}"


def listed(parts: Iterable[str]) -> str:
    """Give "a, b and c"."""
    *most, last = parts
    return f"{', '.join(most)} and {last}" if most else last


def spoken(name: str) -> str:
    return name.replace("_", " ")


def differences(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    """Give "health 2 → 5" for each field that differs."""
    return [
        f"{spoken(name)} changed"
        if isinstance(new, dict | list)
        else f"{spoken(name)} {_shown(before[name])} → {_shown(new)}"
        for name, new in after.items()
        if new != before[name]
    ]


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


def round_shown(clock: Clock, number: int | None = None) -> int:
    """Give a round, or else the present one, as people count it: from 1 in each fight."""
    number = clock.round if number is None else number
    in_a_fight = has_core_field(type(clock), "combat_round") and clock.combat_round
    return number - clock.round + clock.combat_round if in_a_fight else number
