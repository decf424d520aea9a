"""A server in a process of its own, pinned to one core and watched from outside. Linux only."""

import asyncio
import ctypes
import os
import re
import time
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from attrs import frozen

from tablewire.client.load.room import LoadFailed

PATIENCE_SECONDS = 120.0


@frozen
class Server:
    pid: int
    address: str
    start_up_seconds: float

    def cpu_seconds(self):
        """User and system time of all its threads. /proc has it only in ticks of 10 ms."""
        clock = ctypes.c_int()
        if ctypes.CDLL(None).clock_getcpuclockid(self.pid, ctypes.byref(clock)):
            raise LoadFailed("The server has ended.")
        return time.clock_gettime(clock.value)

    def cpu_seconds_with_children(self):
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return self.cpu_seconds() + sum(map(int, fields[13:15])) / os.sysconf("SC_CLK_TCK")

    def peak_mib(self):
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.search(r"^VmHWM:\s+(\d+)", status, re.M)[1]) / 1024

    def rss_mib(self):
        # Unlike the figure in `status`, this one is exact.
        totals = Path(f"/proc/{self.pid}/smaps_rollup").read_text()
        return int(re.search(r"^Rss: +(\d+)", totals, re.M)[1]) / 1024


@asynccontextmanager
async def running(command, core, **variables):
    """Start a process on `core`, with pipes to and from it, and end it afterwards."""
    own = {name: value for name, value in os.environ.items() if not name.startswith("TABLEWIRE_")}
    process = await asyncio.create_subprocess_exec(
        # Pinned from its first instruction, so that every thread that it starts is pinned too.
        *("taskset", "--cpu-list", str(core), *map(str, command)),
        # Outside production, boardgame.io checks and logs much more.
        env=own | {"NODE_ENV": "production"} | variables,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        yield process
    finally:
        process.stdin.close()
        with suppress(ProcessLookupError):
            process.terminate()
        try:
            await asyncio.wait_for(process.communicate(), PATIENCE_SECONDS)
        finally:
            with suppress(ProcessLookupError):
                process.kill()


async def next_line(process, after_seconds=0):
    try:
        line = await asyncio.wait_for(process.stdout.readline(), after_seconds + PATIENCE_SECONDS)
    except TimeoutError:
        raise LoadFailed("A process of the benchmark has stopped answering.") from None
    if not line:
        raise LoadFailed("A process of the benchmark ended early; its output above says why.")
    return line.decode()


@asynccontextmanager
async def serving(command, core, **variables):
    """Give the server once it has printed its address."""
    started = time.perf_counter()
    async with running(command, core, **variables) as process:
        while not (address := re.search(r"http://127\.0\.0\.1:\d+", await next_line(process))):
            pass
        yield Server(process.pid, address[0], time.perf_counter() - started)
