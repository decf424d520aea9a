"""An action is declared once: its class gives its name, validation, schema, help and permission."""

import re
from collections.abc import Iterator
from typing import Any, ClassVar, Literal

from attrs import fields

from tablewire.protocol import BadArgs
from tablewire.protocol.constraints import Tag
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.introspection import field_types, has_tag, per_class
from tablewire.rules.kit.args import AMONG_TARGETS, NAMES_CHARACTER
from tablewire.rules.kit.play import AnyPlay

Permission = Literal["gm", "own", "actor", "player"]


class Action:
    """Subclass this as a frozen attrs class: `GrantTemporary` is the action `grant_temporary`.

    `permission` says what a player may do; the GM may do everything.
    "gm": nothing. "own": use it on their own characters. "actor": act through a character of
    theirs, on any that is in sight. "player": use it.

    With `targeting`, the room's `players_may_target` decides whether it reaches the characters
    of others.

    `ongoing_defaults`, on `damage`, has the args whose default differs for a condition's harm.
    """

    __slots__ = ()

    permission: ClassVar[Permission] = "gm"
    targeting: ClassVar[bool] = False
    ongoing_defaults: ClassVar[JsonObject] = {}

    def apply(self, play: AnyPlay) -> JsonObject | None:
        """Make the changes and give the ack's result, or raise a refusal before any roll."""
        raise NotImplementedError


@per_class
def name_of(action: type) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", action.__name__).lower()


def given_with(action: Action, tag: Tag) -> Iterator[tuple[str, Any]]:
    """Give the name and value of each arg that has this tag and was not left out."""
    for name in args_tagged(type(action), tag):
        value = getattr(action, name)
        is_off = value is False and name in _off_by_default(type(action))
        if value is not None and value != {} and not is_off:
            yield name, value


def characters_named(action: Action) -> Iterator[tuple[str, str]]:
    """Give each character id in the args, with the arg that holds it."""
    for name, value in given_with(action, NAMES_CHARACTER):
        for character_id in (value,) if isinstance(value, str) else value:
            yield name, character_id


def check_among_targets(play: AnyPlay, action: Action) -> None:
    """Refuse an arg of the type `SomeTargets` that names one who is not in `targets`."""
    for arg, named in given_with(action, AMONG_TARGETS):
        for key in named:
            if key not in getattr(action, "targets", ()):
                raise BadArgs(f"{play[key].name} is {arg}, but is not a target.", field=arg)


@per_class
def args_tagged(action: type[Action], tag: Tag) -> tuple[str, ...]:
    return tuple(name for name, hint in field_types(action).items() if has_tag(hint, tag))


@per_class
def _off_by_default(action: Any) -> frozenset[str]:
    return frozenset(field.name for field in fields(action) if field.default is False)
