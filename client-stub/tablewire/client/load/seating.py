"""Making the load's rooms on a server, filling them, and deleting them."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager

import orjson
from attrs import evolve

from tablewire.client.load.room import LoadFailed, LoadRoom, NothingChanged
from tablewire.client.load.tasks import for_each
from tablewire.client.load.work import TARGET, Shape, Work
from tablewire.client.lobby import Lobby, RoomLinks
from tablewire.client.sockets import NETWORK_ERRORS, encode, open_socket, unreachable
from tablewire.protocol import Farewell, Link, Refusal, TablewireError, limits
from tablewire.protocol.frames import JsonObject

SEATING_SECONDS = 120.0

# Few enough that no hello passes the server's time limit while it waits behind the others.
_CONCURRENT_JOINS = 8


@asynccontextmanager
async def seated(
    server: str, host_key: str, work: Work, shape: Shape, *, delete: bool
) -> AsyncIterator[list[LoadRoom]]:
    """Give rooms that are ready to drive. With `delete`, they are deleted on leaving the block."""
    lobby = Lobby(server, host_key)
    name = f"bench {secrets.token_hex(6)}"
    rooms = [LoadRoom(work.steps) for _ in range(shape.rooms)]

    async def make(room: LoadRoom) -> None:
        await fill(room, server, await lobby.create_room(name, work.game), work, shape)

    async with AsyncExitStack() as stack:
        if delete:
            # A wrong key fails here, while there is nothing to delete.
            await lobby.list_rooms()
            stack.push_async_callback(_delete_all, lobby, name)
        for room in rooms:
            stack.push_async_callback(room.close)
        await for_each(rooms, make, _CONCURRENT_JOINS)
        yield rooms


async def fill(room: LoadRoom, server: str, links: RoomLinks, work: Work, shape: Shape) -> None:
    """Seat a new room's clients, add its characters, and try each step of the work once."""

    async def join(link: Link, **hello: str) -> JsonObject:
        # The links name the server's public address, which may not be the one to be measured.
        return await _join(room, evolve(link, server=server), hello)

    async def watch(_: int) -> None:
        await join(links.watch)

    try:
        async with asyncio.timeout(SEATING_SECONDS):
            await join(links.gm)
            players = [
                (await join(links.invite, name=f"Player {number}"))["seat"]["id"]
                for number in range(1, shape.clients)
            ]
            await _add_characters_and_try_steps(
                room, work, players[: shape.characters], shape.characters
            )
            await for_each(range(shape.watchers), watch, _CONCURRENT_JOINS)
    except NETWORK_ERRORS as error:
        raise unreachable(server, error) from None


async def _join(room: LoadRoom, link: Link, hello: dict[str, str]) -> JsonObject:
    socket = await open_socket(link.socket, limits.SILENCE_SECONDS)
    try:
        request = {"type": "hello", "protocol": limits.PROTOCOL, "token": link.token, **hello}
        await socket.send(encode(request), text=True)
        welcome: JsonObject = orjson.loads(await socket.recv(decode=False))
        if welcome["type"] == "error":
            raise Refusal.from_frame(welcome)
    except BaseException:
        socket.transport.abort()
        raise
    room.attach(socket, welcome["seq"])
    return welcome


async def _add_characters_and_try_steps(
    room: LoadRoom, work: Work, owners: list[str], characters: int
) -> None:
    # Every character is fully visible, so that every client is sent every change.
    common = {"sheet": work.sheet, "visibility": "full"}
    heroes: list[JsonObject] = [{"owner": owner} for owner in owners] or [{}]
    heroes[0]["id"] = TARGET
    additions = [hero | {"name": f"Hero {number}"} for number, hero in enumerate(heroes, 1)]
    if characters > len(heroes):
        additions.append({"name": "Goblin", "count": characters - len(heroes)})
    with _explaining_refusal(work, "add_character"):
        for character in additions:
            await room.act("add_character", common | character)
    for action, _ in work.steps:
        with _explaining_refusal(work, action):
            await room.step()


@contextmanager
def _explaining_refusal(work: Work, action: str) -> Iterator[None]:
    try:
        yield
    except Farewell:
        raise
    except (Refusal, NothingChanged) as why:
        raise LoadFailed(
            f"The load's {action} does not work in the game {work.game}, so choose another. {why}"
        ) from None


async def _delete_all(lobby: Lobby, name: str) -> None:
    # Deleting by name also finds a room that was made, but whose id never came back.
    try:
        for room in await lobby.list_rooms():
            if room["name"] == name:
                await lobby.delete_room(room["room"])
    except TablewireError as error:
        raise LoadFailed(
            f"{error} Rooms named “{name}” may be left; `tablewire rooms delete` removes them."
        ) from None
