"""The life of a connection: each request gets one answer, in the order asked."""

import logging
from collections.abc import Awaitable, Callable

from tablewire.protocol import (
    Farewell,
    InternalError,
    Refusal,
    Unauthorized,
    Unavailable,
)
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.requests import (
    parse_frame,
    request_id,
)
from tablewire.server.farewells import STORE_DOWN
from tablewire.server.store.errors import StoreError
from tablewire.server.transport.peer import Peer

logger = logging.getLogger(__name__)

BUG = "The server hit a bug and changed nothing; its log has the details."


async def serve_connection(peer: Peer, endpoint: Awaitable[None]) -> None:
    """Run an endpoint until it ends, and close the socket with the code that its ending needs."""
    try:
        await endpoint
    except Farewell as why:
        peer.dismiss(why)
    except StoreError as error:
        logger.error("The store failed: %s.", error)
        peer.dismiss(Unavailable(STORE_DOWN))
    finally:
        await peer.finish()


async def answer_each(
    peer: Peer, charge: Callable[[], None], handle: Callable[[JsonObject], Awaitable[None]]
) -> None:
    """Give each message to `handle`, after charging it to the sender's rate limit."""
    while (frame := await peer.receive()) is not None:
        charge()
        message: JsonObject = {}
        try:
            message = parse_frame(frame)
            await handle(message)
        except Unauthorized as why:
            peer.dismiss(why, request_id(message))
        except (Farewell, StoreError):
            # These carry no id, so the request stays unanswered and the client sends it again.
            raise
        except Exception as error:
            refuse(peer, error, request_id(message))


def refuse(peer: Peer, error: Exception, to: str | None) -> None:
    """Answer a request with its refusal. Any other error is a bug."""
    if not isinstance(error, Refusal):
        logger.error("A request failed.", exc_info=error)
        error = InternalError(BUG)
    peer.stats.refusals[error.code] += 1
    peer.send(error.frame(to))
