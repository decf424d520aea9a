"""Storing an outcome, and only then telling the room."""

from collections.abc import Collection
from time import perf_counter

import orjson
from attrs import frozen

from tablewire.protocol.requests import Mark
from tablewire.rules.access.views import Views
from tablewire.rules.parts.outcome import Outcome
from tablewire.rules.state.sight import Viewer
from tablewire.server.journal.entries import Cause, log_record
from tablewire.server.monitoring.stats import Stats
from tablewire.server.room.keys import Keys
from tablewire.server.room.members import Members
from tablewire.server.room.patches import Patches
from tablewire.server.room.state import RoomState
from tablewire.server.store.contract import Store
from tablewire.server.store.records import Commit, Receipt
from tablewire.server.workers import has_idle_thread, run_in_thread

# An outcome with more changes and events than this is worded and dumped in a thread.
_MOST_ON_THE_LOOP = 40


def is_large(outcome: Outcome) -> bool:
    size = len(outcome.changes) + len(outcome.events)
    if outcome.revisions:
        size += sum(len(step.changes) + len(step.events) for step in outcome.revisions.values())
    return size > _MOST_ON_THE_LOOP


@frozen
class Committer:
    state: RoomState
    members: Members
    store: Store
    stats: Stats

    async def commit(self, cause: Cause, outcome: Outcome, keys: Keys) -> Receipt | None:
        """Store an outcome, adopt it and broadcast it.

        If its seat has used the action's id before, do nothing and give that earlier entry.
        """
        state = self.state
        # A snapshot can wait, rather than make this action queue behind other rooms' long work.
        with_snapshot = state.tail.snapshot_is_due and has_idle_thread()
        # The frames come first, so that a bug in a game's view cannot leave an action stored
        # that nobody heard of.
        args = (cause, outcome, keys, with_snapshot)
        if with_snapshot or state.rules.was_slow or is_large(outcome):
            connected = {member.viewer.seat for member in self.members}
            commit, frames, views = await run_in_thread(self._prepare, *args, connected)
        else:
            commit, frames, views = self._prepare(*args, state.table.seats)
        began = perf_counter()
        if earlier := await self.store.commit(state.claim, commit):
            return earlier
        self.stats.committed(perf_counter() - began)
        entry = commit.entry
        state.table, state.keys, state.seq = outcome.table, keys, entry.last_seq
        state.mark = Mark(entry.seq, entry.at)
        state.tail.adopt(commit)
        state.remember(views)
        self.members.broadcast(frames)
        return None

    def _prepare(
        self,
        cause: Cause,
        outcome: Outcome,
        keys: Keys,
        with_snapshot: bool,
        seats: Collection[str | None],
    ) -> tuple[Commit, dict[Viewer, bytes], Views]:
        """Of the players who have a frame of their own, only those in `seats` are given it."""
        state = self.state
        patches = Patches(state, outcome, keys, cause)
        frames = {
            viewer: orjson.dumps(patches.for_viewer(viewer))
            for viewer in patches.audiences
            if viewer.seat is None or viewer.seat in seats
        }
        entry = log_record(patches.seq, patches.at, cause, outcome, patches.standing)
        new_keys = None if keys is state.keys else keys.dump()
        commit = state.tail.next_commit(entry, outcome, new_keys, with_snapshot=with_snapshot)
        return commit, frames, patches.views
