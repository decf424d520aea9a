"""All that the core needs to know of a game."""

from collections.abc import Callable, Mapping
from importlib.resources.abc import Traversable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from attrs import evolve, frozen

from tablewire.protocol import UnknownAction
from tablewire.protocol.quoting import quoted, suggestion
from tablewire.rules.state.table import Bar, Character, Clock, Condition, Options

if TYPE_CHECKING:
    from tablewire.rules.kit.action import Action
    from tablewire.rules.kit.play import Play

S = TypeVar("S")


@frozen(kw_only=True, eq=False)
class Rulebook(Generic[S]):
    """The fields of a `Game`. They stand apart so that the common actions can read them."""

    id: str
    title: str
    # Games are listed by rank, lowest first, and the first is the default.
    rank: int = 100
    # Each replaces the common action of the same name. A game must have `damage` and `heal`.
    actions: tuple[type["Action"], ...]
    # An attrs class for each kind of event that the game tells of. Its fields are the `data`.
    events: tuple[type, ...] = ()
    # Lines for `tablewire demo`, each "seat: command". Seats other than GM join as players.
    demo: str
    # An ES module that draws a sheet on the table page. Without one, it shows the common bar.
    drawing: Traversable | None = None

    options: type[Options] = Options
    clock: type[Clock] = Clock
    condition: type[Condition] = Condition
    # The names that clients offer for `add_condition`. Any other may still be given.
    condition_names: tuple[str, ...] = ()

    entry: type
    sheet: type[S]
    view: type
    # Makes a sheet from an entry, and from whether the character has an owner.
    new_sheet: Callable[[Any, bool], S] = lambda entry, owned: entry
    # Makes a sheet from the old one, and from the entry's fields that an edit names.
    edit_sheet: Callable[[Any, Mapping[str, Any]], S] = lambda sheet, named: evolve(sheet, **named)
    # Gives a `view`, or a dict of its fields.
    view_of: Callable[[Character[S]], Any] = lambda who: who.sheet
    bar: Callable[[S], Bar]
    # Gives the entry's fields for an unhurt copy. Without it, a template has each field of the view
    # that can be entered, except a bar's `value` and `lost`.
    template_of: Callable[[S], Mapping[str, Any]] | None = None
    # Gives figures from a sheet before and after an action, of which the odds show the average.
    expected: Callable[[S, S], Mapping[str, float]] = lambda before, after: {}

    # "up" comes first, and the status that means death comes last.
    statuses: tuple[str, ...]
    # Gives the statuses that fit a sheet, likeliest first. The character is None for a new one.
    fitting: Callable[["Play[S, Any, Any]", S, Character[S] | None], tuple[str, ...]]

    # Brings all that follows from a character's sheet up to date. It runs after each change to
    # the character, the options or `clock.combat`, and after an undo changes the clock.
    # A second run must change nothing.
    settle: Callable[["Play[S, Any, Any]", Character[S]], object] = lambda play, who: None
    # The next clock minute at which something happens to a living character, and what does.
    next_due: Callable[["Play[S, Any, Any]", Character[S]], int | None] = lambda play, who: None
    fall_due: Callable[["Play[S, Any, Any]", Character[S]], object] = lambda play, who: None
    # What happens as a living character's turn starts, after any ongoing harm, and as it ends.
    start_turn: Callable[["Play[S, Any, Any]", Character[S]], object] = lambda play, who: None
    end_turn: Callable[["Play[S, Any, Any]", Character[S]], object] = lambda play, who: None

    @property
    def dead(self) -> str:
        return self.statuses[-1]

    @property
    def all_actions(self) -> Mapping[str, type["Action"]]:
        """Every action that a room of this game takes, by name."""
        raise NotImplementedError

    def action(self, name: str) -> type["Action"]:
        if name not in self.all_actions:
            hint = suggestion(name, self.all_actions) or "; /systems lists them"
            raise UnknownAction(f"{self.title} has no action {quoted(name)}{hint}", field="action")
        return self.all_actions[name]


AnyRulebook = Rulebook[Any]
