"""Accepting sockets, running each one's handler, and finding those that have gone silent."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from functools import partial
from http import HTTPStatus

from websockets.datastructures import Headers
from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from tablewire.protocol import limits
from tablewire.server.settings import Settings
from tablewire.server.transport.backlog import Backlog
from tablewire.server.transport.limiter import ConnectionLimiter
from tablewire.server.transport.socket import CLOSE_SECONDS, Socket

logger = logging.getLogger(__name__)

# A socket that is silent for this long gets a websocket ping, and as long again to answer. That
# finds a dead lease holder, and a browser answers even in a throttled tab.
KEEPALIVE_SECONDS = 10.0
_LOOKS_A_KEEPALIVE = 10
_SET_UP_SECONDS = 0.001
# This would cut a slow download short, so it is left to each socket's own deadline to end it.
_TLS_SHUTDOWN_SECONDS = 3600.0

# Gives a response, or None to let the websocket open.
Respond = Callable[[Request], Awaitable[Response | None]]
# It takes what it needs of the request at once, and gives what is to run for the websocket's life.
Handle = Callable[[Socket, Request], Awaitable[None]]


class Listener:
    def __init__(
        self, limiter: ConnectionLimiter, backlog: Backlog, respond: Respond, handle: Handle
    ):
        self._limiter = limiter
        self._backlog = backlog
        self._respond = respond
        self._handle = handle
        self._running: dict[Socket, asyncio.Task[None]] = {}

    async def start(self, settings: Settings) -> int:
        """Give the port."""
        self._server = await asyncio.get_running_loop().create_server(
            partial(Socket, self._limiter, self._backlog, settings.hello_seconds, self._requested),
            settings.host,
            settings.port,
            ssl=settings.tls,
            ssl_handshake_timeout=settings.hello_seconds if settings.tls else None,
            ssl_shutdown_timeout=_TLS_SHUTDOWN_SECONDS if settings.tls else None,
            backlog=limits.CONNECTIONS,
        )
        port: int = self._server.sockets[0].getsockname()[1]
        return port

    async def stop_accepting(self) -> None:
        # Closing now would make asyncio leak a socket that it has accepted but not yet set up.
        # A timer wakes this task only after that set-up.
        await asyncio.sleep(_SET_UP_SECONDS)
        self._server.close()

    async def wait_closed(self) -> None:
        """Give the sockets time to close, and then end any that have not."""
        await asyncio.sleep(_SET_UP_SECONDS)
        if self._running:
            await asyncio.wait(self._running.values(), timeout=CLOSE_SECONDS + 1)
        for socket in [*self._limiter.unidentified, *self._limiter.admitted]:
            socket.drop("restarting")
        await asyncio.sleep(0)

    async def keep_alive(self) -> None:
        while True:
            await asyncio.sleep(KEEPALIVE_SECONDS / _LOOKS_A_KEEPALIVE)
            long_ago = time.monotonic() - KEEPALIVE_SECONDS
            for socket in [socket for socket in self._running if socket.last_heard < long_ago]:
                # While its inbox is full it is not read from, so its silence is not its own.
                if not socket.is_open or socket.inbox.is_full:
                    socket.pinged_at = None
                elif socket.pinged_at is None:
                    socket.ping()
                elif socket.pinged_at < long_ago:
                    socket.fail(CloseCode.INTERNAL_ERROR, "keepalive ping timeout")

    def _requested(self, socket: Socket, request: Request) -> None:
        self._running[socket] = asyncio.create_task(self._serve(socket, request))

    async def _serve(self, socket: Socket, request: Request) -> None:
        try:
            socket.answer(request, await self._response_to(request))
            if socket.is_open:
                handling = self._handle(socket, request)
                # The library keeps the request, whose headers are a sixth of a connection's memory.
                request.headers.clear()
                await handling
                socket.close(CloseCode.NORMAL_CLOSURE)
        except Exception:
            logger.exception("A connection failed.")
            socket.close(CloseCode.INTERNAL_ERROR)
        await socket.closed
        del self._running[socket]

    async def _response_to(self, request: Request) -> Response | None:
        try:
            return await self._respond(request)
        except Exception:
            logger.exception("An HTTP request failed.")
            return _failure()


def _failure() -> Response:
    status, body = (
        HTTPStatus.INTERNAL_SERVER_ERROR,
        b"The server hit a bug; its log has the details.\n",
    )
    headers = Headers({"Content-Length": str(len(body)), "Connection": "close"})
    return Response(status.value, status.phrase, headers, body)
