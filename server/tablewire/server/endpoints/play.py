"""A room's socket: the hello, and then each request."""

import asyncio
import re
from functools import partial

from tablewire.protocol import Forbidden, Unauthorized
from tablewire.protocol.fields import ID_PATTERN
from tablewire.protocol.frames import AckFrame, JsonObject
from tablewire.protocol.requests import (
    ROOM_REQUESTS,
    Act,
    Fights,
    History,
    Odds,
    PastAction,
    QrCode,
    Recap,
    RosterExport,
    RosterImport,
    Upload,
    ViewAt,
    read_hello,
    read_request,
)
from tablewire.server.farewells import BAD_LINK
from tablewire.server.replay.service import Replays
from tablewire.server.room.members import Member
from tablewire.server.room.odds import OddsQueue
from tablewire.server.room.room import Room
from tablewire.server.room.rooms import Rooms
from tablewire.server.rosters.service import Rosters
from tablewire.server.settings import Settings
from tablewire.server.transport.connection import answer_each
from tablewire.server.transport.peer import PONG, Peer
from tablewire.server.transport.rate import RateLimit


async def serve_room(
    peer: Peer,
    room_id: str,
    rooms: Rooms,
    rosters: Rosters,
    odds: OddsQueue,
    replays: Replays,
    rate: RateLimit,
    settings: Settings,
) -> None:
    frame = await peer.receive()
    if frame is None:
        return
    hello = read_hello(frame)
    peer.said_hello()
    if not re.fullmatch(ID_PATTERN, room_id):
        raise Unauthorized(BAD_LINK)
    async with rooms.join(room_id, peer, hello) as (room, member):
        room.members.make_way_for(member, settings.max_seat_connections)
        # A seat's connections share one rate limit, and each watcher has its own.
        sender = (room_id, member.viewer.seat) if member.viewer.seat else object()
        peer.answer_pings_at_once(partial(rate.take, sender))
        await answer_each(
            peer,
            partial(rate.spend, sender),
            partial(_handle, room, rosters, odds, replays, member),
        )


async def _handle(
    room: Room,
    rosters: Rosters,
    odds: OddsQueue,
    replays: Replays,
    member: Member,
    message: JsonObject,
) -> None:
    match read_request(message, ROOM_REQUESTS):
        case Act() as request:
            if request.preview:
                # A preview never waits for the store, so a run of them would block other rooms.
                await asyncio.sleep(0)
            await room.act(member, request)
        case Odds() as request:
            odds.ask(room.state, member, request)
        case History() as request:
            await room.history(member, request)
        case PastAction() as request:
            await room.past_action(member, request)
        case QrCode() as request:
            if member.viewer.role != "gm":
                raise Forbidden("Only the GM may ask for a QR code.")
            rows = await asyncio.to_thread(_qr_rows, request.text)
            member.peer.send(AckFrame(type="ack", id=request.id, result={"rows": rows}))
        case Upload() | RosterImport() | RosterExport() as request:
            await rosters.answer(room, member, request)
        case ViewAt() | Fights() | Recap() as request:
            await replays.answer(room, member, request)
        case _:
            member.peer.send(PONG)


def _qr_rows(text: str) -> list[str]:
    """A QR code is a request and no route, as a link's token must never be in a URL."""
    import segno

    return ["".join(map(str, row)) for row in segno.make_qr(text).matrix]
