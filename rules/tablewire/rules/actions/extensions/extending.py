"""Making an action class with more args, which hands the rest to the game's own."""

from collections.abc import Mapping
from typing import Any, ClassVar, TypeVar

import attrs

from tablewire.protocol.introspection import field_types
from tablewire.rules.kit.action import Action
from tablewire.rules.state.plain import fields_of

E = TypeVar("E", bound="Extension")


class Extension(Action):
    __slots__ = ()

    own: ClassVar[type[Action]]
    added: ClassVar[frozenset[str]]

    def given(self, name: str) -> Any:
        """Give one of the core's args, or None if it was left out or the name is the game's."""
        return getattr(self, name) if name in self.added else None

    def own_action(self, **changes: Any) -> Action:
        args = fields_of(self)
        for name in self.added:
            del args[name]
        return self.own(**args | changes)


def defaults_of(action: Any) -> dict[str, Any]:
    return {field.name: field.default for field in attrs.fields(action)}


def extended(
    own: type[Action],
    kind: type[E],
    added: Mapping[str, Any],
    replaced: Mapping[str, tuple[Any, Any]] | None = None,
) -> type[E]:
    """`added` has the types of new args, which default to None. `replaced` has types and defaults.

    The class is no subclass of the game's, since a terminal goes by the order of the fields, and
    overriding one would move it to the end.
    """
    types = field_types(own)
    fields = {name: (types[name], default) for name, default in defaults_of(own).items()}
    new = {name: (hint, None) for name, hint in added.items() if name not in fields}
    fields |= {**(replaced or {}), **new}
    body = {
        "__annotations__": {name: hint for name, (hint, _) in fields.items()},
        "__doc__": own.__doc__,
        "__module__": own.__module__,
        "permission": own.permission,
        "targeting": own.targeting,
        "ongoing_defaults": own.ongoing_defaults,
        "own": own,
        "added": frozenset(new),
    } | {name: attrs.field(default=default) for name, (_, default) in fields.items()}
    return attrs.frozen(kw_only=True)(type(own.__name__, (kind,), body))
