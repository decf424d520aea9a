"""What each audience sees. Diffs are taken between views, and so inherit their secrecy."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from cattrs import Converter

from tablewire.protocol.diff import diff
from tablewire.protocol.fields import UNSET
from tablewire.protocol.frames import JsonObject, Op
from tablewire.rules.changes import Change
from tablewire.rules.events import Event
from tablewire.rules.sight import Viewer
from tablewire.rules.table import Bar, Character, Table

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
            key: _character_view(game, who, viewer)
            for key, who in table.characters.items()
            if viewer.sight(who) != "hidden"
        },
    }


def ops_for(game: "Game[Any]", changes: Iterable[Change], viewer: Viewer) -> Iterator[Op]:
    for change in changes:
        before, after = (_part_view(game, v, viewer) for v in (change.before, change.after))
        yield from diff(before, after, f"{_PATHS[change.part]}/{change.key}")


def owners_concerned(changes: Iterable[Change], events: Iterable[Event]) -> set[str]:
    """Give the seats that may learn more of an outcome than the public does."""
    characters = [
        *(who for c in changes if c.part == "character" for who in (c.before, c.after)),
        *(mention for event in events for mention in event.mentions),
    ]
    return {c.owner for c in characters if c is not UNSET and c.owner and c.visibility != "full"}


def _part_view(game: "Game[Any]", value: Any, viewer: Viewer) -> Any:
    if isinstance(value, Character):
        return UNSET if viewer.sight(value) == "hidden" else _character_view(game, value, viewer)
    return value if value is UNSET else plain_json(value)


def _character_view(game: "Game[Any]", who: Character[Any], viewer: Viewer) -> JsonObject:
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
        return view | {"conditions": [{"name": held.name} for held in who.conditions]}
    return view | {
        "conditions": [plain_json(held) for held in who.conditions],
        "bar": plain_json(bar),
        "sheet": plain_json(game.view_of(who)),
        "prompts": [
            {"id": p.id, "action": p.action, "text": p.text, "args": p.args, **p.details}
            for p in who.prompts
        ],
    }


def _health_word(status: str, bar: Bar) -> str:
    if status != "up":
        return "down"
    if bar.value >= bar.max:
        return "unhurt"
    return "badly_hurt" if bar.value * 2 <= bar.max else "hurt"
