"""Making and managing rooms, with the host key."""

import asyncio
import logging

import attrs

from tablewire.protocol import BadArgs, Restarting, Unauthorized
from tablewire.protocol.decoding import decode, suggestion
from tablewire.protocol.fields import quoted
from tablewire.protocol.frames import AckFrame, JsonObject
from tablewire.protocol.requests import (
    LOBBY_REQUESTS,
    CreateRoom,
    DeleteRoom,
    HostRequest,
    ResetGm,
    decode_name,
    read_request,
)
from tablewire.rules.changes import creation_of
from tablewire.rules.registry import installed_games
from tablewire.rules.table import Seat, Table
from tablewire.server import journal
from tablewire.server.connection import answer_each
from tablewire.server.keys import Keys, new_token, same_secret
from tablewire.server.peer import PONG, Peer
from tablewire.server.rate import RateLimit
from tablewire.server.rooms import RESTARTING, Rooms
from tablewire.server.settings import Settings
from tablewire.server.store import RoomRecord, Store, StoredRoom

logger = logging.getLogger(__name__)


class Lobby:
    def __init__(self, store: Store, rooms: Rooms, settings: Settings):
        self._store = store
        self._rooms = rooms
        self._settings = settings
        self._order = asyncio.Lock()
        self._stopping = False

    async def talk(self, peer: Peer, rate: RateLimit) -> None:
        stranger: object | None = object()

        def spend() -> None:
            if stranger:
                rate.spend(stranger)

        async def handle(message: JsonObject) -> None:
            nonlocal stranger
            request = read_request(message, LOBBY_REQUESTS)
            if not isinstance(request, HostRequest):
                peer.send(PONG)
                return
            if not same_secret(request.host_key, self._settings.host_key):
                raise Unauthorized("The host key is wrong; `tablewire serve` says where it is.")
            peer.identified(as_host=True)
            stranger = None
            async with self._order:
                if self._stopping:
                    raise Restarting(RESTARTING)
                peer.send(AckFrame(type="ack", id=request.id, result=await self._do(request)))

        await answer_each(peer, spend, handle)

    async def stop(self) -> None:
        """Finish the request in hand, and take no more."""
        async with self._order:
            self._stopping = True

    async def _do(self, request: HostRequest) -> JsonObject:
        match request:
            case CreateRoom():
                return await self._create(request)
            case DeleteRoom():
                if not await self._store.delete(request.room):
                    raise _no_such_room(request.room)
                logger.info("The host deleted the room.", extra={"room": request.room})
                await self._rooms.check([request.room])
                return {}
            case ResetGm():
                return await self._reset_gm(request.room)
        return {"rooms": [_listed(record) for record in await self._store.rooms()]}

    async def _create(self, request: CreateRoom) -> JsonObject:
        games, chance = installed_games(), self._settings.chance
        if request.system not in games:
            raise BadArgs(
                f"system must be one of {', '.join(games)}, not {quoted(request.system)}"
                + suggestion(request.system, games),
                field="system",
            )
        game, gm = games[request.system], chance.new_id()
        name = decode_name(request.name, BadArgs)
        options = decode(game.options, request.options, at="options")
        table = Table(options, game.clock(), {gm: Seat("GM", "gm")})
        keys, token = Keys().with_seat(gm, "gm")
        record = RoomRecord(chance.new_id(), name, game.id, journal.now(), seq=0)
        parts = journal.part_records(creation_of(table))
        await self._store.create(StoredRoom(record, keys.dump(), parts))
        logger.info("The host made the room, for %s.", game.id, extra={"room": record.id})
        return self._ways_in(record.id, token, keys)

    async def _reset_gm(self, room: str) -> JsonObject:
        token = new_token()
        keys = await self._store.rekey(room, lambda old: Keys.load(old).with_new_gm(token).dump())
        if keys is None:
            raise _no_such_room(room)
        logger.info("The host reset the GM and the links.", extra={"room": room})
        await self._rooms.check([room])
        return self._ways_in(room, token, Keys.load(keys))

    def _ways_in(self, room: str, gm_token: str, keys: Keys) -> JsonObject:
        public_url = self._settings.public_url
        return {"room": room, "gm_token": gm_token, **keys.links, "public_url": public_url}


def _listed(record: RoomRecord) -> JsonObject:
    # `room` is what the other requests call it, and `id` what the view does.
    return {"room": record.id, **attrs.asdict(record)}


def _no_such_room(room: str) -> BadArgs:
    return BadArgs(f"There is no room {quoted(room)}; list_rooms shows them.", field="room")
