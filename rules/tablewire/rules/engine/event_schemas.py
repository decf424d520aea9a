"""The JSON Schema of each event's `data`."""

from typing import Any

from tablewire.protocol.frames import JsonObject
from tablewire.protocol.schema import all_optional, schema_of, summary_of
from tablewire.rules.engine.common_events import COMMON_EVENTS
from tablewire.rules.engine.game import Game
from tablewire.rules.kit.action import name_of


def _object(**types: str | list[str]) -> JsonObject:
    properties = {name: {"type": kind} for name, kind in types.items()}
    return {"type": "object", "properties": properties, "required": list(types)}


# The core adds these to whichever event tells of them.
ON_ANY_EVENT: JsonObject = {
    "change": {
        "type": "object",
        "additionalProperties": _object(before="integer", after="integer"),
    },
    "rolls": {"type": "array", "items": _object(sides="integer", value="integer", typed="boolean")},
    "cards": {"type": "array", "items": _object(card=["string", "integer"], typed="boolean")},
}


def event_schemas(game: Game[Any]) -> dict[str, JsonObject]:
    """No field is required, since those who see only a summary get the event without figures."""
    schemas: dict[str, JsonObject] = {}
    for event in (*COMMON_EVENTS, *game.events):
        kind, schema = name_of(event), all_optional(schema_of(event))
        common = schemas[kind]["properties"] if kind in schemas else ON_ANY_EVENT
        schemas[kind] = schema | {
            "description": summary_of(event),
            "properties": common | schema["properties"],
            # A game that declares nothing may put anything in an event of the core's kinds.
            "additionalProperties": not game.events,
        }
    return schemas
