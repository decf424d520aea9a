"""Advancing game time while a room's clock runs."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from tablewire.protocol import Farewell
from tablewire.protocol.frames import JsonObject
from tablewire.rules.actions.clock import pass_time, stop_clock
from tablewire.rules.engine.resolve import resolve_for_server
from tablewire.rules.kit.play import AnyPlay
from tablewire.server.journal.entries import Cause
from tablewire.server.room.clock_timer import ClockTimer
from tablewire.server.room.commits import Committer
from tablewire.server.room.lock import RoomLock
from tablewire.server.room.quotas import Quotas
from tablewire.server.room.state import RoomState
from tablewire.server.settings import Settings
from tablewire.server.store.errors import Fenced, StoreError

logger = logging.getLogger(__name__)


class RunningClock:
    def __init__(
        self,
        state: RoomState,
        committer: Committer,
        quotas: Quotas,
        lock: RoomLock,
        settings: Settings,
        after_tick: Callable[[], None],
    ):
        self._state = state
        self._committer = committer
        self._quotas = quotas
        self._lock = lock
        self._chance = settings.chance
        self._after_tick = after_tick
        self._timer = ClockTimer(settings.minute_seconds, self._start_tick)
        self._ticks: set[asyncio.Task[None]] = set()

    def schedule(self, *, attended: bool) -> None:
        """Set the next tick by the table's clock. `attended` says whether a seat is connected."""
        self._timer.schedule(self._state.table.clock, attended=attended)

    def stop(self) -> None:
        self._timer.stop()

    def _start_tick(self) -> None:
        task = asyncio.create_task(self._tick())
        self._ticks.add(task)
        task.add_done_callback(self._ticks.discard)

    async def _tick(self) -> None:
        with suppress(Farewell):
            async with self._lock:
                minutes, abandoned = self._timer.take_minutes()
                why_stop = "as no seat is connected" if abandoned else None
                if self._quotas.is_full and self._state.table.clock.running:
                    why_stop = "as the room has stored its limit"
                try:
                    await self._advance(minutes, why_stop)
                except (StoreError, Fenced):
                    raise
                except Exception:
                    logger.exception("The clock failed.", extra={"room": self._state.claim.room})
                    await self._advance(0, "after an error in the server")
                self._after_tick()

    async def _advance(self, minutes: int, why_stop: str | None) -> None:
        def step(play: AnyPlay) -> JsonObject:
            if minutes:
                pass_time(play, minutes)
            if why_stop:
                stop_clock(play, why_stop)
            return {}

        if minutes or why_stop:
            state = self._state
            outcome = await state.rules.run(
                partial(resolve_for_server, state.game, state.table, self._chance, step)
            )
            cause = Cause(None, "advance_time", {"minutes": minutes})
            await self._committer.commit(cause, outcome, state.keys)
