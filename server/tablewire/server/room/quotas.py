"""The host's limits on what one room stores, and on one player's characters."""

import logging

from attrs import evolve

from tablewire.protocol import LimitReached
from tablewire.protocol.fields import UNSET
from tablewire.rules.actions.clock import RunClock
from tablewire.rules.actions.seats import AccessAction, AddSeat
from tablewire.rules.kit.action import Action
from tablewire.rules.parts.outcome import Outcome
from tablewire.rules.state.events import Event
from tablewire.rules.state.sight import Viewer
from tablewire.server.room.state import RoomState
from tablewire.server.settings import Settings

logger = logging.getLogger(__name__)

# The GM is warned as the room passes each of these percentages of its limit.
WARNINGS = (80, 90, 95)
# Up to this percentage a GM can still shut somebody out, and stop the clock.
RESERVE = 110

_WAY_OUT = "The host can raise that with --max-room-mib, and the room can always be exported"


class Quotas:
    def __init__(self, state: RoomState, settings: Settings):
        self._state = state
        self._most_mib = settings.max_room_mib
        self._most_characters = settings.max_player_characters
        self._warned_at = 0

    @property
    def is_full(self) -> bool:
        return self._percent_used >= 100

    def check_size(self, action: Action) -> None:
        if not self.is_full:
            return
        revokes = isinstance(action, AccessAction) and not isinstance(action, AddSeat)
        stops_the_clock = isinstance(action, RunClock) and not action.running
        if self._percent_used >= RESERVE or not (revokes or stops_the_clock):
            raise LimitReached(
                f"This room has stored its limit of {self._most_mib:,} MiB. {_WAY_OUT}."
            )

    def check_characters(self, by: Viewer, outcome: Outcome) -> None:
        """The GM may give a player any number; only what players add themselves is limited."""
        if by.role == "gm" or not self._most_characters:
            return
        if any(c.part == "character" and c.before is UNSET for c in outcome.changes):
            owned = sum(map(by.owns, outcome.table.characters.values()))
            if owned > self._most_characters:
                raise LimitReached(
                    f"A player may have {self._most_characters} characters; "
                    "ask the GM to remove one, or to add this one for you."
                )

    def with_warning(self, outcome: Outcome) -> Outcome:
        """Add an event for the GM, if the room has come closer to its limit since the last one."""
        used = self._percent_used
        if used < WARNINGS[0]:
            return outcome
        level = max(percent for percent in WARNINGS if percent <= used)
        if level <= self._warned_at:
            return outcome
        self._warned_at = level
        text = f"This room has stored {used}% of its limit of {self._most_mib:,} MiB. {_WAY_OUT}"
        logger.warning("%s.", text, extra={"room": self._state.claim.room})
        return evolve(outcome, events=(*outcome.events, Event("room_nearly_full", None, text)))

    @property
    def _percent_used(self) -> int:
        most_bytes = self._most_mib * 1024 * 1024
        return 100 * self._state.tail.usage.size // most_bytes if most_bytes else 0
