"""The real `tablewire serve`, in a process of its own."""

import asyncio
import os
import re
import secrets
import subprocess
import sys
import threading
from pathlib import Path
from typing import Self

from tablewire.client.sockets import Disconnected

TIMEOUT_SECONDS = 30.0
# As variables, so that flags can override them.
_DEFAULTS = {"TABLEWIRE_LOG_LEVEL": "warning", "TABLEWIRE_BACKUPS": "0"}


class ThrowawayServer:
    """`with ThrowawayServer(folder) as server`. `flags` are passed to `tablewire serve`."""

    #: Such as http://127.0.0.1:40123. It stays the same across restarts.
    address: str

    def __init__(self, folder: Path, *flags: str):
        self.host_key = secrets.token_hex(16)
        self.store = folder.resolve() / "rooms.sqlite3"
        self._flags = flags
        self._port = "0"
        self._process: subprocess.Popen[str] | None = None

    @property
    def pid(self) -> int | None:
        """The process's id, while it runs."""
        return self._process.pid if self._process else None

    def __enter__(self) -> Self:
        self._start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop(kill=True)

    async def start(self) -> None:
        """Start it again on the same store and port, unless it is running."""
        await asyncio.to_thread(self._start)

    async def stop(self, *, kill: bool = False) -> None:
        """End it cleanly, or with `kill` as a crash would."""
        await asyncio.to_thread(self._stop, kill)

    async def restart(self, *, kill: bool = False) -> None:
        await self.stop(kill=kill)
        await self.start()

    def _start(self) -> None:
        if self._process:
            return
        inherited = {
            key: value for key, value in os.environ.items() if not key.startswith("TABLEWIRE_")
        }
        # -P keeps the modules of the project under test off the server's path.
        command = [sys.executable, "-P", "-m", "tablewire.server", "serve"]
        process = self._process = subprocess.Popen(
            [*command, "--port", self._port, "--store", str(self.store), *self._flags],
            env=inherited | _DEFAULTS | {"TABLEWIRE_HOST_KEY": self.host_key},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        )
        assert process.stdout
        watchdog = threading.Timer(TIMEOUT_SECONDS, process.kill)
        watchdog.start()
        listening = re.search(r"https?://\S+:(\d+)", process.stdout.readline())
        watchdog.cancel()
        if not listening:
            self._stop(kill=True)
            raise Disconnected("The throwaway server did not start; its stderr says why.")
        self.address, self._port = listening[0], listening[1]

    def _stop(self, kill: bool) -> None:
        if process := self._process:
            self._process = None
            with process:
                try:
                    if not kill:
                        process.terminate()
                        process.wait(TIMEOUT_SECONDS)
                finally:
                    process.kill()
