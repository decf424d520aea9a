"""The rooms that are in memory: loading them, and noticing when another process has."""

import asyncio
import logging
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from weakref import WeakValueDictionary

from tablewire.protocol import Farewell, Restarting, Unauthorized, Unavailable
from tablewire.protocol.requests import Hello
from tablewire.rules.engine.registry import installed_games
from tablewire.server.farewells import BAD_LINK, RESTARTING
from tablewire.server.journal.marks import mark_at
from tablewire.server.monitoring.stats import Stats
from tablewire.server.room.keys import Keys
from tablewire.server.room.members import Member
from tablewire.server.room.room import Room
from tablewire.server.room.state import RoomState
from tablewire.server.settings import Settings
from tablewire.server.store.contract import Store
from tablewire.server.store.errors import StoreError
from tablewire.server.store.records import size_of_parts
from tablewire.server.transport.peer import Peer
from tablewire.server.workers import run_sized

logger = logging.getLogger(__name__)

STORE_SWEEP_SECONDS = 3600.0


class Rooms:
    def __init__(self, store: Store, settings: Settings, stats: Stats):
        self.live: dict[str, Room] = {}
        self._store = store
        self._settings = settings
        self._stats = stats
        self._load_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._stopping = False

    @asynccontextmanager
    async def join(
        self, room_id: str, peer: Peer, hello: Hello
    ) -> AsyncIterator[tuple[Room, Member]]:
        # The lock makes connections that arrive together load the room once.
        async with self._load_locks.setdefault(room_id, asyncio.Lock()):
            await self.close_lost([room_id])
            room = self.live.get(room_id) or await self._load(room_id, hello.token)
            room.hold()
        member = None
        try:
            member = await room.admit(peer, hello)
            yield room, member
        finally:
            room.release(member)

    async def close_lost(self, room_ids: Collection[str]) -> None:
        """Close those of these rooms whose epoch has changed since they were loaded."""
        held = {room.state.claim: room for key in room_ids if (room := self.live.get(key))}
        if held:
            lost = await self._store.lost(held)
            await asyncio.gather(*(held[claim].close_fenced() for claim in lost))

    async def close_all_lost(self) -> None:
        # A store that is down shows itself at the next commit.
        with suppress(StoreError):
            await self.close_lost(list(self.live))

    async def sweep_store(self) -> None:
        """Clear away the log of an import or a deletion that was killed."""
        while True:
            with suppress(StoreError):
                await self._store.sweep()
            await asyncio.sleep(STORE_SWEEP_SECONDS)

    async def stop(self) -> None:
        self._stopping = True
        await asyncio.gather(*(room.close(Restarting(RESTARTING)) for room in self.live.values()))

    async def _load(self, room_id: str, token: str) -> Room:
        try:
            loaded = await self._store.claim(room_id, lambda keys: Keys.load(keys).admits(token))
            if loaded is None:
                raise Unauthorized(BAD_LINK)
            claim, stored = loaded
            game = installed_games().get(stored.record.system)
            if game is None:
                raise Unavailable(
                    f"This room's game, {stored.record.system}, is not installed on the server. "
                    "The room is intact, and opens once the host installs it."
                )
            mark = await mark_at(self._store, stored.record, stored.record.seq)
            size, public_url = size_of_parts(stored.parts), self._settings.public_url
            state = await run_sized(size, RoomState.load, claim, stored, game, mark, public_url)
            if self._stopping:
                raise Restarting(RESTARTING)
            room = Room(state, self._store, self._settings, self._stats, self._forget)
        except StoreError:
            self._stats.store_failures += 1
            raise
        except Farewell:
            raise
        except Exception:
            logger.exception(
                "The stored room is damaged; import an export of it, or restore a backup.",
                extra={"room": room_id},
            )
            raise Unavailable("This room cannot be read; the server's log says why.") from None
        self.live[room_id] = room
        return room

    def _forget(self, room: Room) -> None:
        del self.live[room.state.claim.room]
