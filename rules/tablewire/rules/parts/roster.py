"""Checks and descriptions shared by all that adds, edits or restores a character."""

from typing import Any

from tablewire.protocol import AlreadyExists, LimitReached, limits
from tablewire.protocol.frames import JsonObject
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.state.plain import plain_json
from tablewire.rules.state.table import Character


def check_room_for(play: AnyPlay, count: int) -> None:
    if len(play.characters) + count > limits.CHARACTERS:
        raise LimitReached(f"A room holds {limits.CHARACTERS} characters; remove some first.")


def check_external_id(play: AnyPlay, external_id: str | None, own_id: str) -> None:
    for other in play.characters.values() if external_id is not None else ():
        if other.external_id == external_id and other.id != own_id:
            raise AlreadyExists(f"{other.name} already has that external_id.", field="external_id")


def flat_fields(play: AnyPlay, who: Character[Any]) -> JsonObject:
    """Give a character as flat fields, to say what an edit or an undo changed."""
    owner = play.seats.get(who.owner or "")
    return {
        "name": who.name,
        "owner": owner and owner.name,
        "external_id": who.external_id,
        "visibility": who.benched or who.visibility,
        "initiative": who.initiative,
        "group": who.group,
        "benched": who.benched is not None,
        "claimable": who.claimable,
        **plain_json(play.game.view_of(who)),
        "status": who.status,
        "conditions": ", ".join(condition.name for condition in who.conditions) or None,
        "open_prompts": len(who.prompts),
    }
