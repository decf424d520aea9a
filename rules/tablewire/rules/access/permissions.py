"""May this seat do that?"""

from collections.abc import Mapping
from typing import Any

from tablewire.protocol import Forbidden, UnknownCharacter
from tablewire.protocol.quoting import quoted
from tablewire.rules.kit.action import Action, characters_named, given_with, name_of
from tablewire.rules.kit.args import GM_ONLY, TARGETS_CHOICE, TYPED
from tablewire.rules.state.sight import Viewer
from tablewire.rules.state.table import Character, Options


def check_role(by: Viewer, action: type[Action]) -> None:
    if by.role == "watcher":
        raise Forbidden("A watcher cannot act; ask the GM for an invite.")
    if by.role == "player" and action.permission == "gm":
        raise Forbidden(f"Only the GM may use {name_of(action)}.")


def check_args(
    by: Viewer, action: Action, characters: Mapping[str, Character[Any]], options: Options
) -> bool:
    """Refuse characters or args that are beyond this seat. Tell if it sees all of them in full."""
    named = [
        (arg, _visible_character(by, characters, arg, key)) for arg, key in characters_named(action)
    ]
    if by.role == "gm":
        return True
    if action.permission == "actor" and getattr(action, "actor", None) is None:
        raise Forbidden("Only the GM may leave out the actor.", field="actor")
    others = [(arg, who) for arg, who in named if not by.owns(who)]
    for arg, who in others:
        _check_reach(action, arg, who, options)
    for arg, _ in given_with(action, GM_ONLY):
        raise Forbidden(f"Only the GM may give {arg}.", field=arg)
    for arg, _ in given_with(action, TARGETS_CHOICE) if others else ():
        raise Forbidden(f"Only the owner of {others[0][1].name} or the GM gives {arg}.", field=arg)
    for arg, _ in given_with(action, TYPED) if options.typed_rolls == "gm" else ():
        raise Forbidden("Only the GM types in rolls here; leave them out.", field=arg)
    return all(who.visibility == "full" for _, who in others)


def _visible_character(
    by: Viewer, characters: Mapping[str, Character[Any]], arg: str, character_id: str
) -> Character[Any]:
    who = characters.get(character_id)
    if who is None or by.sight(who) == "hidden":
        raise UnknownCharacter(f"There is no character {quoted(character_id)}.", field=arg)
    return who


def _check_reach(action: Action, arg: str, who: Character[Any], options: Options) -> None:
    if arg == "actor" or (action.permission == "own" and not action.targeting):
        raise Forbidden(f"{who.name} is not yours; ask the owner or the GM.", field=arg)
    if action.targeting and options.players_may_target != "visible":
        raise Forbidden(
            f"{who.name} is not yours; the GM can let players target others, in the options.",
            field=arg,
        )
