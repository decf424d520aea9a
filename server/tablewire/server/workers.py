"""Long work for one room runs in a thread, so that the event loop goes on serving the others.

The rules and the views only read frozen values, so they are safe there. Short work stays on the
loop, since handing it over would cost more than doing it.
"""

import asyncio
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from math import inf
from time import thread_time
from typing import TypeVar, TypeVarTuple

from tablewire.rules.kit.play import TooLong

T = TypeVar("T")
Args = TypeVarTuple("Args")

THREADS = 3
# These take the loop a few milliseconds.
LOOP_BYTES = 64 * 1024
LOOP_STEPS = 300
LOOP_SECONDS = 0.02
# The loop gives up the interpreter at each system call, and a busy thread keeps it for this long.
SWITCH_SECONDS = 0.0005

_threads = ThreadPoolExecutor(THREADS, "tablewire-worker")
_background_thread = ThreadPoolExecutor(1, "tablewire-background")


class _Running:
    """Counts the jobs in threads. Threads switch often only while there are some."""

    count = 0
    in_background = 0
    usual_switch_seconds = sys.getswitchinterval()


def has_idle_thread() -> bool:
    return _Running.count - _Running.in_background < THREADS


async def run_in_thread(work: Callable[[*Args], T], *args: *Args) -> T:
    return await _run_on(_threads, work, *args)


async def _run_on(threads: ThreadPoolExecutor, work: Callable[[*Args], T], *args: *Args) -> T:
    _Running.count += 1
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        return await asyncio.wrap_future(threads.submit(work, *args))
    finally:
        _Running.count -= 1
        if not _Running.count:
            sys.setswitchinterval(_Running.usual_switch_seconds)


class Background:
    """Runs one request's jobs in a thread that play never waits for, and adds up their CPU time."""

    def __init__(self) -> None:
        self.seconds = 0.0

    async def __call__(self, work: Callable[[*Args], T], *args: *Args) -> T:
        def timed() -> T:
            began = thread_time()
            try:
                return work(*args)
            finally:
                self.seconds += thread_time() - began

        _Running.in_background += 1
        try:
            return await _run_on(_background_thread, timed)
        finally:
            _Running.in_background -= 1


async def run_sized(size: int, work: Callable[[*Args], T], *args: *Args) -> T:
    """Run work whose time goes with a number of bytes."""
    return await run_in_thread(work, *args) if size > LOOP_BYTES else work(*args)


class RulesRunner:
    """Runs one room's rules: on the loop, and again in a thread if they prove long."""

    def __init__(self) -> None:
        # A game's single step can be slow too, which only the last action's time shows.
        self.was_slow = False

    async def run(self, work: Callable[[float], T], *, size: int = 0) -> T:
        """`work` is given how many steps it may take. `size` is the bytes that it must read."""
        if size <= LOOP_BYTES and not self.was_slow:
            try:
                return self._timed(work, LOOP_STEPS)
            except TooLong:
                pass
        return await run_in_thread(self._timed, work, inf)

    def _timed(self, work: Callable[[float], T], most_steps: float) -> T:
        began = thread_time()
        try:
            return work(most_steps)
        finally:
            self.was_slow = thread_time() - began > LOOP_SECONDS
