"""The `odds` command: its own args, and the answer in words."""

from collections.abc import Iterator

from tablewire.protocol import View, limits
from tablewire.protocol.frames import JsonObject

_ARGS = {
    "repeat": {"type": "integer", "minimum": 1, "maximum": limits.ODDS_REPEAT},
    "whole_round": {"type": "boolean"},
}


def with_its_args(schema: JsonObject) -> JsonObject:
    return schema | {"properties": schema["properties"] | _ARGS}


def described(odds: JsonObject, state: View) -> Iterator[str]:
    shown = [(state["characters"].get(key), found) for key, found in odds["characters"].items()]
    for who, found in shown:
        if who:
            yield f"{who['name']}: {'; '.join(_clauses(found))}."
    if not shown:
        yield "It would change nobody whose sheet you see."
    elif not odds["exact"]:
        yield f"These are estimates, from {odds['samples']:,} tries."


def _clauses(found: JsonObject) -> Iterator[str]:
    yield ", ".join(f"{status} {_percent(p)}" for status, p in found["status"].items())
    values = {int(value): p for value, p in found["value"].items()}
    if len(values) == 1:
        yield f"health {min(values)}"
    else:
        mean = sum(value * p for value, p in values.items())
        yield f"health {min(values)} to {max(values)}, {mean:.1f} on average"
    for name, figure in found.get("expected", {}).items():
        if figure:
            yield f"{name.replace('_', ' ')} {figure:.1f} on average"
    if "undecided" in found:
        yield f"a choice still to make {_percent(found['undecided'])}"


def _percent(p: float) -> str:
    """What is possible is never 0%, and what is uncertain never 100%."""
    if 0 < p < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < p < 1 else f"{p:.0%}"
