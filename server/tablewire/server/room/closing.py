"""Closing a room, and telling its members why."""

import logging
from collections.abc import Callable
from contextlib import suppress

from tablewire.protocol import Farewell, RoomDeleted, Unavailable
from tablewire.server.farewells import STORE_DOWN
from tablewire.server.monitoring.stats import Stats
from tablewire.server.room.keys import Keys
from tablewire.server.room.lock import RoomLock
from tablewire.server.room.members import Members
from tablewire.server.store.contract import Store
from tablewire.server.store.errors import Fenced, StoreError

logger = logging.getLogger(__name__)


class Closer:
    """Owns the room's lock, since closing must wait for it and then refuses it to all."""

    def __init__(
        self,
        room_id: str,
        members: Members,
        store: Store,
        stats: Stats,
        on_close: Callable[[], None],
    ):
        self.lock = RoomLock(self._on_store_failure)
        self._room_id = room_id
        self._members = members
        self._store = store
        self._stats = stats
        self._on_close = on_close

    async def close(self, why: Farewell) -> None:
        """Finish the requests that are waiting, then send everyone away."""
        async with self.lock.even_if_closed():
            self.close_now(why)

    async def close_fenced(self) -> None:
        """Close because the room's epoch has changed."""
        async with self.lock.even_if_closed():
            await self._close_fenced()

    def close_now(self, why: Farewell) -> None:
        if not self.lock.closed:
            self.lock.closed = why
            self._members.dismiss(list(self._members), why)
            self._on_close()

    async def _on_store_failure(self, failure: Fenced | StoreError) -> None:
        """A failed commit may or may not be stored. Loading the room again finds out which."""
        if isinstance(failure, Fenced):
            await self._close_fenced()
        else:
            room = {"room": self._room_id}
            logger.error("The store failed, so the room is closed: %s.", failure, extra=room)
            self._stats.store_failures += 1
            self.close_now(Unavailable(STORE_DOWN))

    async def _close_fenced(self) -> None:
        # If the keys cannot be read, each client learns the reason when it reconnects.
        with suppress(Exception):
            keys = await self._store.keys(self._room_id)
            if keys is None:
                self.close_now(RoomDeleted("The host has deleted this room."))
            else:
                self._members.dismiss_revoked(Keys.load(keys))
        self.close_now(Unavailable("The room has moved or changed; reconnect."))
