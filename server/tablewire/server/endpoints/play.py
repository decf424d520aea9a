"""A room's socket: the hello, and then each request."""

import asyncio
import re
from collections.abc import Hashable

from attrs import frozen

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
from tablewire.server.transport.inbox import Message
from tablewire.server.transport.peer import PONG, Peer
from tablewire.server.transport.rate import RateLimit

# As JavaScript and Python write it. Any other spelling is answered like any other request.
_PINGS = ('{"type":"ping"}', '{"type": "ping"}')


@frozen
class RoomEndpoint:
    rooms: Rooms
    rosters: Rosters
    odds: OddsQueue
    replays: Replays
    rate: RateLimit
    settings: Settings

    async def serve(self, peer: Peer, room_id: str) -> None:
        frame = await peer.receive()
        if frame is None:
            return
        hello = read_hello(frame)
        peer.said_hello()
        if not re.fullmatch(ID_PATTERN, room_id):
            raise Unauthorized(BAD_LINK)
        async with self.rooms.join(room_id, peer, hello) as (room, member):
            room.members.make_way_for(member, self.settings.max_seat_connections)
            # A seat's connections share one rate limit, and each watcher has its own.
            sender = (room_id, member.viewer.seat) if member.viewer.seat else object()
            visit = _Visit(self, room, member, sender)
            peer.answer_at_once(visit.answer_ping)
            await answer_each(peer, visit.charge, visit.handle)


@frozen
class _Visit:
    """One connection's requests, once it has been let in."""

    endpoint: RoomEndpoint
    room: Room
    member: Member
    sender: Hashable

    def answer_ping(self, message: Message) -> bool:
        """Heartbeats are most of a live table's traffic, so they wake no task."""
        if message not in _PINGS or not self.endpoint.rate.take(self.sender):
            return False
        self.member.peer.send(PONG)
        return True

    def charge(self) -> None:
        self.endpoint.rate.spend(self.sender)

    async def handle(self, message: JsonObject) -> None:
        endpoint, room, member = self.endpoint, self.room, self.member
        match read_request(message, ROOM_REQUESTS):
            case Act() as request:
                if request.preview:
                    # A preview never waits for the store, so a run of them would block other rooms.
                    await asyncio.sleep(0)
                await room.act(member, request)
            case Odds() as request:
                endpoint.odds.ask(room.state, member, request)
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
                await endpoint.rosters.answer(room, member, request)
            case ViewAt() | Fights() | Recap() as request:
                await endpoint.replays.answer(room, member, request)
            case _:
                member.peer.send(PONG)


def _qr_rows(text: str) -> list[str]:
    """A QR code is a request and no route, as a link's token must never be in a URL."""
    import segno

    return ["".join(map(str, row)) for row in segno.make_qr(text).matrix]
