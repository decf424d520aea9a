"""Talking to a server outside any room: its games, and the host's requests."""

import asyncio
import urllib.request
from collections.abc import Mapping
from http.client import HTTPException
from typing import Any, cast
from urllib.error import URLError

import orjson
from attrs import frozen

from tablewire.client.sockets import NETWORK_ERRORS, encode, is_loopback, open_socket, unreachable
from tablewire.protocol import Link, Refusal, TablewireError, limits
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.links import socket_address, split_address
from tablewire.protocol.quoting import suggestion

# Deleting a long campaign takes a while.
ANSWER_SECONDS = 60.0


@frozen
class RoomLinks:
    gm: Link
    invite: Link
    watch: Link

    @property
    def room(self) -> str:
        return self.gm.room


class Lobby:
    """The host's side of a server. Each request opens its own connection, and is not resent."""

    def __init__(self, server: str, host_key: str):
        self._server, _ = split_address(server)
        self._host_key = host_key

    async def systems(self) -> dict[str, JsonObject]:
        return await fetch_systems(self._server)

    async def create_room(
        self, name: str, game: str | None = None, options: Mapping[str, Any] | None = None
    ) -> RoomLinks:
        """Make a room. With no `game`, it plays the first that the server lists."""
        game = game or next(iter(await self.systems()))
        result = await self._request(
            "create_room", name=name, system=game, options=dict(options or {})
        )
        return self._links(result)

    async def list_rooms(self) -> list[JsonObject]:
        return cast(list[JsonObject], (await self._request("list_rooms"))["rooms"])

    async def delete_room(self, room: str) -> None:
        await self._request("delete_room", room=room)

    async def reset_gm(self, room: str) -> RoomLinks:
        """Revoke every GM token and both links of a room, and give new ones."""
        return self._links(await self._request("reset_gm", room=room))

    def _links(self, result: JsonObject) -> RoomLinks:
        server = result.get("public_url") or self._server
        tokens = (result[f"{kind}_token"] for kind in ("gm", "invite", "watch"))
        return RoomLinks(*(Link(server, result["room"], token) for token in tokens))

    async def _request(self, kind: str, **fields: Any) -> JsonObject:
        request = encode({"type": kind, "id": "1", "host_key": self._host_key, **fields})
        address = socket_address(self._server, "lobby")
        try:
            async with await open_socket(address, limits.SILENCE_SECONDS) as socket:
                await socket.send(request, text=True)
                answer = orjson.loads(await asyncio.wait_for(socket.recv(), ANSWER_SECONDS))
        except NETWORK_ERRORS as error:
            raise unreachable(self._server, error) from None
        if answer["type"] == "error":
            raise Refusal.from_frame(answer)
        return cast(JsonObject, answer["result"])


def game_among(systems: Mapping[str, JsonObject], typed: str | None) -> str:
    """Give the id of the game that someone typed, or else of the first that the server lists."""
    game = (typed or next(iter(systems))).lower()
    if game not in systems:
        hint = suggestion(game, systems) or f"; it has {', '.join(systems)}."
        raise TablewireError(f"The server has no game {game!r}{hint}")
    return game


async def fetch_systems(server: str) -> dict[str, JsonObject]:
    """Give a server's `/systems`: its games by id, each with its schemas and actions."""
    address, _ = split_address(server)

    def fetch() -> Any:
        proxies = urllib.request.ProxyHandler({} if is_loopback(address) else None)
        opener = urllib.request.build_opener(proxies)
        with opener.open(f"{address}/systems", timeout=limits.SILENCE_SECONDS) as response:
            return orjson.loads(response.read())

    try:
        return cast(dict[str, JsonObject], await asyncio.to_thread(fetch))
    except (*NETWORK_ERRORS, HTTPException) as error:
        cause = error.reason if isinstance(error, URLError) else error
        raise unreachable(address, cause if isinstance(cause, Exception) else error) from None
