"""Carrying a character to another room, with all that cannot be typed: decks, injuries, timers."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, get_args

import attrs
from attrs import evolve, frozen

from tablewire.protocol import BadArgs, Refusal, limits
from tablewire.protocol.constraints import Tag
from tablewire.protocol.decoding import decode_some
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.introspection import field_types, per_class
from tablewire.protocol.quoting import quoted
from tablewire.protocol.requests import decode_name
from tablewire.rules.kit.rulebook import AnyRulebook
from tablewire.rules.parts.part import from_json
from tablewire.rules.state.plain import fields_of, plain_json
from tablewire.rules.state.table import Character, Clock, Condition, Until

_CORE_TIMES = {(Condition, "last_round"): "round", (Until, "minute"): "minutes"}


@frozen
class Carried:
    """A sheet and conditions as they are stored, and the clock by which their times are told."""

    game: str
    clock: Mapping[str, int]
    sheet: JsonObject
    conditions: tuple[JsonObject, ...] = ()


def packed(game: AnyRulebook, clock: Clock, who: Character[Any]) -> Carried:
    conditions = tuple(map(plain_json, who.conditions))
    return Carried(game.id, dict(_hands(clock)), plain_json(who.sheet), conditions)


def unpacked(
    game: AnyRulebook, clock: Clock, carried: Carried, who: Character[Any]
) -> Character[Any]:
    """Give `who` the carried sheet and conditions. What had 10 minutes to go still has."""
    if carried.game != game.id:
        why = f"is from the game {quoted(carried.game)}; delete this column to import the rest"
        raise BadArgs(why, field="carried")
    gains = {name: now - carried.clock.get(name, now) for name, now in _hands(clock)}
    try:
        sheet = _loaded(carried.sheet, game.sheet)
        conditions = tuple(_loaded(held, game.condition) for held in carried.conditions)
        for held in conditions:
            decode_name(held.name, BadArgs)
        who = evolve(who, sheet=_later(sheet, gains), conditions=_later(conditions, gains))
        bar = game.bar(who.sheet)
        game.view_of(who)
        is_sound = 0 <= bar.value <= bar.max and len(conditions) <= limits.LIST_ON_A_SHEET
    except Exception:
        # A game's code may raise anything at a sheet that its rules could not have made.
        is_sound = False
    if not is_sound:
        raise BadArgs("has been altered; empty this cell to import the rest", field="carried")
    return who


def as_typed(game: AnyRulebook, who: Character[Any]) -> JsonObject:
    """Give those fields of the game's entry that a character's sheet shows."""
    shown = plain_json(who.sheet) | plain_json(game.view_of(who))
    typed = {}
    for name in field_types(game.entry):
        with suppress(KeyError, Refusal):
            decode_some(game.entry, {name: shown[name]}, at="")
            typed[name] = shown[name]
    return typed


def _hands(clock: Clock) -> Iterator[tuple[str, int]]:
    return ((name, now) for name, now in fields_of(clock).items() if type(now) is int)


def _loaded(stored: JsonObject, kind: type) -> Any:
    """Loading coerces, and so is checked by writing the value out again."""
    value: Any = from_json(stored, kind)
    if not _is_within(stored, plain_json(value)):
        raise ValueError(stored)
    return value


def _is_within(stored: Any, written: Any) -> Any:
    """A later version may have added fields."""
    if isinstance(stored, dict) and isinstance(written, dict):
        return all(key in written and _is_within(stored[key], written[key]) for key in stored)
    if isinstance(stored, list) and isinstance(written, list):
        return len(stored) == len(written) and all(map(_is_within, stored, written))
    return set(stored) == written if isinstance(written, set | frozenset) else stored == written


def _later(value: Any, gains: Mapping[str, int]) -> Any:
    if isinstance(value, tuple):
        return tuple(_later(item, gains) for item in value)
    if not attrs.has(type(value)):
        return value
    fields = {name: _later(inner, gains) for name, inner in fields_of(value).items()}
    for name, hand, never in _times_in(type(value)):
        if type(fields[name]) is int and fields[name] != never:
            fields[name] += gains.get(hand, 0)
    return evolve(value, **fields)


@per_class
def _times_in(kind: type) -> list[tuple[str, str, Any]]:
    """Give each field that is a time, its field of the clock, and its default, which is no time."""
    core = {name: hand for (owner, name), hand in _CORE_TIMES.items() if issubclass(kind, owner)}
    return [
        (field.name, hand, field.default)
        for field in attrs.fields(kind)
        if (hand := _marked_hand(field_types(kind)[field.name]) or core.get(field.name))
    ]


def _marked_hand(annotation: Any) -> str | None:
    if isinstance(annotation, Tag):
        return str(annotation.value) if annotation.key == "clock" else None
    return next(filter(None, map(_marked_hand, get_args(annotation))), None)
