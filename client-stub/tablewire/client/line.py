"""A line to a room that stays up: it heartbeats, reconnects, and resends what is unanswered."""

import asyncio
import random
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn, Protocol

import orjson
from attrs import evolve, frozen
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from tablewire.client.sockets import NETWORK_ERRORS, Disconnected, encode, open_socket, unreachable
from tablewire.protocol import Link, RateLimited, Refusal, limits
from tablewire.protocol.errors import FINAL_CLOSE_CODES
from tablewire.protocol.frames import JsonObject

FIRST_RETRY_SECONDS = 0.1
LAST_RETRY_SECONDS = 5.0
REFILL_SECONDS = 1.0
# Until the first welcome, a wrong address is likelier than a passing fault.
TRIES_AT_FIRST = 3

_PING = orjson.dumps({"type": "ping"})


class OutOfStep(Exception):
    """The listener's copy is wrong; a new connection brings a whole one."""


class Listener(Protocol):
    def heard(self, frame: JsonObject) -> None: ...

    def went_offline(self) -> None: ...

    def ended(self, why: Exception) -> None: ...


@frozen(eq=False)
class _Request:
    id: str
    frame: bytes
    answer: asyncio.Future[JsonObject]


class Line:
    def __init__(
        self,
        link: Link,
        hello: JsonObject,
        listener: Listener,
        heartbeat: float,
        on_frame: Callable[[str], object] | None,
    ):
        self.link = link
        self.end: Exception | None = None
        self._hello = hello
        self._listener = listener
        self._heartbeat = heartbeat
        self._silence = heartbeat * limits.SILENCE_SECONDS / limits.PING_SECONDS
        self._on_frame = on_frame
        self._unanswered: list[_Request] = []
        self._outbox: asyncio.Queue[bytes] | None = None
        self._socket: ClientConnection | None = None
        self._welcomed = False
        self._failures = 0
        self._task = asyncio.create_task(self._run())

    async def request(self, message: JsonObject) -> JsonObject:
        """Give the ack, however many connections that takes, or raise the refusal."""
        if self.end:
            raise self.end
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
                why = await self._connect_once()
                if self.end:
                    return
                self._listener.went_offline()
                self._failures += 1
                if not self._welcomed and self._failures >= TRIES_AT_FIRST:
                    raise why
                pause = FIRST_RETRY_SECONDS * 2 ** min(self._failures - 1, 10)
                pause = min(pause, LAST_RETRY_SECONDS) * random.uniform(0.5, 1)
                await asyncio.sleep(pause + (REFILL_SECONDS if isinstance(why, RateLimited) else 0))
        except Exception as error:
            self._end(error)

    async def _connect_once(self) -> Exception:
        """Give what ended the connection, or raise it if trying again cannot help."""
        try:
            socket = self._socket = await open_socket(self.link.socket, self._silence)
        except NETWORK_ERRORS as error:
            return unreachable(self.link.server, error)
        farewells: list[Refusal] = []
        try:
            await self._converse(socket, farewells)
        except (*NETWORK_ERRORS, OutOfStep) as error:
            why = farewells[-1] if farewells else unreachable(self.link.server, error)
            if socket.close_code in FINAL_CLOSE_CODES:
                raise why from None
            return why
        finally:
            self._socket = self._outbox = None
            if socket.close_code is None:
                socket.transport.abort()

    async def _converse(self, socket: ClientConnection, farewells: list[Refusal]) -> NoReturn:
        hello = {"type": "hello", "protocol": limits.PROTOCOL, "token": self.link.token}
        await socket.send(encode(hello | self._hello), text=True)
        writer = None
        try:
            while True:
                async with asyncio.timeout(self._silence):
                    text = await socket.recv(decode=True)
                self._show(text)
                frame = orjson.loads(text)
                if frame["type"] == "welcome":
                    writer = asyncio.create_task(self._write(socket, self._resume(frame["token"])))
                elif frame["type"] == "error" and frame["id"] is None:
                    farewells.append(Refusal.from_frame(frame))
                elif frame["type"] in ("ack", "error"):
                    self._answer(frame)
                self._listener.heard(frame)
        finally:
            if writer:
                writer.cancel()

    def _show(self, text: str) -> None:
        try:
            if self._on_frame:
                self._on_frame(text)
        except Exception as error:
            # It may be an OSError, which must not pass for a fault of the network.
            self._end(error)
            raise

    def _resume(self, token: str) -> asyncio.Queue[bytes]:
        self.link = evolve(self.link, token=token)
        self._welcomed = True
        self._unanswered = [request for request in self._unanswered if not request.answer.done()]
        # A server that welcomes us but cannot store what we resend is still failing.
        if not self._unanswered:
            self._failures = 0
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

    def _answer(self, frame: JsonObject) -> None:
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

    def _end(self, why: Exception) -> None:
        if self.end is None:
            self.end = why
            for request in self._unanswered:
                if not request.answer.done():
                    request.answer.set_exception(why)
            self._listener.ended(why)
