"""Making and managing rooms, with the host key."""

import asyncio
import logging

import attrs

from tablewire.protocol import BadArgs, RateLimited, Restarting
from tablewire.protocol.decoding import decode
from tablewire.protocol.frames import AckFrame, JsonObject
from tablewire.protocol.quoting import quoted, suggestion
from tablewire.protocol.requests import (
    LOBBY_REQUESTS,
    CheckLink,
    CreateRoom,
    DeleteRoom,
    ExportRoom,
    HostRequest,
    ResetGm,
    decode_name,
    read_request,
)
from tablewire.rules.engine.registry import installed_games
from tablewire.rules.parts.tables import creation_of, new_table
from tablewire.rules.state.table import Seat
from tablewire.server.endpoints.download import Download
from tablewire.server.endpoints.host_key import HostKeyCheck
from tablewire.server.farewells import RESTARTING
from tablewire.server.journal.entries import part_records
from tablewire.server.journal.timestamps import now
from tablewire.server.room.keys import Keys, new_token
from tablewire.server.room.rooms import Rooms
from tablewire.server.settings import Settings
from tablewire.server.store.contract import Store
from tablewire.server.store.records import RoomRecord, StoredRoom
from tablewire.server.transport.connection import answer_each
from tablewire.server.transport.peer import PONG, Peer
from tablewire.server.transport.rate import RateLimit

logger = logging.getLogger(__name__)


class Lobby:
    def __init__(self, store: Store, rooms: Rooms, settings: Settings):
        self.host_key = HostKeyCheck(settings)
        self._store = store
        self._rooms = rooms
        self._settings = settings
        self._lock = asyncio.Lock()
        self._stopping = False

    async def serve(self, peer: Peer, rate: RateLimit) -> None:
        sender, is_host = object(), False
        download = Download(self._store)

        def charge() -> None:
            if not is_host:
                rate.spend(sender)

        async def handle(message: JsonObject) -> None:
            nonlocal is_host
            request = read_request(message, LOBBY_REQUESTS)
            if isinstance(request, CheckLink):
                peer.send(AckFrame(type="ack", id=request.id, result=await self._check(request)))
                return
            if not isinstance(request, HostRequest):
                peer.send(PONG)
                return
            try:
                self.host_key.check(request.host_key, peer.address, is_known_host=is_host)
            except RateLimited as why:
                peer.dismiss(why, request.id)
                return
            peer.identified(as_host=True)
            is_host = True
            async with self._lock:
                if self._stopping:
                    raise Restarting(RESTARTING)
                result = await self._result_of(request, download)
                peer.send(AckFrame(type="ack", id=request.id, result=result))

        try:
            await answer_each(peer, charge, handle)
        finally:
            await download.close()

    async def stop(self) -> None:
        """Finish the current request, and take no more."""
        async with self._lock:
            self._stopping = True

    async def _check(self, request: CheckLink) -> JsonObject:
        """As for a hello, a wrong token and a missing room get the same answer."""
        keys = await self._store.keys(request.room)
        return {"valid": keys is not None and Keys.load(keys).admits(request.token)}

    async def _result_of(self, request: HostRequest, download: Download) -> JsonObject:
        match request:
            case CreateRoom():
                return await self._create(request)
            case DeleteRoom():
                if not await self._store.delete(request.room):
                    raise _no_such_room(request.room)
                logger.info("The host deleted the room.", extra={"room": request.room})
                await self._rooms.close_lost([request.room])
                return {}
            case ExportRoom():
                if request.part == 0:
                    if (stored := await self._store.read(request.room)) is None:
                        raise _no_such_room(request.room)
                    logger.info("The host is downloading the room.", extra={"room": request.room})
                    await download.start(stored)
                return await download.read(request.room, request.part)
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
        table = new_table(game, options, {gm: Seat("GM", "gm")})
        keys, token = Keys().with_seat(gm, "gm")
        record = RoomRecord(chance.new_id(), name, game.id, now(), seq=0)
        parts = part_records(creation_of(table))
        await self._store.create(StoredRoom(record, keys.dump(), parts))
        logger.info("The host made the room, for %s.", game.id, extra={"room": record.id})
        return self._tokens_result(record.id, token, keys)

    async def _reset_gm(self, room: str) -> JsonObject:
        token = new_token()
        keys = await self._store.rekey(room, lambda old: Keys.load(old).with_new_gm(token).dump())
        if keys is None:
            raise _no_such_room(room)
        logger.info("The host reset the GM and the links.", extra={"room": room})
        await self._rooms.close_lost([room])
        return self._tokens_result(room, token, Keys.load(keys))

    def _tokens_result(self, room: str, gm_token: str, keys: Keys) -> JsonObject:
        public_url = self._settings.public_url
        return {"room": room, "gm_token": gm_token, **keys.links, "public_url": public_url}


def _listed(record: RoomRecord) -> JsonObject:
    # The id is given twice: the other requests call it `room`, and the view calls it `id`.
    return {"room": record.id, **attrs.asdict(record)}


def _no_such_room(room: str) -> BadArgs:
    return BadArgs(f"There is no room {quoted(room)}; list_rooms shows them.", field="room")
