"""The AsyncAPI 3 document, made from the message classes."""

from collections.abc import Mapping

from tablewire.protocol import frames, limits
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.requests import LOBBY_REQUESTS, ROOM_REQUESTS, Hello
from tablewire.protocol.schema import schema_of, summary_of

_ANSWERS: Mapping[str, type] = {
    "ack": frames.AckFrame,
    "error": frames.ErrorFrame,
    "pong": frames.PongFrame,
}
_ROOM_NOTICES: Mapping[str, type] = {
    "welcome": frames.WelcomeFrame,
    "patch": frames.PatchFrame,
    "presence": frames.PresenceFrame,
    "lease": frames.LeaseFrame,
}
# By channel, then by what the server does with the message.
_MESSAGES: Mapping[str, Mapping[str, Mapping[str, type]]] = {
    "lobby": {"receive": LOBBY_REQUESTS, "send": _ANSWERS},
    "room": {"receive": {"hello": Hello, **ROOM_REQUESTS}, "send": {**_ROOM_NOTICES, **_ANSWERS}},
}


def asyncapi(version: str) -> JsonObject:
    channels: JsonObject = {
        "lobby": {"address": "/lobby", "messages": {}},
        "room": {
            "address": "/rooms/{room}",
            "parameters": {"room": {"description": "The room's id."}},
            "messages": {},
        },
    }
    operations, messages = {}, {}
    for channel, directions in _MESSAGES.items():
        for direction, classes in directions.items():
            operations[f"{channel}_{direction}"] = {
                "action": direction,
                "channel": {"$ref": f"#/channels/{channel}"},
                "messages": [{"$ref": f"#/channels/{channel}/messages/{name}"} for name in classes],
            }
            for name, cls in classes.items():
                channels[channel]["messages"][name] = {"$ref": f"#/components/messages/{name}"}
                messages[name] = _message(name, cls)
    return {
        "asyncapi": "3.0.0",
        "info": {
            "title": "Tablewire",
            "version": version,
            "description": f"Protocol {limits.PROTOCOL}: one JSON object a websocket text frame.",
        },
        "defaultContentType": "application/json",
        "channels": channels,
        "operations": operations,
        "components": {"messages": messages},
    }


def _message(name: str, cls: type) -> JsonObject:
    payload = schema_of(cls)
    payload["properties"]["type"] = {"type": "string", "const": name}
    payload["required"] = list(dict.fromkeys(["type", *payload["required"]]))
    return {"name": name, "summary": summary_of(cls), "payload": payload}
