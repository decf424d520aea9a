"""The stored form of tables, changes and events: their fields by name, as JSON.

These field names are part of the store's format. A new field needs a default; renaming or
dropping one needs a migration.
"""

from collections.abc import Iterable
from typing import Any

import orjson
from cattrs import Converter

from tablewire.protocol.fields import UNSET
from tablewire.protocol.frames import JsonObject
from tablewire.rules.kit.rulebook import AnyRulebook
from tablewire.rules.parts import PARTS
from tablewire.rules.parts.tables import table_from
from tablewire.rules.state.events import Event
from tablewire.rules.state.plain import fields_of, plain_json
from tablewire.rules.state.table import Change, Table

_events = Converter(omit_if_default=True, detailed_validation=False)
_dump_event = _events.get_unstructure_hook(Event)


def dump_entry(value: Any) -> bytes | None:
    return None if value is UNSET else orjson.dumps(value, default=_one_level)


def dump_change(change: Change, after: bytes | None) -> JsonObject:
    """`after` is `dump_entry(change.after)`, which the caller has made already."""
    stored: JsonObject = {"part": change.part, "key": change.key}
    if before := dump_entry(change.before):
        stored["before"] = orjson.Fragment(before)
    if after:
        stored["after"] = orjson.Fragment(after)
    return stored


def load_change(game: AnyRulebook, stored: JsonObject) -> Change:
    part, key = stored["part"], stored["key"]
    before, after = (
        PARTS[part].load_entry(game, key, stored[side]) if side in stored else UNSET
        for side in ("before", "after")
    )
    return Change(part, key, before, after)


def load_table(game: AnyRulebook, stored: Iterable[tuple[str, str, Any]]) -> Table:
    """Build a table from each entry's part, key and stored JSON."""
    entries = ((part, key, PARTS[part].load_entry(game, key, value)) for part, key, value in stored)
    return table_from(game, entries)


def dump_events(events: Iterable[Event]) -> list[JsonObject]:
    return list(map(_dump_event, events))


def load_events(stored: list[JsonObject]) -> list[Event]:
    return _events.structure(stored, list[Event])


def _one_level(value: Any) -> Any:
    return fields_of(value) if hasattr(value, "__attrs_attrs__") else plain_json(value)
