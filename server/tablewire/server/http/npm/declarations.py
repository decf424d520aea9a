"""games.d.ts: each game's sheet, actions and events, and the view that holds them."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from tablewire.protocol import frames
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.schema import schema_of
from tablewire.rules.engine.catalog import describe
from tablewire.rules.engine.event_schemas import ON_ANY_EVENT
from tablewire.rules.engine.game import Game
from tablewire.server.http.npm.typescript import type_of, written

_GENERIC = "<G extends Game = Game>"


def declarations(games: Iterable[Game[Any]]) -> str:
    interfaces = {
        f"View{_GENERIC}": _view(),
        f"Character{_GENERIC}": _character(),
        f"Prompt{_GENERIC}": _prompt(),
        "EventBase": _without(schema_of(frames.EventView), "kind", "data"),
        "Games": _having({game.id: _game(game) for game in games}),
    }
    parts = [
        "// Written by a Tablewire server, from the games that it has installed.",
        "export type Json = Record<string, any>;",
        "export type Game = keyof Games;",
        *(f"export interface {name} {type_of(schema)}" for name, schema in interfaces.items()),
    ]
    return "\n\n".join(parts) + "\n"


def _view() -> JsonObject:
    room = _with(schema_of(frames.RoomView), system=written("G"), options=_own("options"))
    characters = written("Record<string, Character<G>>")
    view = _with(schema_of(frames.View), room=room, clock=_own("clock"), characters=characters)
    return _with(view, library=_library(view["properties"]["library"]))


def _library(library: JsonObject) -> JsonObject:
    template = _with(schema_of(frames.TemplateView), sheet=_own("template"))
    return _with(library, templates={"type": "object", "additionalProperties": template})


def _character() -> JsonObject:
    return _with(
        schema_of(frames.CharacterView),
        status=_own("status"),
        sheet=_own("sheet"),
        conditions={"type": "array", "items": _own("condition")},
        prompts=written("ReadonlyArray<Prompt<G>>"),
    )


def _prompt() -> JsonObject:
    """A game declares neither a prompt's args nor its other details."""
    action = written('G extends Game ? keyof Games[G]["actions"] : never')
    prompt = _with(schema_of(frames.PromptView), action=action, args={})
    return prompt | {"additionalProperties": True}


def _game(game: Game[Any]) -> JsonObject:
    system = describe(game)
    common = schema_of(frames.ConditionView)
    condition = schema_of(game.condition)["properties"] | common["properties"]
    actions = {
        name: action["args"] | {"description": action["description"]}
        for name, action in system["actions"].items()
    }
    fields = {
        "options": _as_shown(system["options"]),
        "clock": _as_shown(schema_of(game.clock)),
        "status": {"enum": system["statuses"]},
        "condition": common | {"properties": condition},
        "sheet": _as_shown(schema_of(game.view)),
        "template": system["sheet"] | {"required": []},
        "actions": _having(actions),
        "event": _any_event(system["events"], has_others=not game.events),
    }
    return _having(fields) | {"description": game.title}


def _any_event(events: Mapping[str, JsonObject], *, has_others: bool) -> JsonObject:
    kinds = {json.dumps(kind): data for kind, data in events.items()}
    if has_others:
        kinds["string"] = _having(ON_ANY_EVENT) | {"required": [], "additionalProperties": True}
    each = (_having({"kind": written(kind), "data": data}) for kind, data in kinds.items())
    return written(" | ".join(map(type_of, each)))


def _as_shown(schema: JsonObject) -> JsonObject:
    """A field that has a default need not be entered, but is always there to be read."""
    shown = dict(schema)
    if "properties" in schema:
        fields = {name: _as_shown(field) for name, field in schema["properties"].items()}
        shown |= {"properties": fields, "required": list(fields)}
    for inner in ("items", "additionalProperties"):
        if isinstance(schema.get(inner), dict):
            shown[inner] = _as_shown(schema[inner])
    return shown


def _own(part: str) -> JsonObject:
    return written(f'Games[G]["{part}"]')


def _having(fields: JsonObject) -> JsonObject:
    return {"type": "object", "properties": fields, "required": list(fields)}


def _with(schema: JsonObject, **fields: JsonObject) -> JsonObject:
    return schema | {"properties": schema["properties"] | fields}


def _without(schema: JsonObject, *names: str) -> JsonObject:
    fields = {name: field for name, field in schema["properties"].items() if name not in names}
    required = [name for name in schema["required"] if name not in names]
    return schema | {"properties": fields, "required": required}
