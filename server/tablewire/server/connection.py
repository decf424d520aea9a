"""The life of a connection: each request gets one answer, in the order asked."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable

from tablewire.protocol import (
    Farewell,
    Forbidden,
    InternalError,
    Refusal,
    Unauthorized,
    Unavailable,
)
from tablewire.protocol.fields import ID_PATTERN
from tablewire.protocol.frames import AckFrame, JsonObject
from tablewire.protocol.requests import (
    ROOM_REQUESTS,
    Act,
    History,
    QrCode,
    parse_frame,
    read_hello,
    read_request,
    request_id,
)
from tablewire.server.peer import PONG, Peer
from tablewire.server.rate import RateLimit
from tablewire.server.room import NO_WAY_IN, STORE_DOWN
from tablewire.server.rooms import Rooms
from tablewire.server.store import StoreError

logger = logging.getLogger(__name__)

BUG = "The server hit a bug and changed nothing; its log has the details."


async def attend(peer: Peer, conversation: Awaitable[None]) -> None:
    """See a conversation out, and close as its ending requires."""
    try:
        await conversation
    except Farewell as why:
        peer.dismiss(why)
    except StoreError as error:
        logger.error("The store failed: %s.", error)
        peer.dismiss(Unavailable(STORE_DOWN))
    finally:
        await peer.finish()


async def answer_each(
    peer: Peer, spend: Callable[[], None], handle: Callable[[JsonObject], Awaitable[None]]
) -> None:
    while (frame := await peer.receive()) is not None:
        spend()
        message: JsonObject = {}
        try:
            message = parse_frame(frame)
            await handle(message)
        except Unauthorized as why:
            peer.dismiss(why, request_id(message))
        except (Farewell, StoreError):
            # These carry no id, so the request stays unanswered and the client sends it again.
            raise
        except Refusal as refusal:
            _refuse(peer, refusal, message)
        except Exception:
            logger.exception("A request failed.")
            _refuse(peer, InternalError(BUG), message)


def _refuse(peer: Peer, refusal: Refusal, message: JsonObject) -> None:
    peer.stats.refusals[refusal.code] += 1
    peer.send(refusal.frame(request_id(message)))


async def play(peer: Peer, room_id: str, rooms: Rooms, rate: RateLimit) -> None:
    frame = await peer.receive()
    if frame is None:
        return
    hello = read_hello(frame)
    peer.said_hello()
    if not re.fullmatch(ID_PATTERN, room_id):
        raise Unauthorized(NO_WAY_IN)
    async with rooms.visit(room_id, peer, hello) as (room, member):

        async def handle(message: JsonObject) -> None:
            match read_request(message, ROOM_REQUESTS):
                case Act() as request:
                    if request.preview:
                        # It never waits for the store, so a run of them would keep all others out.
                        await asyncio.sleep(0)
                    await room.act(member, request)
                case History() as request:
                    await room.history(member, request)
                case QrCode() as request:
                    if member.viewer.role != "gm":
                        raise Forbidden("Only the GM may ask for a QR code.")
                    rows = await asyncio.to_thread(_qr_rows, request.text)
                    peer.send(AckFrame(type="ack", id=request.id, result={"rows": rows}))
                case _:
                    peer.send(PONG)

        sender = (room_id, member.viewer.seat) if member.viewer.seat else object()
        await answer_each(peer, lambda: rate.spend(sender), handle)


def _qr_rows(text: str) -> list[str]:
    """It comes over the socket because a link holds a token, which must never be in a URL."""
    import segno

    return ["".join(map(str, row)) for row in segno.make_qr(text).matrix]
