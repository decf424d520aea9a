"""A game: its own rules, and the actions that all games have."""

from collections.abc import Mapping
from functools import cached_property
from typing import TypeVar

from attrs import frozen

from tablewire.rules.actions.extensions.amounts import with_amounts
from tablewire.rules.actions.extensions.lasting_conditions import with_lasting
from tablewire.rules.actions.rosters import ImportRoster
from tablewire.rules.engine.common_actions import COMMON_ACTIONS
from tablewire.rules.kit.action import Action, name_of
from tablewire.rules.kit.rulebook import Rulebook

S = TypeVar("S")


@frozen(kw_only=True, eq=False)
class Game(Rulebook[S]):
    """A game's classes and functions. Name it in the `tablewire.games` entry-point group.

    A sheet has up to three forms, all attrs classes: the entry that people type, the sheet that
    is stored, and the view that clients get. A simple game uses one class for all three.
    """

    def action(self, name: str) -> type[Action]:
        """The log may also hold an import, which is no action that a client sends."""
        if name == "import_roster" and name not in self.all_actions:
            return ImportRoster
        return super().action(name)

    @cached_property
    def all_actions(self) -> Mapping[str, type[Action]]:
        own = {name_of(action): action for action in self.actions}
        actions = own | {name_of(a): a for a in COMMON_ACTIONS if name_of(a) not in own}
        for name in ("damage", "heal"):
            if name in actions:
                actions[name] = with_amounts(actions[name], shares=name == "damage")
        actions["add_condition"] = with_lasting(actions["add_condition"], self.condition)
        return actions
