"""The state of a room, as frozen values."""

import inspect
from collections.abc import Mapping
from typing import Annotated, Any, Generic, Literal, TypeVar

from attrs import Factory, define, frozen

from tablewire.protocol.frames import JsonObject
from tablewire.protocol.introspection import per_class

S = TypeVar("S")

Visibility = Literal["full", "summary", "hidden"]
Role = Literal["gm", "player"]


def same_name(one: str, other: str) -> bool:
    """Compare the names of conditions, skills and gear as players do."""
    return one.strip().casefold() == other.strip().casefold()


@frozen(kw_only=True)
class Options:
    """The options of every game. A game adds its own in a subclass."""

    players_may_target: Annotated[
        Literal["own", "visible"],
        "Whose characters a player's `damage` and the like may reach: their own, or all in sight.",
    ] = "own"
    typed_rolls: Annotated[
        Literal["all", "gm"], "Who may type in physical dice and cards in place of the server's."
    ] = "all"
    show_odds: Annotated[bool, "Whether players may ask for the odds of an action."] = True


@frozen(kw_only=True)
class Clock:
    """The clock of every game. A game adds its own fields in a subclass."""

    round: int = 1
    combat: bool = False
    minutes: int = 0
    running: bool = False
    rate: int = 1
    # From 1 in each fight, and 0 outside one.
    combat_round: int = 0


@frozen(kw_only=True)
class Until:
    """When a condition ends: in a character's next turn, or at a minute of the clock."""

    turn_of: str | None = None
    at: Literal["start", "end"] | None = None
    # `Turn.count` when the condition was given, which tells the next turn from one in progress.
    given_in: int = 0
    minute: int | None = None


@frozen(kw_only=True)
class Condition:
    """A named state, such as Prone. A game adds its own fields in a subclass."""

    name: str
    last_round: int | None = None
    until: Until | None = None
    # The args of the game's `damage`, without the targets.
    ongoing: JsonObject | None = None


@frozen
class Prompt:
    """A choice that waits for an answer by `action`. `details` are shown beside its text."""

    id: str
    action: str
    text: str
    args: JsonObject
    details: JsonObject = Factory(dict)


@frozen
class Bar:
    """A character's health in the one shape that every game shares."""

    value: int
    max: int
    temp: int = 0


@frozen(kw_only=True)
class Character(Generic[S]):
    id: str
    name: str
    owner: str | None
    external_id: str | None
    visibility: Visibility
    status: str
    sheet: S
    conditions: tuple[Condition, ...] = ()
    prompts: tuple[Prompt, ...] = ()
    initiative: float | None = None
    position: float = 0
    group: str | None = None
    # While its group is benched it is hidden, and this is the visibility that it returns with.
    benched: Visibility | None = None
    claimable: bool = False
    note: str = ""
    secret_note: str = ""

    def condition(self, name: str) -> Condition | None:
        for held in self.conditions:
            if same_name(held.name, name):
                return held
        return None

    def prompt(self, action: str) -> Prompt | None:
        """Give the oldest open prompt that this action answers."""
        for prompt in self.prompts:
            if prompt.action == action:
                return prompt
        return None


@frozen
class Template:
    # What `add_character` takes as `sheet`.
    sheet: JsonObject
    note: str = ""
    secret_note: str = ""


@frozen
class Turn:
    # It may name a character who has since left the order, which counts as nobody's turn.
    current: str | None = None
    # How many turns have ever begun.
    count: int = 0


@frozen
class Seat:
    name: str
    role: Role


@frozen
class Table:
    """All of a room's state. `tablewire.rules.parts` declares what `parts` holds."""

    parts: Mapping[str, Any]

    @property
    def options(self) -> Options:
        options: Options = self.parts["option"]
        return options

    @property
    def clock(self) -> Clock:
        clock: Clock = self.parts["clock"]
        return clock

    @property
    def seats(self) -> Mapping[str, Seat]:
        seats: Mapping[str, Seat] = self.parts["seat"]
        return seats

    @property
    def characters(self) -> Mapping[str, Character[Any]]:
        characters: Mapping[str, Character[Any]] = self.parts["character"]
        return characters

    @property
    def templates(self) -> Mapping[str, Template]:
        templates: Mapping[str, Template] = self.parts["template"]
        return templates


@define
class Change:
    """One entry of a part, before and after an action. `UNSET` means that it was not there."""

    part: str
    key: str
    before: Any
    after: Any
    # Where a removed entry stood among the part's entries.
    place: int | None = None


@per_class
def has_core_field(cls: type, name: str) -> bool:
    """A game's own field of the same name wins, and turns the core's feature off."""
    own = (base for base in cls.__mro__ if base not in (Clock, Condition, Options))
    return not any(name in inspect.get_annotations(base) for base in own)
