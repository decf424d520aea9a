"""A stream of events. Those that happened while the client was offline are read from history."""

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
    #: In a new history seqs do not match the old one's, so a gap starts after a time.
    later_than: str | None = None


@frozen
class HistoryReplaced:
    """Marks the point in a stream from which events belong to a new history."""


StreamItem = EventView | Gap | HistoryReplaced


class EventStream:
    """`async for event in table.events()`. It ends when the table is closed."""

    def __init__(
        self,
        read_gap: Callable[[Gap], Awaitable[tuple[list[EventView], bool]]],
        on_history_replaced: Callable[[], object] | None = None,
    ):
        self._read_gap = read_gap
        self._on_history_replaced = on_history_replaced
        self._unread: deque[StreamItem] = deque()
        self._arrived = asyncio.Event()
        self._close_reason: Exception | None = None

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> EventView:
        try:
            while (event := await self._take()) is None:
                if self._close_reason:
                    raise self._close_reason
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

    def _put(self, item: StreamItem) -> None:
        if isinstance(item, HistoryReplaced):
            # An unread gap names seqs of the old history, which can no longer be read.
            self._unread = deque(old for old in self._unread if not isinstance(old, Gap))
        self._unread.append(item)
        self._arrived.set()

    def _end(self, error: Exception) -> None:
        self._close_reason = error
        self._arrived.set()

    async def _take(self) -> EventView | None:
        while self._unread:
            item = self._unread[0]
            if isinstance(item, Gap):
                events, more = await self._read_gap(item)
                # The history may have been replaced during the read, which discards the gap.
                if self._unread[0] is item:
                    self._unread.popleft()
                    if more:
                        self._unread.appendleft(Gap(events[-1]["seq"], item.before))
                    self._unread.extendleft(reversed(events))
                continue
            self._unread.popleft()
            if not isinstance(item, HistoryReplaced):
                return item
            if self._on_history_replaced:
                self._on_history_replaced()
        return None
