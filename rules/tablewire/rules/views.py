"""What each audience sees. Diffs are taken between views, and so inherit their secrecy."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from cattrs import Converter

from tablewire.protocol.diff import diff
from tablewire.protocol.fields import UNSET
from tablewire.protocol.frames import JsonObject, Op
from tablewire.rules.changes import Change, fields_of
from tablewire.rules.events import Event
from tablewire.rules.sight import GM, PUBLIC, Viewer
from tablewire.rules.table import Bar, Character, Prompt, Table

if TYPE_CHECKING:
    from tablewire.rules.game import Game

_PATHS = {
    "option": "/room/options",
    "clock": "/clock",
    "seat": "/seats",
    "character": "/characters",
}

plain_json = Converter(unstruct_collection_overrides={tuple: list}).unstructure


def table_view(game: "Game[Any]", table: Table, viewer: Viewer, room: JsonObject) -> JsonObject:
    """Give the whole view. `room` is what the server has to say of the room."""
    return {
        "room": {**room, "options": plain_json(table.options)},
        "clock": plain_json(table.clock),
        "seats": {key: plain_json(seat) for key, seat in table.seats.items()},
        "characters": {
            key: plain_json(_character_view(game, who, viewer))
            for key, who in table.characters.items()
            if viewer.sight(who) != "hidden"
        },
    }


def ops_for(game: "Game[Any]", changes: Iterable[Change], viewer: Viewer) -> list[Op]:
    ops = []
    for change in changes:
        before = _part_view(game, change.before, viewer)
        after = _part_view(game, change.after, viewer)
        ops += diff(before, after, f"{_PATHS[change.part]}/{change.key}")
    for op in ops:
        if "value" in op and not isinstance(op["value"], int | str):
            op["value"] = plain_json(op["value"])
    return ops


def audiences(changes: Iterable[Change], events: Iterable[Event]) -> list[Viewer]:
    """Give the public, and then whoever may learn more of an outcome: the GM, and some owners."""
    characters: list[Any] = []
    has_an_aside = False
    for change in changes:
        if change.part == "character":
            characters += (change.before, change.after)
    for event in events:
        characters += event.mentions
        has_an_aside |= event.has_an_aside
    veiled = [who for who in characters if who is not UNSET and who.visibility != "full"]
    if not veiled and not has_an_aside:
        return [PUBLIC]
    owners = sorted({who.owner for who in veiled if who.owner})
    return [PUBLIC, GM, *(Viewer(seat, "player") for seat in owners)]


def _part_view(game: "Game[Any]", value: Any, viewer: Viewer) -> Any:
    if isinstance(value, Character):
        return UNSET if viewer.sight(value) == "hidden" else _character_view(game, value, viewer)
    return value if value is UNSET else plain_json(value)


def _character_view(game: "Game[Any]", who: Character[Any], viewer: Viewer) -> JsonObject:
    """The fields keep their own values, so that only those that change need be made JSON."""
    bar = game.bar(who.sheet)
    view: JsonObject = {
        "name": who.name,
        "owner": who.owner,
        "external_id": who.external_id,
        "visibility": who.visibility,
        "status": who.status,
        "health_word": "dead" if who.status == game.dead else _health_word(who.status, bar),
    }
    if viewer.sight(who) != "full":
        view["conditions"] = [{"name": held.name} for held in who.conditions]
        return view
    view["conditions"] = who.conditions
    view["bar"] = fields_of(bar)
    view["sheet"] = fields_of(game.view_of(who))
    view["prompts"] = list(map(_prompt_view, who.prompts))
    return view


def _prompt_view(prompt: Prompt) -> JsonObject:
    fixed = {"id": prompt.id, "action": prompt.action, "text": prompt.text, "args": prompt.args}
    return fixed | prompt.details


def _health_word(status: str, bar: Bar) -> str:
    if status != "up":
        return "down"
    if bar.value >= bar.max:
        return "unhurt"
    return "badly_hurt" if bar.value * 2 <= bar.max else "hurt"
