"""The clients of one room under load. They keep no state, so as to cost little."""

import asyncio
import time
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import orjson
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from tablewire.protocol import Refusal, TablewireError
from tablewire.protocol.frames import JsonObject

Step = tuple[str, JsonObject]


class LoadFailed(TablewireError):
    """The load cannot go on, so it has no figures to give."""


class NothingChanged(LoadFailed):
    """A step was accepted, but its patch was empty."""


class LoadRoom:
    """The first client sends `steps` in turn, over and over, and every client listens."""

    def __init__(self, steps: Sequence[Step]):
        self.bytes_sent = 0
        self.bytes_received = 0
        #: When the action that some client has yet to see was sent, by `time.perf_counter`.
        self.waiting_since: float | None = None
        self._steps = cycle(steps)
        self.sockets: list[ClientConnection] = []
        self._readers: list[asyncio.Task[None]] = []
        self._seq = 0
        self._diffs: list[Any] = []
        self._seen_by_all: asyncio.Future[float] | None = None
        self._failure: Exception | None = None

    def attach(self, socket: ClientConnection, seq: int) -> None:
        """Take over a connection that has the room's state as of `seq`."""
        self._seq = max(self._seq, seq)
        self.sockets.append(socket)
        self._readers.append(asyncio.create_task(self._listen(socket, seq)))

    async def close(self) -> None:
        for socket in self.sockets:
            socket.transport.abort()
        await asyncio.gather(*self._readers)

    async def step(self) -> float:
        """Take the next step, check that every client saw the same change, and give its latency."""
        seconds = await self.act(*next(self._steps))
        if not self._diffs[0]:
            raise NothingChanged("An action was accepted, but changed nothing.")
        if self._diffs.count(self._diffs[0]) != len(self.sockets):
            raise LoadFailed(f"The clients of one room saw different changes at seq {self._seq}.")
        return seconds

    async def act(self, action: str, args: JsonObject) -> float:
        """Send an action, and give the seconds until the last client had its patch."""
        if self._failure:
            raise self._failure
        self._seq += 1
        self._diffs = []
        self._seen_by_all = asyncio.get_running_loop().create_future()
        request = {"type": "action", "id": str(self._seq), "action": action, "args": args}
        frame = orjson.dumps(request)
        self.bytes_sent += len(frame)
        sent = self.waiting_since = time.perf_counter()
        try:
            await self.sockets[0].send(frame, text=True)
        except ConnectionClosed:
            # The listener has the server's reason, and fails the wait below with it.
            await self._readers[0]
        try:
            return await self._seen_by_all - sent
        finally:
            self.waiting_since = None

    async def _listen(self, socket: ClientConnection, seq: int) -> None:
        try:
            while True:
                frame = await socket.recv(decode=False)
                self.bytes_received += len(frame)
                message = orjson.loads(frame)
                if message["type"] == "patch":
                    seq += 1
                    self._record_patch(message, seq)
                elif message["type"] == "error":
                    raise Refusal.from_frame(message)
        except ConnectionClosed as closed:
            self._fail(LoadFailed(f"A connection to the server was lost: {closed}."))
        except Exception as error:
            self._fail(error)

    def _record_patch(self, patch: JsonObject, seq: int) -> None:
        if patch["seq"] != seq:
            raise LoadFailed(f"A client was sent seq {patch['seq']} in place of {seq}.")
        if seq == self._seq and self._seen_by_all and not self._seen_by_all.done():
            self._diffs.append(patch["ops"])
            if len(self._diffs) == len(self.sockets):
                self._seen_by_all.set_result(time.perf_counter())

    def _fail(self, error: Exception) -> None:
        self._failure = self._failure or error
        if self._seen_by_all and not self._seen_by_all.done():
            self._seen_by_all.set_exception(self._failure)
