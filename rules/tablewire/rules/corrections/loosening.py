"""Fitting an action's args to a table that is no longer the one that they were meant for."""

from collections.abc import Callable, Collection, Mapping

from tablewire.protocol import NeedsChance, Refusal
from tablewire.protocol.frames import JsonObject
from tablewire.rules.kit.action import Action, args_tagged
from tablewire.rules.kit.args import NAMES_CHARACTER, NAMES_PROMPT
from tablewire.rules.state.table import Table


def without_absent_characters(
    kind: type[Action], args: JsonObject, table: Table, leave: Collection[str]
) -> JsonObject:
    """A blast still hurts the others when one of its targets was never there."""
    fitted = dict(args)
    for name in set(args_tagged(kind, NAMES_CHARACTER)).difference(leave):
        match args.get(name):
            case list(keys):
                fitted[name] = [key for key in keys if key in table.characters]
            case dict(by_key):
                fitted[name] = {k: v for k, v in by_key.items() if k in table.characters}
    return fitted


def with_prompt_found(
    action: str, kind: type[Action], args: JsonObject, table: Table, is_new: Callable[[str], bool]
) -> JsonObject:
    """A correction can make another action open the same question, under a new id."""
    for name in args_tagged(kind, NAMES_PROMPT):
        named = (args.get(arg) for arg in args_tagged(kind, NAMES_CHARACTER))
        asked = [
            table.characters[key]
            for key in named
            if isinstance(key, str) and key in table.characters
        ]
        open_ids = [prompt.id for who in asked for prompt in who.prompts if prompt.action == action]
        if args.get(name) and args[name] not in open_ids:
            return args | {name: next(filter(is_new, open_ids), args[name])}
    return args


def without_needless_dice(
    args: JsonObject, name: str, attempt: Callable[[JsonObject], object]
) -> JsonObject:
    """Leave out a typed arg that no longer fits or, of dice by character, those that do not.

    The dice that are still wanted then come from those that were kept. `attempt` must roll
    nothing; getting as far as a roll shows that the args were accepted.
    """

    def fits(value: JsonObject) -> bool:
        try:
            attempt(args | {name: value})
        except NeedsChance:
            return True
        except Refusal as refusal:
            return arg_blamed(refusal) != name
        return True

    if isinstance(typed := args[name], Mapping):
        fitting = {key: die for key, die in typed.items() if fits({key: die})}
        if fitting != typed:
            return args | {name: fitting}
    return {arg: value for arg, value in args.items() if arg != name}


def arg_blamed(refusal: Refusal) -> str:
    return (refusal.field or "").partition(".")[0]
