"""The frames that a server could not write at once: writing them in turns, within a budget."""

import asyncio
import time
from collections.abc import Hashable, Sequence
from typing import Protocol
from weakref import WeakValueDictionary

from tablewire.server.settings import Settings
from tablewire.server.transport.outbox import Outbox, Tally

# One turn of the event loop writes this many fragments, so that other rooms hardly wait.
FRAGMENTS_A_TURN = 32
# Without a pause between turns, the store's thread could not get the interpreter's lock.
PAUSE_SECONDS = 0.002
# A socket that has been backed up for less than this may well have a reader.
READING_SECONDS = 1.0


class Recipient(Protocol):
    @property
    def is_backed_up(self) -> bool: ...

    def write_fragment(self, fragment: memoryview, *, ends_frame: bool) -> None: ...

    def drop(self, why: str) -> None: ...


class Backlog:
    """A group is a seat's connections, or a room's watchers. One may fill half of the budget."""

    def __init__(self, settings: Settings):
        self.outboxes: dict[Recipient, Outbox] = {}
        self.total = Tally()
        self._budget = settings.max_unsent_mib * 2**20
        self._stall_seconds = settings.stall_seconds
        self._groups: WeakValueDictionary[Hashable, Tally] = WeakValueDictionary()
        self._group_of: dict[Recipient, Tally] = {}
        self._backed_up_since: dict[Recipient, float] = {}
        self._emptied: dict[Recipient, asyncio.Event] = {}
        # Groups take turns, and so do each one's sockets, so that a crowd delays only itself.
        self._writable: dict[Tally, dict[Recipient, None]] = {}
        self._grown: set[Tally] = set()
        self._next_turn: asyncio.Handle | None = None

    def add(self, socket: Recipient, frame: Sequence[bytes], group: Hashable) -> None:
        if socket not in self.outboxes:
            tally = self._group_of[socket] = self._groups.setdefault(group, Tally())
            self.outboxes[socket] = Outbox((self.total, tally))
        self.outboxes[socket].add(frame)
        self._grown.add(self._group_of[socket])
        self._schedule(socket)

    def regroup(self, socket: Recipient, group: Hashable) -> None:
        if socket in self.outboxes:
            self._unschedule(socket)
            tally = self._group_of[socket] = self._groups.setdefault(group, Tally())
            self.outboxes[socket].count_in((self.total, tally))
            self._grown.add(tally)
            self._schedule(socket)

    def paused(self, socket: Recipient) -> None:
        self._backed_up_since[socket] = time.monotonic()

    def resumed(self, socket: Recipient) -> None:
        self._backed_up_since.pop(socket, None)
        if socket in self.outboxes:
            self._schedule(socket)

    def remove(self, socket: Recipient) -> None:
        self._backed_up_since.pop(socket, None)
        self._discard_outbox(socket)

    async def wait_until_written(self, socket: Recipient) -> None:
        if socket in self.outboxes:
            await self._emptied.setdefault(socket, asyncio.Event()).wait()

    def drop_stalled(self) -> None:
        too_long_ago = time.monotonic() - self._stall_seconds
        for socket, since in list(self._backed_up_since.items()):
            if since < too_long_ago:
                socket.drop("not_reading")

    def _schedule(self, socket: Recipient) -> None:
        if not socket.is_backed_up:
            self._writable.setdefault(self._group_of[socket], {})[socket] = None
        if self._next_turn is None:
            self._next_turn = asyncio.get_running_loop().call_soon(self._take_turn)

    def _unschedule(self, socket: Recipient) -> None:
        group = self._group_of[socket]
        waiting = self._writable.pop(group, {})
        waiting.pop(socket, None)
        if waiting:
            # This also sends the group to the back.
            self._writable[group] = waiting

    def _take_turn(self) -> None:
        while self._grown:
            self._trim(self._grown.pop(), self._budget // 2)
        self._trim(self.total, self._budget)
        for _ in range(FRAGMENTS_A_TURN):
            if not self._writable:
                self._next_turn = None
                return
            waiting = next(iter(self._writable.values()))
            self._write_to(next(iter(waiting)))
        self._next_turn = asyncio.get_running_loop().call_later(PAUSE_SECONDS, self._take_turn)

    def _write_to(self, socket: Recipient) -> None:
        self._unschedule(socket)
        outbox = self.outboxes[socket]
        fragment, ends_frame = outbox.take_fragment()
        socket.write_fragment(fragment, ends_frame=ends_frame)
        if not outbox:
            self._discard_outbox(socket)
        elif socket in self.outboxes:
            self._schedule(socket)

    def _trim(self, tally: Tally, budget: int) -> None:
        """Drop the longest stalled first, then others that are backed up, by what they hold."""
        if tally.size <= budget:
            return
        now = time.monotonic()

        def blame(socket: Recipient) -> tuple[float, bool, int, int]:
            stalled = now - self._backed_up_since.get(socket, now)
            return (
                stalled if stalled > READING_SECONDS else 0,
                socket.is_backed_up,
                self._group_of[socket].size,
                self.outboxes[socket].unsent,
            )

        holders = [s for s, group in self._group_of.items() if tally in (self.total, group)]
        for socket in sorted(holders, key=blame, reverse=True):
            if tally.size > budget:
                socket.drop("not_reading")

    def _discard_outbox(self, socket: Recipient) -> None:
        if socket in self.outboxes:
            self.outboxes.pop(socket).count_in(())
            self._unschedule(socket)
            del self._group_of[socket]
            if emptied := self._emptied.pop(socket, None):
                emptied.set()
