"""All that the core needs to know of a game."""

from collections.abc import Callable, Mapping
from functools import cached_property
from importlib.resources.abc import Traversable
from typing import Any, Generic, TypeVar

from attrs import evolve, frozen

from tablewire.protocol import UnknownAction
from tablewire.protocol.decoding import suggestion
from tablewire.protocol.fields import quoted
from tablewire.rules.action import Action, name_of
from tablewire.rules.common import COMMON_ACTIONS
from tablewire.rules.play import Play
from tablewire.rules.table import Bar, Character, Clock, Condition, Options

S = TypeVar("S")


@frozen(kw_only=True, eq=False)
class Game(Generic[S]):
    """A game's classes and functions. Name it in the `tablewire.games` entry-point group.

    A sheet has up to three forms, all attrs classes: the entry that people type, the sheet that
    is stored, and the view that clients get. A simple game uses one class for all three.
    """

    id: str
    title: str
    # The lowest comes first in lists, and is the game of a room for which none is chosen.
    rank: int = 100
    # Each replaces the common action of the same name. A game must have `damage` and `heal`.
    actions: tuple[type[Action], ...]
    # Lines for `tablewire demo`, each "seat: command". Seats other than GM join as players.
    demo: str
    # An ES module that draws a sheet on the table page. Without one, it shows the common bar.
    drawing: Traversable | None = None

    options: type[Options] = Options
    clock: type[Clock] = Clock
    condition: type[Condition] = Condition

    entry: type
    sheet: type[S]
    view: type
    # From an entry, and whether the character has an owner.
    new_sheet: Callable[[Any, bool], S] = lambda entry, owned: entry
    # From a sheet and the fields of an entry that an edit names.
    edit_sheet: Callable[[Any, Mapping[str, Any]], S] = lambda sheet, named: evolve(sheet, **named)
    view_of: Callable[[Character[S]], Any] = lambda who: who.sheet
    bar: Callable[[S], Bar]

    # From "up" to the one from which there is no return.
    statuses: tuple[str, ...]
    # The statuses that fit a sheet, likeliest first, given the character as it was, if it was.
    fitting: Callable[[Play[S, Any, Any], S, Character[S] | None], tuple[str, ...]]

    # Brings all that follows from a character's sheet up to date. It runs after each change to
    # the character, the options or `clock.combat`, and after an undo turns the minutes back.
    # A second run must change nothing.
    settle: Callable[[Play[S, Any, Any], Character[S]], object] = lambda play, who: None
    # The next clock minute at which something happens to a living character, and what does.
    next_due: Callable[[Play[S, Any, Any], Character[S]], int | None] = lambda play, who: None
    fall_due: Callable[[Play[S, Any, Any], Character[S]], object] = lambda play, who: None

    @property
    def dead(self) -> str:
        return self.statuses[-1]

    @cached_property
    def all_actions(self) -> Mapping[str, type[Action]]:
        own = {name_of(action): action for action in self.actions}
        return own | {name_of(a): a for a in COMMON_ACTIONS if name_of(a) not in own}

    def action(self, name: str) -> type[Action]:
        if name not in self.all_actions:
            hint = suggestion(name, self.all_actions) or "; /systems lists them"
            raise UnknownAction(f"{self.title} has no action {quoted(name)}{hint}", field="action")
        return self.all_actions[name]
