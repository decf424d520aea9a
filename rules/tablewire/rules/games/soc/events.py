"""The data of this game's events. A class's name gives the event's kind."""

from typing import Annotated

from attrs import frozen

from tablewire.rules.games.soc.sheet import GearState


@frozen
class Damage:
    """A creature is hit."""

    amount: int
    absorbed: Annotated[int, "By temporary Health."]
    health: Annotated[int, "What is left."]


@frozen
class Heal:
    """A creature is healed."""

    amount: Annotated[int, "Before the maximum limits it."]
    health: Annotated[int, "As it now stands."]


@frozen
class Energy:
    """Energy is spent or recovered."""

    amount: Annotated[int, "Negative when spent."]
    energy: Annotated[int, "As it now stands."]


@frozen
class Temporary:
    """Temporary points are granted."""

    health: int
    energy: int


@frozen
class TemporaryEnded:
    """A grant of temporary points runs out."""

    health: Annotated[int, "Lost with it."]
    energy: Annotated[int, "Lost with it."]


@frozen
class AttackRoll:
    """The attacker rolls."""

    total: int


@frozen
class DefenceRoll:
    """The defender rolls."""

    total: int


@frozen
class Attack:
    """An attack hits or misses."""

    hit: bool


@frozen
class DamageRoll:
    """An attack's damage is rolled."""


@frozen
class Bleed:
    """A creature is about to take damage from Bleeding."""


@frozen
class Dying:
    """A creature falls, or stops being stable."""


@frozen
class Prompt:
    """A creature owes a death save."""


@frozen
class DeathSave:
    """A death save is rolled."""


@frozen
class Marks:
    """Closer to Death cards are gained or discarded."""

    closer_to_death: Annotated[int, "How many are now held."]


@frozen
class Stable:
    """A creature stops Dying."""


@frozen
class Woke:
    """A fallen creature wakes."""


@frozen
class Died:
    """A creature dies."""


@frozen
class Check:
    """A skill check is made."""

    skill: str
    total: int
    dc: int
    passed: bool


@frozen
class Stabilize:
    """One creature tries to stabilise another."""


@frozen
class Tend:
    """One creature tends another."""


@frozen
class ShortRest:
    """A creature takes a short rest."""


@frozen
class NightRest:
    """A creature rests for the night."""


@frozen
class Ate:
    """A creature eats."""

    rations: Annotated[int, "What is left."]


@frozen
class Unfed:
    """A creature ends a day without food."""

    days_unfed: int


@frozen
class DayEnded:
    """A day ends."""

    day: Annotated[int, "The day that has ended."]


@frozen
class Meditate:
    """A creature Meditates."""


@frozen
class Train:
    """A creature Trains."""


@frozen
class Leave:
    """A creature earns a chance to Meditate or Train."""


@frozen
class LeaveEnded:
    """A chance to Meditate or Train passes unused."""


@frozen
class Gear:
    """An item's state is set."""

    name: str
    state: GearState


@frozen
class Repair:
    """An item is repaired."""

    name: str


EVENTS = (
    Damage,
    Heal,
    Energy,
    Temporary,
    TemporaryEnded,
    AttackRoll,
    DefenceRoll,
    Attack,
    DamageRoll,
    Bleed,
    Dying,
    Prompt,
    DeathSave,
    Marks,
    Stable,
    Woke,
    Died,
    Check,
    Stabilize,
    Tend,
    ShortRest,
    NightRest,
    Ate,
    Unfed,
    DayEnded,
    Meditate,
    Train,
    Leave,
    LeaveEnded,
    Gear,
    Repair,
)
