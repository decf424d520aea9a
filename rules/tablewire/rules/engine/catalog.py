"""A game as `/systems` describes it."""

from typing import Any

from tablewire.protocol.frames import JsonObject
from tablewire.protocol.schema import all_optional, schema_of, summary_of
from tablewire.rules.actions.extensions.lasting_conditions import not_for_ongoing
from tablewire.rules.actions.library import SaveTemplate
from tablewire.rules.engine.event_schemas import event_schemas
from tablewire.rules.engine.game import Game


def describe(game: Game[Any]) -> JsonObject:
    entry, options = schema_of(game.entry), schema_of(game.options)
    actions: JsonObject = {
        name: {
            "description": summary_of(action),
            "permission": action.permission,
            "targeting": action.targeting,
            "args": schema_of(action),
        }
        for name, action in game.all_actions.items()
    }
    # The common actions take these as plain objects, and decode them by the room's game.
    for action, arg, schema in [
        ("add_character", "sheet", _unless_a_template(entry)),
        ("save_template", "sheet", all_optional(entry)),
        ("edit_character", "sheet", all_optional(entry)),
        ("edit_character", "status", {"enum": [*game.statuses, None]}),
        ("set_options", "options", all_optional(options)),
    ]:
        if action != "save_template" or game.action(action) is SaveTemplate:
            actions[action]["args"]["properties"][arg] |= schema
    if game.condition_names:
        actions["add_condition"]["args"]["properties"]["name"]["examples"] = [*game.condition_names]
    if "damage" in actions and "ongoing" in getattr(game.action("add_condition"), "added", ()):
        harm = _without(actions["damage"]["args"], not_for_ongoing(game))
        for arg, default in game.action("damage").ongoing_defaults.items():
            harm["properties"][arg] = harm["properties"][arg] | {"default": default}
        actions["add_condition"]["args"]["properties"]["ongoing"] |= harm
    return {
        "title": game.title,
        "options": options,
        "sheet": _sheet(entry, schema_of(game.view)),
        "statuses": list(game.statuses),
        "actions": actions,
        "events": event_schemas(game),
        "drawing": drawing_path(game) if game.drawing else None,
    }


def _unless_a_template(entry: JsonObject) -> JsonObject:
    fields = entry["properties"]
    excused = {name: fields[name] | {"x-unless": ["template"]} for name in entry["required"]}
    return entry | {"properties": fields | excused}


def _without(schema: JsonObject, names: set[str]) -> JsonObject:
    return {
        "properties": {k: field for k, field in schema["properties"].items() if k not in names},
        "required": [name for name in schema["required"] if name not in names],
        "additionalProperties": False,
    }


def drawing_path(game: Game[Any]) -> str:
    return f"games/{game.id}.js"


def _sheet(entry: JsonObject, view: JsonObject) -> JsonObject:
    """One schema that fits a sheet both as it is typed and as it is shown."""
    typed, shown = entry["properties"], view["properties"]
    properties = {
        name: field if name in shown else field | {"writeOnly": True}
        for name, field in typed.items()
    } | {name: field | {"readOnly": True} for name, field in shown.items() if name not in typed}
    required = [name for name in entry["required"] if name in shown]
    return entry | {"properties": properties, "required": required}
