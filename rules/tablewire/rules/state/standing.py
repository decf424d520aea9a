"""Whether a log entry still counts, and what can be done about it."""

from typing import Literal

from attrs import frozen

from tablewire.protocol.frames import JsonObject
from tablewire.rules.state.sight import EVERYONE, GM, Viewer, is_among

# By `undo`, by `amend` with no args, or by becoming impossible when another entry was amended.
Gone = Literal["undone", "taken_back", "dropped"]


@frozen
class Standing:
    # Who may undo it besides the GM, or None if nobody may.
    undo_by: Literal["gm", "author"] | None = None
    # It takes an action back, so undoing it is a redo.
    reverses: bool = False
    gone: Gone | None = None
    # If it has been amended, the readers who could see the difference; see `is_among`.
    amended_for: str | None = None

    @property
    def insiders(self) -> list[Viewer]:
        """Those whose view of it differs from the public's."""
        if self.amended_for in (None, EVERYONE):
            return []
        return [GM, *(Viewer(seat, "player") for seat in (self.amended_for or "").split())]

    def view_for(self, viewer: Viewer, *, in_reach: bool = True) -> JsonObject:
        amended = is_among(viewer, self.amended_for)
        state = "amended" if amended else "stands"
        if self.gone:
            state = "dropped" if self.gone == "dropped" else "undone"
        undo_by = self.undo_by if in_reach else None
        return {
            "state": state,
            "undo": None if self.gone or not undo_by else "gm" if amended else undo_by,
            "redo": self.reverses,
            "amend": undo_by is not None and self.gone != "undone",
        }
