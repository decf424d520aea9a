"""The data of this game's events. A class's name gives the event's kind."""

from typing import Annotated

from attrs import frozen


@frozen
class Damage:
    """A character loses free Discipline."""

    amount: Annotated[int, "No more than was free."]
    free: Annotated[int, "What is left."]


@frozen
class Heal:
    """Discipline is recharged."""

    amount: Annotated[int, "No more than was lost."]
    free: Annotated[int, "As it now stands."]


@frozen
class Bid:
    """Discipline is spent."""

    amount: int
    free: Annotated[int, "What is left."]


@frozen
class BidSettled:
    """A bid is compared with its target."""

    won: bool


@frozen
class Disabled:
    """A character is disabled."""


@frozen
class Devastated:
    """A character is devastated."""


@frozen
class Woke:
    """A fallen character is back up."""


@frozen
class Died:
    """A character dies."""


@frozen
class Treat:
    """One character treats another."""


@frozen
class Cure:
    """One character tries to cure another's condition."""

    won: bool


@frozen
class Move:
    """A character moves to another area."""


@frozen
class SceneStarted:
    """A scene starts."""

    scene: int
    chapter: int


@frozen
class SceneEnded:
    """A scene ends."""

    scene: int


@frozen
class ChapterEnded:
    """A chapter ends."""

    chapter: int


EVENTS = (
    Damage,
    Heal,
    Bid,
    BidSettled,
    Disabled,
    Devastated,
    Woke,
    Died,
    Treat,
    Cure,
    Move,
    SceneStarted,
    SceneEnded,
    ChapterEnded,
)
