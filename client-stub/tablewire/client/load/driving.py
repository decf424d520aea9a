"""Driving rooms for a while, and what that measured."""

import asyncio
import math
import random
import time
from array import array
from collections.abc import Sequence
from contextlib import suppress
from itertools import count

from attrs import frozen

from tablewire.client.load.room import LoadFailed, LoadRoom
from tablewire.client.load.tasks import for_each

PATIENCE_SECONDS = 30.0


@frozen(kw_only=True)
class Pace:
    """A run ends at `seconds` or at `actions`, whichever comes first."""

    seconds: float
    actions: int = 1_000_000
    #: Actions a second in each room. At 0, each goes as soon as every client has seen the last.
    rate: float = 0


@frozen(kw_only=True)
class Tally:
    actions: int
    seconds: float
    #: From sending an action until the last client of its room has the change.
    p50_ms: float
    p99_ms: float
    #: Websocket payloads, over all clients.
    bytes_sent: int
    bytes_received: int
    #: If this is near `seconds`, the load tool was the bottleneck, and not the server.
    load_cpu_seconds: float

    @property
    def actions_a_second(self) -> float:
        return self.actions / self.seconds


async def drive(rooms: Sequence[LoadRoom], pace: Pace) -> Tally:
    """Every action that is counted has been seen by every client of its room."""
    latencies = array("d")
    remaining_actions = iter(range(pace.actions))
    for room in rooms:
        room.bytes_sent = room.bytes_received = 0
    cpu_start, start = time.process_time(), time.perf_counter()
    end = start + pace.seconds

    async def play(room: LoadRoom) -> None:
        for turn in count():
            if pace.rate:
                # A random moment in each period keeps rooms out of step with any server's tick.
                due = start + (turn + random.random()) / pace.rate
                await asyncio.sleep(min(due, end) - time.perf_counter())
                if due >= end:
                    return
            if time.perf_counter() >= end or next(remaining_actions, None) is None:
                return
            latencies.append(await room.step())

    await _wait_unless_stalled(rooms, asyncio.create_task(for_each(rooms, play, len(rooms))))
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    if not latencies:
        raise LoadFailed("No action fell due in that time; run for longer, or at a higher rate.")
    ordered = sorted(latencies)
    return Tally(
        actions=len(ordered),
        seconds=seconds,
        p50_ms=1000 * ordered[math.ceil(0.50 * len(ordered)) - 1],
        p99_ms=1000 * ordered[math.ceil(0.99 * len(ordered)) - 1],
        bytes_sent=sum(room.bytes_sent for room in rooms),
        bytes_received=sum(room.bytes_received for room in rooms),
        load_cpu_seconds=cpu_seconds,
    )


async def _wait_unless_stalled(rooms: Sequence[LoadRoom], playing: asyncio.Task[None]) -> None:
    """Check all the rooms once a second, which costs less than a timeout on each action."""
    try:
        while not (await asyncio.wait([playing], timeout=1))[0]:
            overdue = time.perf_counter() - PATIENCE_SECONDS
            if any(room.waiting_since and room.waiting_since < overdue for room in rooms):
                raise LoadFailed(
                    f"An action had not reached every client after {PATIENCE_SECONDS:g} seconds."
                )
    finally:
        playing.cancel()
        with suppress(asyncio.CancelledError):
            await playing
