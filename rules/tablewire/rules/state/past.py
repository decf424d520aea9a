"""The log, as undo and amend need it."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

from attrs import Factory, frozen

from tablewire.protocol.frames import JsonObject
from tablewire.rules.state.events import Event
from tablewire.rules.state.standing import Standing
from tablewire.rules.state.table import Change, Table


class Draw(NamedTuple):
    """A die that was rolled or, with 0 sides, a card that was turned."""

    sides: int
    value: int | str
    typed: bool
    # The id of the character, and the game's word for what it was drawn for.
    who: str = ""
    purpose: str = ""


class Counted(NamedTuple):
    """Whether a fighter was passed by as dead, when a turn of that round was given."""

    round: int
    who: str
    is_dead: bool


@frozen
class Version:
    """One playing of a log entry: the first, or a later one after a correction."""

    # As it was played, which may be with less than was sent. None if it was not played.
    args: JsonObject | None
    draws: Sequence[Draw] = ()
    # As `Play.ids`.
    ids: Mapping[str, str] = Factory(dict)
    # For a tick that has been played again, the clock's rate when it first happened.
    rate: int | None = None
    # As `RollCall.overruled`.
    overruled: tuple[Counted, ...] = ()


@frozen
class Entry:
    """One entry of the log."""

    seq: int
    at: str
    by: str | None
    # As it was sent.
    action: str
    args: JsonObject
    # A correction is an amend, or an undo that was worked out by playing again. The other kinds
    # are the steps that are played.
    kind: Literal["action", "seats", "tick", "undo", "correction"]
    readers: str | None
    standing: Standing
    # By the seq of the correction that made each. The first has the entry's own seq.
    versions: Mapping[int, Version]
    # The part and key of all that it changes, as it now stands.
    touches: frozenset[tuple[str, str]]
    stops_clock: bool = False
    # For an undo, the `action` and `args` that were first undone.
    began_as: JsonObject | None = None

    @property
    def version(self) -> Version:
        return self.versions[max(self.versions)]

    @property
    def origin(self) -> JsonObject:
        return self.began_as or {"action": self.action, "args": self.args}


@frozen
class Revision:
    """An entry as a correction played it again."""

    version: Version
    changes: tuple[Change, ...] = ()
    events: tuple[Event, ...] = ()
    # The first playing's draws, where the log does not say whom they were for.
    first_draws: Sequence[Draw] | None = None


class Past(Protocol):
    """The stretch of the log that an undo or an amend of one entry needs."""

    @property
    def target(self) -> Entry: ...

    @property
    def entries(self) -> Mapping[int, Entry]:
        """By seq, oldest first, up to the present. Empty if the target is out of reach."""

    def target_changes(self) -> tuple[Change, ...]:
        """Give what the target changes, as it now stands."""

    def target_events(self) -> Sequence[Event]: ...

    def start(self) -> Table | None:
        """Give the table before the first entry, or None if the stretch is not whole."""
