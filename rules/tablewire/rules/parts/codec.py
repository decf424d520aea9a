"""The stored form of tables and events, as JSON.

A table's fields are stored by name. A new field needs a default; renaming or dropping one needs a
migration. Events are most of a log, so each is a list, in the order of `_load_event`'s arguments.
An event's `change` follows the fields of the mention that it is about.
"""

from collections.abc import Iterable
from typing import Any

import orjson
from attrs import astuple

from tablewire.protocol.frames import JsonObject
from tablewire.rules.kit.rulebook import AnyRulebook
from tablewire.rules.parts import PARTS
from tablewire.rules.parts.tables import table_from
from tablewire.rules.state.events import Event, Mention
from tablewire.rules.state.plain import fields_of, plain_json
from tablewire.rules.state.standing import Standing
from tablewire.rules.state.table import Table


def dump_json(value: Any) -> bytes:
    """Dump JSON that may have attrs classes in it."""
    return orjson.dumps(value, default=_one_level)


def dump_table(table: Table) -> bytes:
    """Give a whole table as one object, by part and then by key."""
    return dump_json({name: part.entries(part.of(table)) for name, part in PARTS.items()})


def load_table(game: AnyRulebook, stored: Iterable[tuple[str, str, Any]]) -> Table:
    """Build a table from each entry's part, key and stored JSON."""
    entries = ((part, key, PARTS[part].load_entry(game, key, value)) for part, key, value in stored)
    return table_from(game, entries)


def dump_events(events: Iterable[Event]) -> list[list[Any]]:
    """Give events for `dump_json`."""
    return list(map(_dump_event, events))


def load_events(stored: Iterable[list[Any]]) -> list[Event]:
    return [_load_event(*fields) for fields in stored]


def _dump_event(event: Event) -> list[Any]:
    mentions = (event.subject, event.on, event.toward)
    subject, on, toward = map(_dump_mention, mentions)
    if event.change and (named := on or subject):
        named += event.change
    fields: list[Any] = [event.kind, event.plain, event.full, subject, event.figures]
    fields += [on, toward, event.data]
    if event.restates or event.confided_to:
        restates = [[seq, *astuple(standing)] for seq, standing in event.restates.items()]
        fields += [restates, event.confided_to]
    while len(fields) > 2 and not fields[-1]:
        fields.pop()
    return fields


def _dump_mention(who: Mention | None) -> list[Any] | None:
    return [who.id, who.name, who.owner, who.visibility] if who else None


def _load_event(
    kind: str,
    plain: str | None,
    full: str | None = None,
    subject: list[Any] | None = None,
    figures: JsonObject | None = None,
    on: list[Any] | None = None,
    toward: list[Any] | None = None,
    data: JsonObject | None = None,
    restates: Iterable[list[Any]] = (),
    confided_to: str | None = None,
) -> Event:
    who, whom, aim = (Mention(*fields[:4]) if fields else None for fields in (subject, on, toward))
    standings = {seq: Standing(*fields) for seq, *fields in restates}
    change = tuple((on or subject or [])[4:]) or None
    return Event(
        kind, plain, full, who, whom, aim, data or {}, figures or {}, standings, confided_to, change
    )


def _one_level(value: Any) -> Any:
    return fields_of(value) if hasattr(value, "__attrs_attrs__") else plain_json(value)
