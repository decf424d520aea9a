"""The stored form of tables, changes and events: their fields by name, as JSON.

These field names are part of the store's format. A new field needs a default; renaming or
dropping one needs a migration.
"""

from collections.abc import Iterable
from typing import Any

import orjson
from attrs import evolve
from cattrs import Converter

from tablewire.protocol.fields import UNSET, field_types, per_class
from tablewire.protocol.frames import JsonObject
from tablewire.rules.changes import Change, Part, fields_of
from tablewire.rules.events import Event
from tablewire.rules.game import Game
from tablewire.rules.table import Character, Seat, Table
from tablewire.rules.views import plain_json

_stored = Converter(detailed_validation=False)
_brief = Converter(omit_if_default=True, detailed_validation=False)
_dump_event = _brief.get_unstructure_hook(Event)


def dump_part(value: Any) -> bytes | None:
    return None if value is UNSET else orjson.dumps(value, default=_one_level)


def dump_change(change: Change, after: bytes | None) -> JsonObject:
    """`after` is the dump of that side, which the caller needs for the room's state as well."""
    stored: JsonObject = {"part": change.part, "key": change.key}
    if before := dump_part(change.before):
        stored["before"] = orjson.Fragment(before)
    if after:
        stored["after"] = orjson.Fragment(after)
    return stored


def load_change(game: Game[Any], stored: JsonObject) -> Change:
    part, key = stored["part"], stored["key"]
    before, after = (
        _load(game, part, key, stored[side]) if side in stored else UNSET
        for side in ("before", "after")
    )
    return Change(part, key, before, after)


def load_table(game: Game[Any], parts: Iterable[tuple[Part, str, Any]]) -> Table:
    found: dict[Part, dict[str, Any]] = {"option": {}, "clock": {}, "seat": {}, "character": {}}
    for part, key, value in parts:
        found[part][key] = _load(game, part, key, value)
    options, clock = game.options(**found["option"]), game.clock(**found["clock"])
    return Table(options, clock, found["seat"], found["character"])


def dump_events(events: Iterable[Event]) -> list[JsonObject]:
    return list(map(_dump_event, events))


def load_events(stored: list[JsonObject]) -> list[Event]:
    return _brief.structure(stored, list[Event])


def _one_level(value: Any) -> Any:
    return fields_of(value) if hasattr(value, "__attrs_attrs__") else plain_json(value)


def _load(game: Game[Any], part: Part, key: str, value: Any) -> Any:
    if part == "character":
        who = _stored.structure(value, _character_of(game.sheet))
        conditions = tuple(_stored.structure(held, game.condition) for held in value["conditions"])
        return evolve(who, conditions=conditions)
    if part == "seat":
        return _stored.structure(value, Seat)
    return _stored.structure(
        value, field_types(game.options if part == "option" else game.clock)[key]
    )


@per_class
def _character_of(sheet: Any) -> type[Character[Any]]:
    return Character[sheet]
