"""A game: its own rules, and the actions that all games have."""

from collections.abc import Mapping
from functools import cached_property
from typing import TypeVar

from attrs import frozen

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

    @cached_property
    def all_actions(self) -> Mapping[str, type[Action]]:
        own = {name_of(action): action for action in self.actions}
        return own | {name_of(a): a for a in COMMON_ACTIONS if name_of(a) not in own}
