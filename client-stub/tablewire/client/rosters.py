"""Sending a roster to the server in chunks, and asking for its import."""

import asyncio
import hashlib
from base64 import b64encode
from collections.abc import Awaitable, Callable

from tablewire.protocol import LimitReached, Stale, limits
from tablewire.protocol.frames import JsonObject

_TRIES = 3

Request = Callable[..., Awaitable[JsonObject]]


async def import_file(
    request: Request, data: bytes, action_id: str, options: JsonObject
) -> JsonObject:
    """Give the ack. The file goes up only if the server lacks it; after a dry run it has it."""
    if len(data) > limits.ROSTER_BYTES:
        raise LimitReached(f"The file is over {limits.ROSTER_MIB} MiB, the most for a roster.")
    upload = hashlib.sha256(data).hexdigest()
    for _ in range(_TRIES):
        try:
            return await request("import_roster", action_id, upload=upload, **options)
        except Stale:
            await _send(request, upload, data)
    return await request("import_roster", action_id, upload=upload, **options)


async def _send(request: Request, upload: str, data: bytes) -> None:
    """A chunk is refused if the server has lost those before it, which the next import shows."""

    def chunk(offset: int) -> Awaitable[JsonObject]:
        text = b64encode(data[offset : offset + limits.CHUNK_BYTES]).decode()
        return request("upload", upload=upload, size=len(data), offset=offset, data=text)

    offsets = range(0, len(data) or 1, limits.CHUNK_BYTES)
    for answer in await asyncio.gather(*map(chunk, offsets), return_exceptions=True):
        if isinstance(answer, BaseException) and not isinstance(answer, Stale):
            raise answer
