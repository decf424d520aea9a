"""The data of this game's events. A class's name gives the event's kind."""

from typing import Annotated

from attrs import frozen


@frozen
class Damage:
    """A creature is hit."""

    amount: Annotated[int, "After all its defences."]
    absorbed: Annotated[int, "By temporary hit points."]
    hp: Annotated[int, "What is left."]


@frozen
class Heal:
    """A creature is healed."""

    amount: Annotated[int, "Before the maximum limits it."]
    hp: Annotated[int, "As it now stands."]


@frozen
class Temporary:
    """Temporary hit points are offered."""

    temp_hp: Annotated[int, "How many are now held."]


@frozen
class Bloodied:
    """A creature drops to half its maximum or less."""


@frozen
class KnockedOut:
    """A hit knocks a creature out."""


@frozen
class Dying:
    """A creature falls, or stops being stable."""


@frozen
class Prompt:
    """A creature owes a save."""

    dc: Annotated[int, "For a concentration save."]


@frozen
class DeathSave:
    """A death save is rolled."""

    total: int
    death_successes: int
    death_failures: int


@frozen
class DeathFailure:
    """Damage at 0 hit points counts as failed saves."""

    death_failures: Annotated[int, "In all."]


@frozen
class Medicine:
    """A creature makes a Medicine check."""

    total: int


@frozen
class FirstAid:
    """First aid is given, or fails."""

    total: Annotated[int, "Of a check that has no actor."]


@frozen
class Stable:
    """A creature stops dying."""


@frozen
class Waking:
    """The die is rolled for when a stable creature wakes."""

    hours: Annotated[int, "From when it became stable."]


@frozen
class Woke:
    """A creature regains consciousness."""


@frozen
class Died:
    """A creature dies."""


@frozen
class Concentration:
    """A creature starts to concentrate."""


@frozen
class ConcentrationSave:
    """A concentration save is rolled."""

    total: int
    dc: int
    success: bool


@frozen
class ConcentrationEnded:
    """A creature stops concentrating."""


@frozen
class ShortRest:
    """A creature takes a short rest."""


@frozen
class HitDice:
    """Hit dice are spent or regained, outside a rest's own rolls."""


@frozen
class LongRest:
    """A creature takes a long rest."""

    hp: Annotated[int, "As it now stands."]


@frozen
class Exhaustion:
    """Exhaustion changes."""

    exhaustion: Annotated[int, "Its level now."]


@frozen
class Maximum:
    """The hit point maximum changes."""

    current_max_hp: int


EVENTS = (
    Damage,
    Heal,
    Temporary,
    Bloodied,
    KnockedOut,
    Dying,
    Prompt,
    DeathSave,
    DeathFailure,
    Medicine,
    FirstAid,
    Stable,
    Waking,
    Woke,
    Died,
    Concentration,
    ConcentrationSave,
    ConcentrationEnded,
    ShortRest,
    HitDice,
    LongRest,
    Exhaustion,
    Maximum,
)
