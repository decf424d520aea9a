"""Opening a websocket to a server, and saying plainly why that failed."""

import ipaddress
import os
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

import orjson
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from tablewire.protocol import BadArgs, LimitReached, TablewireError, limits

NETWORK_ERRORS = (OSError, EOFError, WebSocketException, orjson.JSONDecodeError)


class Disconnected(TablewireError):
    """The server cannot be reached, or this client has been closed."""


async def open_socket(address: str, seconds: float) -> ClientConnection:
    return await connect(
        address,
        compression=None,
        max_size=None,
        open_timeout=seconds,
        close_timeout=1,
        ping_interval=None,
        proxy=None if is_loopback(address) else True,
    )


def encode(message: Mapping[str, Any]) -> bytes:
    try:
        frame = orjson.dumps(message)
    except orjson.JSONEncodeError as error:
        raise BadArgs(f"The request cannot be written as JSON: {error}.") from None
    if len(frame) > limits.FRAME_BYTES:
        raise LimitReached(
            f"The request takes {len(frame):,} bytes, and a frame holds {limits.FRAME_BYTES:,}. "
            "It was not sent; split it."
        )
    return frame


def unreachable(server: str, error: BaseException) -> Disconnected:
    if isinstance(error, TimeoutError):
        cause = "it does not answer"
    elif isinstance(error, ConnectionError) and error.errno:
        cause = os.strerror(error.errno).lower()
    else:
        cause = str(error)
    return Disconnected(f"Cannot reach a Tablewire server at {server}: {cause}.")


def is_loopback(address: str) -> bool:
    """Tell whether an address is this machine's, which a proxy could not reach."""
    host = urlsplit(address).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
