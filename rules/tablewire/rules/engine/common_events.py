"""The data of the events that every game has. A class's name gives the event's kind."""

from typing import Annotated

from attrs import frozen


@frozen
class CharacterAdded:
    """A character joins the table."""


@frozen
class CharacterEdited:
    """The GM changes a character."""


@frozen
class CharacterRevealed:
    """A hidden character comes into sight."""


@frozen
class CharacterClaimed:
    """A player takes a character as their own."""


@frozen
class CharacterMoved:
    """A character takes another place in the list."""


@frozen
class CharacterRemoved:
    """A character leaves the table."""


@frozen
class NoteSet:
    """A character's note or secret note is written."""


@frozen
class TemplateSaved:
    """The library gains or replaces templates."""


@frozen
class TemplateRemoved:
    """The library loses a template."""


@frozen
class EncounterSaved:
    """The library gains or replaces an encounter."""


@frozen
class EncounterRemoved:
    """The library loses an encounter."""


@frozen
class EncounterStarted:
    """An encounter's characters are brought to the table."""


@frozen
class ConditionAdded:
    """A character gains a condition."""


@frozen
class ConditionTerms:
    """How long a new condition lasts, or what harm it deals."""


@frozen
class ConditionEnded:
    """A condition runs out or is removed."""


@frozen
class Ongoing:
    """A condition is about to deal its harm."""


@frozen
class Amount:
    """A target's share of an amount, where the game's own event does not show it."""


@frozen
class Health:
    """Health changes, and no event of the game's can say so to all who see the sheet."""


@frozen
class PassedOver:
    """An action leaves out one of its targets."""


@frozen
class CombatStarted:
    """A fight starts."""


@frozen
class CombatEnded:
    """A fight ends."""


@frozen
class RoundEnded:
    """A round ends."""

    round: Annotated[int, "The clock's `round` that has ended."]


@frozen
class Initiative:
    """A character takes a place in the turn order, or leaves it."""

    value: Annotated[float, "Its initiative."]


@frozen
class TurnStarted:
    """A character has the turn."""


@frozen
class TurnEnded:
    """The turn is given to nobody, or to one whom the players cannot see."""


@frozen
class Roll:
    """Dice are rolled for the log, or shown to the one who rolled them."""

    total: int


@frozen
class TimePassed:
    """The GM moves the clock on."""

    minutes: int


@frozen
class ClockStarted:
    """The clock starts to run."""

    rate: Annotated[int, "Game minutes in a real minute."]


@frozen
class ClockStopped:
    """The clock stops."""


@frozen
class Undo:
    """One part of what an undo or a redo puts back."""

    undoes: Annotated[int, "The seq that is undone."]


@frozen
class Amend:
    """One part of what a correction changes."""


@frozen
class OptionsSet:
    """The room's options change."""


@frozen
class SeatAdded:
    """Someone gets a seat."""

    seat: Annotated[str, "Its id."]


@frozen
class SeatReset:
    """A seat gets a new link."""

    seat: Annotated[str, "Its id."]


@frozen
class SeatRemoved:
    """A seat is taken away."""

    seat: Annotated[str, "Its id."]


@frozen
class LinksReset:
    """The links to join and to watch are replaced."""


@frozen
class RoomNearlyFull:
    """The room is near its limit of storage. For the GM."""


@frozen
class HistoryLost:
    """Stands in for history that a damaged store has lost. For the GM."""


COMMON_EVENTS = (
    CharacterAdded,
    CharacterEdited,
    CharacterRevealed,
    CharacterClaimed,
    CharacterMoved,
    CharacterRemoved,
    NoteSet,
    TemplateSaved,
    TemplateRemoved,
    EncounterSaved,
    EncounterRemoved,
    EncounterStarted,
    ConditionAdded,
    ConditionTerms,
    ConditionEnded,
    Ongoing,
    Amount,
    Health,
    PassedOver,
    CombatStarted,
    CombatEnded,
    RoundEnded,
    Initiative,
    TurnStarted,
    TurnEnded,
    Roll,
    TimePassed,
    ClockStarted,
    ClockStopped,
    Undo,
    Amend,
    OptionsSet,
    SeatAdded,
    SeatReset,
    SeatRemoved,
    LinksReset,
    RoomNearlyFull,
    HistoryLost,
)
