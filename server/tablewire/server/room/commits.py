"""Storing an outcome, and only then telling the room."""

from time import perf_counter

import orjson
from attrs import frozen

from tablewire.protocol.diff import diff
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.requests import Mark
from tablewire.rules.access.views import Transition
from tablewire.rules.engine.resolve import Outcome
from tablewire.rules.state.sight import GM, Viewer
from tablewire.server.journal.entries import Cause, records_of
from tablewire.server.journal.history import event_views
from tablewire.server.journal.timestamps import now
from tablewire.server.monitoring.stats import Stats
from tablewire.server.room.keys import Keys
from tablewire.server.room.members import Members
from tablewire.server.room.state import RoomState
from tablewire.server.store.contract import Store
from tablewire.server.store.records import LogRecord


class Patches:
    """An outcome as the patch that each viewer gets."""

    def __init__(self, state: RoomState, outcome: Outcome, keys: Keys, by: str | None):
        self.seq, self.at = state.seq + 1, now()
        self._transition = Transition(state.game, state.table, outcome.table, outcome.changes)
        self._link_ops = [] if keys is state.keys else diff(state.keys.links, keys.links, "/room")
        self._events = outcome.events
        self._by = by

    def for_viewer(self, viewer: Viewer) -> JsonObject:
        ops = self._transition.ops_for(viewer)
        if viewer.role == "gm":
            ops += self._link_ops
        events = event_views(self._events, viewer, self.seq, self.at, self._by)
        return {"type": "patch", "seq": self.seq, "ops": ops, "events": events}

    def by_audience(self) -> dict[Viewer, JsonObject]:
        audiences = self._transition.audiences(self._events)
        if self._link_ops and GM not in audiences:
            audiences.append(GM)
        return {viewer: self.for_viewer(viewer) for viewer in audiences}


@frozen
class Committer:
    state: RoomState
    members: Members
    store: Store
    stats: Stats

    async def commit(self, cause: Cause, outcome: Outcome, keys: Keys) -> LogRecord | None:
        """Store an outcome, adopt it and broadcast it.

        If its seat has used the action's id before, do nothing and give that earlier entry.
        """
        state = self.state
        # The frames come first, so that a bug in a game's view cannot leave an action stored
        # that nobody heard of.
        patches = Patches(state, outcome, keys, cause.seat)
        by_audience = patches.by_audience()
        frames = {viewer: orjson.dumps(patch) for viewer, patch in by_audience.items()}
        entry, parts = records_of(patches.seq, patches.at, cause, outcome, by_audience)
        new_keys = None if keys is state.keys else keys.dump()
        began = perf_counter()
        if earlier := await self.store.commit(state.claim, entry, parts, new_keys):
            return earlier
        self.stats.committed(perf_counter() - began)
        state.table, state.keys, state.seq = outcome.table, keys, entry.seq
        state.mark = Mark(entry.seq, entry.at)
        self.members.broadcast(frames)
        return None
