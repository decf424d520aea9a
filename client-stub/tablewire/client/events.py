"""A stream of events with no holes: what a reconnect skipped is read from history."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Self

from attrs import frozen

from tablewire.client.sockets import Disconnected
from tablewire.protocol import EventView


@frozen
class Gap:
    """Seqs, between exclusive bounds, whose events this client was not sent."""

    after: int
    before: int


class EventStream:
    """`async for event in table.events()`. It ends when the table is closed."""

    def __init__(self, read_gap: Callable[[Gap], Awaitable[tuple[list[EventView], bool]]]):
        self._read_gap = read_gap
        self._waiting: deque[EventView | Gap] = deque()
        self._arrived = asyncio.Event()
        self._why_over: Exception | None = None

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> EventView:
        try:
            while (event := await self._take()) is None:
                if self._why_over:
                    raise self._why_over
                self._arrived.clear()
                await self._arrived.wait()
        except Disconnected:
            raise StopAsyncIteration from None
        return event

    async def drain(self) -> list[EventView]:
        """Give all that has happened and is still unread, without waiting for more."""
        events = []
        while event := await self._take():
            events.append(event)
        return events

    def _put(self, item: EventView | Gap) -> None:
        self._waiting.append(item)
        self._arrived.set()

    def _end(self, why: Exception) -> None:
        self._why_over = why
        self._arrived.set()

    async def _take(self) -> EventView | None:
        while self._waiting:
            item = self._waiting[0]
            if not isinstance(item, Gap):
                self._waiting.popleft()
                return item
            events, more = await self._read_gap(item)
            self._waiting.popleft()
            if more:
                self._waiting.appendleft(Gap(events[-1]["seq"], item.before))
            self._waiting.extendleft(reversed(events))
        return None
