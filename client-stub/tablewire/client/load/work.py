"""What the load does in a room, worked out from a game's entry in `/systems`."""

from collections.abc import Mapping
from typing import Any

from attrs import frozen

from tablewire.client.load.room import Step
from tablewire.client.lobby import game_among
from tablewire.protocol.frames import JsonObject

TARGET = "hero-1"

# Enough health that one point of damage fells nobody.
_GUESSED_NUMBER = 10


@frozen(kw_only=True)
class Shape:
    rooms: int = 50
    #: Seats in each room: a GM, and players who own a character each while there are enough.
    clients: int = 6
    characters: int = 8
    watchers: int = 0

    @property
    def connections(self) -> int:
        return self.rooms * (self.clients + self.watchers)


@frozen
class Work:
    game: str
    sheet: JsonObject
    steps: tuple[Step, ...]


def work_for(systems: Mapping[str, JsonObject], game: str | None = None) -> Work:
    """Damage 1 and heal 1, in `game` or else the first that the server lists."""
    game = game_among(systems, game)
    actions = systems[game]["actions"]
    hit = {"targets": [TARGET], "amount": 1}
    steps = tuple(
        (name, _with_required_fields(actions[name]["args"], hit)) for name in ("damage", "heal")
    )
    return Work(game, _with_required_fields(systems[game]["sheet"], {}), steps)


def _with_required_fields(schema: JsonObject, given: JsonObject) -> JsonObject:
    """Add what else the game requires. What cannot be guessed is left for the server to name."""
    guesses = {name: _guess(schema["properties"][name]) for name in schema.get("required", ())}
    return {name: guess for name, guess in guesses.items() if guess is not None} | given


def _guess(schema: JsonObject) -> Any:
    if "enum" in schema:
        return schema["enum"][0]
    if schema.get("type") == "integer":
        return max(
            schema.get("minimum", 0), min(_GUESSED_NUMBER, schema.get("maximum", _GUESSED_NUMBER))
        )
    return None
