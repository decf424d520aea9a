"""Answering `view_at`, `fights` and `recap`. None of them takes the room's lock."""

import asyncio
from weakref import WeakKeyDictionary

import orjson
from attrs import Factory, frozen

from tablewire.protocol import BadArgs, LimitReached, limits
from tablewire.protocol.frames import AckFrame, JsonObject
from tablewire.protocol.requests import Fights, Recap, ReplayRequest, ViewAt
from tablewire.rules.access.views import table_view
from tablewire.rules.state.sight import Viewer
from tablewire.server.journal.rewind import table_at
from tablewire.server.replay.markdown import as_markdown
from tablewire.server.replay.outline import Outline
from tablewire.server.replay.recaps import RecapReader
from tablewire.server.replay.spreadsheet import as_csv
from tablewire.server.room.members import Member
from tablewire.server.room.room import Room
from tablewire.server.room.state import RoomState
from tablewire.server.settings import Settings
from tablewire.server.store.contract import Store
from tablewire.server.transport.peer import PONG, Peer
from tablewire.server.transport.rate import Buckets
from tablewire.server.workers import Background

# A connection's pings wait behind its request, so it must hear from us or it will give up.
PONG_SECONDS = 2.0
_TOO_MUCH = "That is a lot of looking back; try again in a minute."


@frozen
class _RoomsPast:
    """A room has one view and one recap in the making at most, so that rooms take turns."""

    outline: Outline = Factory(Outline)
    viewing: asyncio.Lock = Factory(asyncio.Lock)
    recapping: asyncio.Lock = Factory(asyncio.Lock)


class Replays:
    def __init__(self, store: Store, settings: Settings):
        # A token is a millisecond of CPU time. That is known only afterwards, and is then owed.
        rate = limits.REPLAY_MS_A_SECOND if settings.rate_limit else 0
        self.budget = Buckets(rate, limits.REPLAY_BURST_MS)
        self._store = store
        self._pasts: WeakKeyDictionary[Room, _RoomsPast] = WeakKeyDictionary()

    async def answer(self, room: Room, member: Member, request: ReplayRequest) -> None:
        past, run = self._pasts.setdefault(room, _RoomsPast()), Background()
        # A room's watchers have no seats, and so share one budget.
        reader = (room.state.claim.room, member.viewer.seat)
        pongs = asyncio.create_task(_keep_answering(member.peer))
        try:
            async with past.viewing if isinstance(request, ViewAt) else past.recapping:
                if not self.budget.take(reader):
                    raise LimitReached(_TOO_MUCH, reason="replay_rate")
                if isinstance(request, ViewAt):
                    result = await self._view(room.state, member.viewer, request.seq, run)
                else:
                    result = await self._recap(
                        room.state, member.viewer, request, past.outline, run
                    )
                ack = AckFrame(type="ack", id=request.id, result=result)
                member.peer.send(await run(orjson.dumps, ack))
        finally:
            pongs.cancel()
            self.budget.owe(reader, 1000 * run.seconds)

    async def _view(
        self, state: RoomState, viewer: Viewer, seq: int, run: Background
    ) -> JsonObject:
        if seq > state.seq:
            raise BadArgs(f"The room has reached seq {state.seq}, not {seq}.", field="seq")
        table = state.table
        if seq < state.seq:
            table = await table_at(self._store, state.claim.room, state.game, seq, run)
        return {"state": await run(table_view, state.game, table, viewer, state.about)}

    async def _recap(
        self,
        state: RoomState,
        viewer: Viewer,
        ask: Fights | Recap,
        outline: Outline,
        run: Background,
    ) -> JsonObject:
        latest = state.seq
        await outline.catch_up(self._store, state.claim.room, latest, run)
        if isinstance(ask, Fights):
            return {"fights": [fight.as_json() for fight in outline.fights]}
        recap = await RecapReader(self._store, state, latest, outline, run).read(viewer, ask)
        if ask.format == "markdown":
            return {"text": await run(as_markdown, recap, ask.utc_offset)}
        return {"text": await run(as_csv, recap)} if ask.format == "csv" else {"recap": recap}


async def _keep_answering(peer: Peer) -> None:
    while True:
        await asyncio.sleep(PONG_SECONDS)
        peer.send(PONG)
