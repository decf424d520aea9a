"""A room's websocket, which pings, reconnects, and resends unanswered requests."""

import asyncio
import random
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn, Protocol

import orjson
from attrs import evolve, frozen
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from tablewire.client.sockets import NETWORK_ERRORS, Disconnected, encode, open_socket, unreachable
from tablewire.protocol import Link, RateLimited, Refusal, limits
from tablewire.protocol.errors import FINAL_CLOSE_CODES, Unavailable
from tablewire.protocol.frames import JsonObject

FIRST_RETRY_SECONDS = 0.1
LONGEST_RETRY_SECONDS = 5.0
RATE_LIMITED_SECONDS = 1.0
# Clients that take one another's place on a full seat each keep it for a few pauses at most.
SETTLED_SECONDS = 30.0
# Until the first welcome, a wrong address is likelier than a passing fault.
FIRST_CONNECTION_TRIES = 3

_PING = orjson.dumps({"type": "ping"})


class OutOfSync(Exception):
    """The listener has missed a patch. A new connection brings the whole state again."""


class Listener(Protocol):
    def hello_fields(self) -> JsonObject: ...

    def frame_received(self, frame: JsonObject) -> None: ...

    def went_offline(self) -> None: ...

    def ended(self, error: Exception) -> None: ...


@frozen(eq=False)
class _Request:
    id: str
    frame: bytes
    answer: asyncio.Future[JsonObject]


class ReconnectingSocket:
    def __init__(
        self,
        link: Link,
        hello: JsonObject,
        listener: Listener,
        heartbeat: float,
        on_frame: Callable[[str], object] | None,
    ):
        self.link = link
        self.close_reason: Exception | None = None
        self._hello = hello
        self._listener = listener
        self._heartbeat = heartbeat
        self._silence_seconds = heartbeat * limits.SILENCE_SECONDS / limits.PING_SECONDS
        self._on_frame = on_frame
        self._unanswered: list[_Request] = []
        self._outbox: asyncio.Queue[bytes] | None = None
        self._socket: ClientConnection | None = None
        self._welcomed = False
        self._failures = 0
        # When this connection was welcomed, if there was nothing to resend.
        self._resumed_at: float | None = None
        self._task = asyncio.create_task(self._run())

    async def request(self, message: JsonObject) -> JsonObject:
        """Give the ack, however many connections that takes, or raise the refusal."""
        if self.close_reason:
            raise self.close_reason
        answer = asyncio.get_running_loop().create_future()
        request = _Request(message["id"], encode(message), answer)
        self._unanswered.append(request)
        if self._outbox:
            self._outbox.put_nowait(request.frame)
        return await request.answer

    async def close(self) -> None:
        self._end(Disconnected("This client has been closed."))
        if self._socket:
            await self._socket.close()
        self._task.cancel()
        await asyncio.wait([self._task])

    async def _run(self) -> None:
        try:
            while True:
                failure = await self._connect_once()
                if self.close_reason:
                    return
                self._listener.went_offline()
                self._count_failure(failure)
                if not self._welcomed and self._failures >= FIRST_CONNECTION_TRIES:
                    raise failure
                pause = FIRST_RETRY_SECONDS * 2 ** min(self._failures - 1, 10)
                pause = min(pause, LONGEST_RETRY_SECONDS) * random.uniform(0.5, 1)
                await asyncio.sleep(
                    pause + (RATE_LIMITED_SECONDS if isinstance(failure, RateLimited) else 0)
                )
        except Exception as error:
            self._end(error)

    def _count_failure(self, failure: Exception) -> None:
        """Count from the start after a welcome, unless the server soon turned us out again."""
        if self._resumed_at is not None:
            had_settled = time.monotonic() - self._resumed_at >= SETTLED_SECONDS
            if had_settled or not isinstance(failure, Unavailable):
                self._failures = 0
        self._resumed_at = None
        self._failures += 1

    async def _connect_once(self) -> Exception:
        """Give the error that ended the connection, or raise it if trying again cannot help."""
        try:
            socket = self._socket = await open_socket(self.link.socket, self._silence_seconds)
        except NETWORK_ERRORS as error:
            return unreachable(self.link.server, error)
        farewells: list[Refusal] = []
        try:
            await self._exchange_frames(socket, farewells)
        except (*NETWORK_ERRORS, OutOfSync) as error:
            failure = farewells[-1] if farewells else unreachable(self.link.server, error)
            if socket.close_code in FINAL_CLOSE_CODES:
                raise failure from None
            return failure
        finally:
            self._socket = self._outbox = None
            if socket.close_code is None:
                socket.transport.abort()

    async def _exchange_frames(
        self, socket: ClientConnection, farewells: list[Refusal]
    ) -> NoReturn:
        hello = {"type": "hello", "protocol": limits.PROTOCOL, "token": self.link.token}
        await socket.send(encode(hello | self._hello | self._listener.hello_fields()), text=True)
        writer = None
        try:
            while True:
                async with asyncio.timeout(self._silence_seconds):
                    text = await socket.recv(decode=True)
                self._call_on_frame(text)
                frame = orjson.loads(text)
                if frame["type"] == "welcome":
                    writer = asyncio.create_task(self._write(socket, self._resume(frame["token"])))
                elif frame["type"] == "error" and frame["id"] is None:
                    farewells.append(Refusal.from_frame(frame))
                elif frame["type"] in ("ack", "error"):
                    self._resolve_request(frame)
                self._listener.frame_received(frame)
        finally:
            if writer:
                writer.cancel()

    def _call_on_frame(self, text: str) -> None:
        try:
            if self._on_frame:
                self._on_frame(text)
        except Exception as error:
            # The callback's error may be an OSError, which must not be taken for a network fault.
            self._end(error)
            raise

    def _resume(self, token: str) -> asyncio.Queue[bytes]:
        self.link = evolve(self.link, token=token)
        self._welcomed = True
        self._unanswered = [request for request in self._unanswered if not request.answer.done()]
        # A server that welcomes us but cannot store what we resend is still failing.
        if not self._unanswered:
            self._resumed_at = time.monotonic()
        self._outbox = asyncio.Queue()
        for request in self._unanswered:
            self._outbox.put_nowait(request.frame)
        return self._outbox

    async def _write(self, socket: ClientConnection, outbox: asyncio.Queue[bytes]) -> None:
        pinger = asyncio.create_task(self._ping(outbox))
        try:
            with suppress(ConnectionClosed):
                while True:
                    await socket.send(await outbox.get(), text=True)
        finally:
            pinger.cancel()

    async def _ping(self, outbox: asyncio.Queue[bytes]) -> None:
        while True:
            await asyncio.sleep(self._heartbeat)
            outbox.put_nowait(_PING)

    def _resolve_request(self, frame: JsonObject) -> None:
        request = next((request for request in self._unanswered if request.id == frame["id"]), None)
        if request is None:
            return
        self._unanswered.remove(request)
        self._failures = 0
        if request.answer.done():
            return
        if frame["type"] == "ack":
            request.answer.set_result(frame)
        else:
            request.answer.set_exception(Refusal.from_frame(frame))

    def _end(self, error: Exception) -> None:
        if self.close_reason is None:
            self.close_reason = error
            for request in self._unanswered:
                if not request.answer.done():
                    request.answer.set_exception(error)
            self._listener.ended(error)
