"""One live room, as its connections use it. It takes one request at a time."""

import asyncio
import logging
from collections.abc import Callable

from tablewire.protocol import BadArgs, Farewell, Forbidden, Unavailable
from tablewire.protocol.frames import AckFrame
from tablewire.protocol.requests import Act, Hello, History, PastAction, RosterImport
from tablewire.server.journal.history import read_history
from tablewire.server.journal.past_actions import LoggedPast, as_it_now_reads, read_past_rows
from tablewire.server.monitoring.stats import Stats
from tablewire.server.room.actions import Actions
from tablewire.server.room.admission import Admission
from tablewire.server.room.closing import Closer
from tablewire.server.room.commits import Committer
from tablewire.server.room.imports import Imports, Planner
from tablewire.server.room.members import Member, Members
from tablewire.server.room.quotas import Quotas
from tablewire.server.room.running_clock import RunningClock
from tablewire.server.room.state import RoomState
from tablewire.server.room.welcomes import Welcomes
from tablewire.server.settings import Settings
from tablewire.server.store.contract import Store
from tablewire.server.transport.peer import Peer
from tablewire.server.workers import run_sized

logger = logging.getLogger(__name__)


class Room:
    def __init__(
        self,
        state: RoomState,
        store: Store,
        settings: Settings,
        stats: Stats,
        on_close: Callable[["Room"], None],
    ):
        self.state = state
        self.members = Members()
        self._store = store
        self._on_close = on_close
        self._hold_count = 0
        # One reader at a time, so that a crowd of them cannot fill the memory or the threads.
        self._history_lock = asyncio.Lock()
        self._log = logging.LoggerAdapter(logger, {"room": state.claim.room})
        self._closer = Closer(state.claim.room, self.members, store, stats, self._closed)
        self._lock = self._closer.lock
        committer = Committer(state, self.members, store, stats)
        quotas = Quotas(state, settings)
        self._admission = Admission(
            state, self.members, committer, Welcomes(state), store, settings.chance
        )
        self._actions = Actions(state, committer, store, quotas, settings.chance, stats)
        self._imports = Imports(state, committer, store, quotas, settings.chance, stats)
        self._clock = RunningClock(
            state, committer, quotas, self._lock, settings, self._reschedule_or_unload
        )

    def hold(self) -> None:
        """Keep the room in memory for a connection, from before its hello until `release`."""
        self._hold_count += 1

    def release(self, member: Member | None) -> None:
        self._hold_count -= 1
        if member:
            self.members.remove(member)
            self._log.debug("A %s left, seat %s.", member.viewer.role, member.viewer.seat)
        self._reschedule_or_unload()

    async def admit(self, peer: Peer, hello: Hello) -> Member:
        async with self._lock:
            member = await self._admission.admit(peer, hello)
            self._log.debug("A %s came, seat %s.", member.viewer.role, member.viewer.seat)
            self._reschedule_or_unload()
            return member

    async def act(self, member: Member, request: Act) -> None:
        async with self._lock:
            if member.peer.dismissed:
                return
            keys, clock = self.state.keys, self.state.table.clock
            # The sender's patch and ack go in one write.
            member.peer.hold_frames()
            try:
                member.peer.send(await self._actions.answer(member.viewer, request))
            finally:
                member.peer.release_frames()
                # Revoking follows the ack, which may hold the sender's own new token.
                if self.state.keys is not keys:
                    self.members.dismiss_revoked(self.state.keys)
                if self.state.table.clock is not clock:
                    self._reschedule_or_unload()

    async def import_roster(
        self, member: Member, request: RosterImport, plan: Planner | None
    ) -> bool:
        """Tell whether the request is dealt with. Without a plan, only a resend is."""
        async with self._lock:
            if member.peer.dismissed:
                return True
            if ack := await self._imports.answer(member, request, plan):
                member.peer.send(ack)
            return ack is not None

    async def history(self, member: Member, request: History) -> None:
        """The log only grows, so reading it does not take the room's lock, and holds up no hit."""
        async with self._history_lock:
            room_id, seq = self.state.claim.room, self.state.seq
            result = await read_history(self._store, room_id, seq, member.viewer, request)
        member.peer.send(AckFrame(type="ack", id=request.id, seq=seq, result=result))

    async def past_action(self, member: Member, request: PastAction) -> None:
        if member.viewer.role != "gm":
            raise Forbidden("Only the GM may ask for an action's args.")
        async with self._history_lock:
            state = self.state
            table = state.table
            rows = await read_past_rows(self._store, state.claim.room, request.seq, state.seq)
            if rows is None:
                raise BadArgs(f"There is no action with seq {request.seq}.", field="seq")
            result = await run_sized(
                rows.size, as_it_now_reads, LoggedPast(state.game, table, rows)
            )
        member.peer.send(AckFrame(type="ack", id=request.id, result=result))

    async def close(self, why: Farewell) -> None:
        await self._closer.close(why)

    async def close_fenced(self) -> None:
        await self._closer.close_fenced()

    def _reschedule_or_unload(self) -> None:
        if self._lock.closed:
            return
        self._clock.schedule(attended=self.members.any_seated)
        if not self._hold_count and not self.state.table.clock.running:
            self._closer.close_now(Unavailable("The room was idle; reconnect."))

    def _closed(self) -> None:
        self._clock.stop()
        self._on_close(self)
