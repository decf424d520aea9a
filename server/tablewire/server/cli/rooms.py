"""`tablewire rooms`."""

import asyncio
import os
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click
import orjson

from tablewire.protocol.frames import JsonObject
from tablewire.protocol.quoting import suggestion
from tablewire.server.cli.options import server_and_key, web_address
from tablewire.server.settings import DEFAULT_HOST, DEFAULT_PORT

if TYPE_CHECKING:
    from tablewire.client import Lobby, RoomLinks

MOST_ROOMS_NAMED = 50


@click.group()
def rooms() -> None:
    """Make and manage the rooms of a running server."""


def _with_lobby(command: Callable[..., Any]) -> Callable[..., None]:
    """Give an async command the options that find a server, and its lobby."""

    @click.option(
        "--url",
        envvar="TABLEWIRE_URL",
        show_envvar=True,
        help="The server's address or host link; else the local server.",
    )
    @click.option(
        "--host-key",
        envvar="TABLEWIRE_HOST_KEY",
        show_envvar=True,
        help="Else the one in the host link, or the local server's.",
    )
    @wraps(command)
    def run(url: str | None, host_key: str | None, **options: Any) -> None:
        from tablewire.client import Lobby

        found = server_and_key(url or _local_address(), host_key, is_ours=not url)
        asyncio.run(command(Lobby(*found), **options))

    return run


def _local_address() -> str:
    port = click.IntRange(1, 65535)(os.environ.get("TABLEWIRE_PORT") or DEFAULT_PORT)
    host = os.environ.get("TABLEWIRE_HOST") or DEFAULT_HOST
    return web_address(host, port, tls=bool(os.environ.get("TABLEWIRE_TLS_CERT")))


_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")


@rooms.command()
@click.argument("name", required=False)
@click.option("--game", "--system", help="A game's id; else the first that the server lists.")
@click.option(
    "--option", "options", multiple=True, metavar="NAME=VALUE", help="A room option; repeatable."
)
@_json_option
@_with_lobby
async def create(
    lobby: "Lobby", name: str | None, game: str | None, options: tuple[str, ...], as_json: bool
) -> None:
    """Make a room, and print its links."""
    from tablewire.client.lobby import game_among
    from tablewire.client.terminal.commands import set_named, split_named
    from tablewire.client.terminal.names import Names
    from tablewire.client.terminal.words import split_line

    systems = await lobby.systems()
    game = game_among(systems, game)
    chosen: JsonObject = {}
    for option in options:
        bare, named = split_named(split_line(option))
        if bare or not named:
            raise click.ClickException(f"--option takes NAME=VALUE, not {option!r}.")
        set_named(chosen, systems[game]["options"], named, Names(None), {})
    name = name or systems[game]["title"]
    links = await lobby.create_room(name, game, chosen)
    _show(links, f"Made “{name}”, room {links.room}, for {systems[game]['title']}.", as_json)


@rooms.command("list")
@_json_option
@_with_lobby
async def list_(lobby: "Lobby", as_json: bool) -> None:
    """List the rooms."""
    found = await lobby.list_rooms()
    if as_json:
        click.echo(orjson.dumps(found))
    elif not found:
        click.echo("There are no rooms. Make one with: tablewire rooms create")
    else:
        click.echo(f"{'ROOM':<14}{'GAME':<10}{'MADE':<12}{'ACTIONS':>7}  NAME")
        for r in found:
            made = r["created"][:10]
            click.echo(f"{r['room']:<13} {r['system']:<9} {made:<12}{r['seq']:>7}  {r['name']}")


@rooms.command()
@click.argument("room")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@_with_lobby
async def delete(lobby: "Lobby", room: str, yes: bool) -> None:
    """Delete ROOM, named by its id or its name, with all its history."""
    found = find_room(await lobby.list_rooms(), room)
    if not yes:
        click.confirm(f"Delete “{found['name']}” and all its history for good?", abort=True)
    await lobby.delete_room(found["room"])
    click.echo(f"Deleted “{found['name']}”.")


@rooms.command("reset-gm")
@click.argument("room")
@_json_option
@_with_lobby
async def reset_gm(lobby: "Lobby", room: str, as_json: bool) -> None:
    """Revoke ROOM's GM, invite and watch links, and print new ones. Players keep their seats."""
    found = find_room(await lobby.list_rooms(), room)
    _show(await lobby.reset_gm(found["room"]), f"“{found['name']}” has new links.", as_json)


def find_room(rooms: list[JsonObject], room: str) -> JsonObject:
    found = [r for r in rooms if r["room"] == room]
    found = found or [r for r in rooms if r["name"].casefold() == room.casefold()]
    if len(found) > 1:
        ids = ", ".join(r["room"] for r in found)
        raise click.ClickException(f"Several rooms have that name; give one of the ids {ids}.")
    if not found:
        hint = suggestion(room, (r["name"] for r in rooms)) or _known_rooms(rooms)
        raise click.ClickException(f"There is no room {room!r}{hint}")
    return found[0]


def _known_rooms(rooms: list[JsonObject]) -> str:
    """Name the rooms here, since `rooms list` cannot look into a backup or a damaged store."""
    if not rooms:
        return ", nor any other."
    names = [f"“{r['name']}” ({r['room']})" for r in rooms[:MOST_ROOMS_NAMED]]
    if len(rooms) > len(names):
        names.append(f"and {len(rooms) - len(names):,} more")
    return f". The rooms are {', '.join(names)}."


def _show(links: "RoomLinks", heading: str, as_json: bool) -> None:
    import segno

    from tablewire.client.sockets import is_loopback

    if as_json:
        texts = {kind: str(getattr(links, kind)) for kind in ("gm", "invite", "watch")}
        click.echo(orjson.dumps({"room": links.room, **texts}))
        return
    click.echo(f"{heading}\n\nInvite, as a QR code:")
    segno.make_qr(str(links.invite), error="l").terminal(compact=True, border=2)
    click.echo(f"\nGM:      {links.gm}\nInvite:  {links.invite}\nWatch:   {links.watch}\n")
    click.echo("Keep a copy of the GM link. Open it in a browser or `tablewire play`.")
    if is_loopback(links.invite.server):
        click.echo("These links work on this machine only; for others, see serve's --public-url.")
