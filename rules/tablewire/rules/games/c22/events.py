"""The data of this game's events. A class's name gives the event's kind."""

from typing import Annotated

from attrs import frozen

from tablewire.rules.games.c22.cards import Card


@frozen
class Prompt:
    """A hit waits to be soaked."""

    damage: Annotated[int, "What is still to be taken."]
    least: Annotated[int, "How much must be soaked."]
    unpreventable: int


@frozen
class Soak:
    """Cards are turned against a hit."""

    cancelled: Annotated[int, "The damage that they prevent."]


@frozen
class Damage:
    """A character takes what was not soaked."""

    amount: int
    absorbed: Annotated[int, "By temporary Health."]
    health: Annotated[int, "What is left."]


@frozen
class Heal:
    """A character is healed."""

    amount: Annotated[int, "Before the maximum limits it."]
    health: Annotated[int, "As it now stands."]


@frozen
class Temporary:
    """Temporary Health is granted."""

    health: Annotated[int, "The temporary Health now held."]


@frozen
class TemporaryEnded:
    """Temporary Health runs out."""

    health: Annotated[int, "Lost with it."]


@frozen
class Unconscious:
    """A character falls."""


@frozen
class Woke:
    """A fallen character wakes."""


@frozen
class Died:
    """A character dies."""


@frozen
class Draw:
    """Cards are drawn."""


@frozen
class Shuffle:
    """The discards return to the deck."""


@frozen
class Act:
    """A character uses one of the round's actions."""


@frozen
class AdrenalineRush:
    """Adrenaline Rush is used."""

    cost: Annotated[int, "In recovery points."]


@frozen
class Comfort:
    """Comfort is used."""

    cost: Annotated[int, "In recovery points."]


@frozen
class FirstAid:
    """First Aid is used."""

    cost: Annotated[int, "In recovery points."]


@frozen
class Rally:
    """Rally is used."""

    cost: Annotated[int, "In recovery points."]


@frozen
class Recuperate:
    """Recuperate is used."""

    cost: Annotated[int, "In recovery points."]


@frozen
class ShakeItOff:
    """Shake It Off is used."""

    cost: Annotated[int, "In recovery points."]


@frozen
class ConditionLowered:
    """A condition is eased."""


@frozen
class RestStarted:
    """A character starts to rest."""


@frozen
class RestEnded:
    """A character stops resting."""


@frozen
class RestInterrupted:
    """Something breaks a rest."""


@frozen
class Recovery:
    """Rest returns a recovery point."""

    points: Annotated[int, "How many are now held."]


@frozen
class CardsReturned:
    """Rest returns removed cards."""

    returned: tuple[Card, ...]


@frozen
class CardsWithheld:
    """Rest returns no cards, so soon after a long one."""


EVENTS = (
    Prompt,
    Soak,
    Damage,
    Heal,
    Temporary,
    TemporaryEnded,
    Unconscious,
    Woke,
    Died,
    Draw,
    Shuffle,
    Act,
    AdrenalineRush,
    Comfort,
    FirstAid,
    Rally,
    Recuperate,
    ShakeItOff,
    ConditionLowered,
    RestStarted,
    RestEnded,
    RestInterrupted,
    Recovery,
    CardsReturned,
    CardsWithheld,
)
