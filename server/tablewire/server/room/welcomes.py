"""The first frame that a connection gets, with its whole view."""

import asyncio

import orjson

from tablewire.protocol import limits
from tablewire.rules.access.views import sees_more_than_the_public, table_view
from tablewire.rules.state.sight import GM, PUBLIC, Viewer
from tablewire.server import VERSION
from tablewire.server.room.state import RoomState
from tablewire.server.workers import LOOP_BYTES, run_in_thread

# With more characters than this, a view is made in a thread.
_MOST_ON_THE_LOOP = 40
# A large view is kept this long, so that connections which arrive together share its bytes.
KEPT_SECONDS = 5.0


class Welcomes:
    def __init__(self, state: RoomState):
        self._state = state
        # The large views of one seq.
        self._kept: dict[Viewer, bytes] = {}
        self._kept_seq = -1

    async def frame(self, viewer: Viewer, token: str, *, history_replaced: bool) -> list[bytes]:
        """Give the welcome in pieces. Hold the room's lock."""
        state = self._state
        seat = state.table.seats.get(viewer.seat or "")
        head = {
            "type": "welcome",
            "protocol": limits.PROTOCOL,
            "server": VERSION,
            "seat": {"id": viewer.seat, "name": seat and seat.name, "role": viewer.role},
            "token": token,
            "seq": state.seq,
            "mark": {"seq": state.mark.seq, "at": state.mark.at},
        }
        if history_replaced:
            head["history_replaced"] = True
        opening = orjson.dumps(head).removesuffix(b"}") + b',"state":'
        return [opening, await self._view(self._audience_of(viewer)), b"}"]

    def _audience_of(self, viewer: Viewer) -> Viewer:
        if viewer.role == "gm":
            return GM
        return viewer if sees_more_than_the_public(self._state.table, viewer) else PUBLIC

    async def _view(self, audience: Viewer) -> bytes:
        if self._kept_seq != self._state.seq:
            self._kept.clear()
            self._kept_seq = self._state.seq
        if view := self._kept.get(audience):
            return view
        if len(self._state.table.characters) > _MOST_ON_THE_LOOP or self._state.rules.was_slow:
            view = await run_in_thread(self._dump_view, audience)
        else:
            view = self._dump_view(audience)
        if len(view) > LOOP_BYTES:
            self._kept[audience] = view
            asyncio.get_running_loop().call_later(KEPT_SECONDS, self._kept.pop, audience, None)
        return view

    def _dump_view(self, audience: Viewer) -> bytes:
        state = self._state
        about = state.about | state.keys.links if audience.role == "gm" else state.about
        return orjson.dumps(table_view(state.game, state.table, audience, about))
