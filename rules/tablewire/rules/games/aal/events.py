"""The data of this game's events. A class's name gives the event's kind."""

from attrs import frozen

from tablewire.rules.games.aal.track import Kind


@frozen
class Damage:
    """A character is hurt."""

    amount: int
    kind: Kind


@frozen
class Heal:
    """A character's track gets better, or a treatment does nothing."""


@frozen
class Wounded:
    """A character becomes Wounded."""


@frozen
class Bleed:
    """One Bruising turns Lethal."""


@frozen
class LastRound:
    """A Wounded character has one round left."""


@frozen
class FightRoundEnded:
    """A character ends a round in a fight of its own, apart from the rest."""


@frozen
class Stable:
    """A character stops being Wounded."""


@frozen
class Unconscious:
    """A character falls."""


@frozen
class StayConscious:
    """A character chooses to stay up."""


@frozen
class Woke:
    """A fallen character wakes."""


@frozen
class Prompt:
    """Death is due, at the Storyteller's choice."""


@frozen
class Died:
    """A character dies."""


@frozen
class Draw:
    """A character draws on a pool."""

    total: int
    successes: int
    exceptional: bool
    dramatic_failure: bool


@frozen
class Medicine:
    """A character is treated. With no medic, the draw's figures are here."""

    total: int
    successes: int
    exceptional: bool
    dramatic_failure: bool


@frozen
class RestStarted:
    """A character starts to rest."""


@frozen
class RestEnded:
    """A character stops resting."""


@frozen
class GameStarted:
    """A game starts, and downtime ends."""


@frozen
class GameEnded:
    """A game ends, and downtime starts."""


EVENTS = (
    Damage,
    Heal,
    Wounded,
    Bleed,
    LastRound,
    FightRoundEnded,
    Stable,
    Unconscious,
    StayConscious,
    Woke,
    Prompt,
    Died,
    Draw,
    Medicine,
    RestStarted,
    RestEnded,
    GameStarted,
    GameEnded,
)
