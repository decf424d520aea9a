"""An outcome as the patch that each viewer gets."""

from tablewire.protocol.diff import diff
from tablewire.protocol.frames import JsonObject
from tablewire.rules.access.views import Transition
from tablewire.rules.parts.outcome import Outcome
from tablewire.rules.state.sight import GM, Viewer
from tablewire.server.journal.entries import Cause, standing_of
from tablewire.server.journal.history import event_views
from tablewire.server.journal.timestamps import now
from tablewire.server.room.keys import Keys
from tablewire.server.room.state import RoomState


class Patches:
    def __init__(self, state: RoomState, outcome: Outcome, keys: Keys, cause: Cause):
        self.seq, self.at = state.seq + 1, now()
        self._transition = Transition(
            state.game, state.table, outcome.table, outcome.changes, state.views
        )
        self.views = self._transition.views
        self._link_ops = [] if keys is state.keys else diff(state.keys.links, keys.links, "/room")
        self._events = outcome.events
        self._by = cause.seat
        self.standing = standing_of(cause, outcome)
        self.audiences = self._transition.audiences(self._events)
        if self._link_ops and GM not in self.audiences:
            self.audiences.append(GM)

    def for_viewer(self, viewer: Viewer) -> JsonObject:
        ops = self._transition.ops_for(viewer)
        if viewer.role == "gm":
            ops += self._link_ops
        status = self.standing.view_for(viewer)
        events = event_views(self._events, viewer, self.seq, self.at, self._by, status)
        return {"type": "patch", "seq": self.seq, "ops": ops, "events": events}
