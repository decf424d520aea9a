"""`tablewire demo`."""

import asyncio
import secrets
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import orjson

from tablewire.protocol.quoting import suggestion
from tablewire.server.settings import Settings

if TYPE_CHECKING:
    from tablewire.client.terminal.interpreter import Interpreter
    from tablewire.client.testing import StubClient, StubRoom
    from tablewire.rules.engine.game import Game


@click.command()
@click.argument("game", required=False)
def demo(game: str | None) -> None:
    """Play a short scene of GAME on a throwaway server, and show each client's diffs."""
    from tablewire.rules.engine.registry import installed_games

    games = installed_games()
    game = (game or next(iter(games))).lower()
    if game not in games:
        hint = suggestion(game, games) or f"; the games are {', '.join(games)}."
        raise click.ClickException(f"There is no game {game!r}{hint}")
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(_play_scene(games[game], Path(folder)))


async def _play_scene(game: "Game[Any]", folder: Path) -> None:
    from rich.console import Console

    from tablewire.client import fetch_systems
    from tablewire.client.terminal.interpreter import Interpreter
    from tablewire.client.testing import stub_room
    from tablewire.server.app import running
    from tablewire.server.store.sqlite.store import SqliteStore

    scene = [line.split(": ", 1) for line in game.demo.strip().splitlines()]
    console = Console(highlight=False)
    async with AsyncExitStack() as stack:
        store = SqliteStore(folder / "demo.sqlite3")
        stack.push_async_callback(store.close)
        settings = Settings(host_key=secrets.token_hex(16), port=0)
        server = await stack.enter_async_context(running(store, settings))
        address = f"http://{settings.host}:{server.port}"
        system = (await fetch_systems(address))[game.id]
        room = await stack.enter_async_context(stub_room(address, settings.host_key, game.id))
        clients = {"GM": await room.gm()}
        for name, _ in scene:
            clients[name] = clients.get(name) or await room.player(name)
        interpreters = {
            name: Interpreter(client, system, console) for name, client in clients.items()
        }
        click.echo(f"{game.title} on {address}, with {', '.join(clients)} on a socket each.")
        for name, line in scene:
            click.secho(f"\n{name}> {line}", bold=True)
            await _play_line(room, clients, interpreters[name], line)
        click.echo()
        interpreters["GM"].show_table()
        await _check_agreement(room, clients)


async def _play_line(
    room: "StubRoom", clients: dict[str, "StubClient"], interpreter: "Interpreter", line: str
) -> None:
    await room.settle()
    seen = {name: len(client.frames) for name, client in clients.items()}
    await interpreter.run(line)
    await room.settle()
    audiences: dict[bytes, list[str]] = {}
    for name, client in clients.items():
        for frame in client.frames[seen[name] :]:
            if frame["type"] == "patch":
                audiences.setdefault(orjson.dumps(frame), []).append(name)
    for patch, names in audiences.items():
        frame = orjson.loads(patch)
        click.secho(f"  seq {frame['seq']} to {', '.join(names)}", fg="cyan")
        for event in frame["events"]:
            click.echo(f"    {event['text']}")
        for op in frame["ops"]:
            value = orjson.dumps(op["value"]).decode() if "value" in op else ""
            step = f"    {op['op']} {op['path']} {value}".rstrip()
            click.secho(step if len(step) < 100 else f"{step[:98]}…", dim=True)
        if not frame["ops"] and not frame["events"]:
            click.secho("    (nothing that they may see)", dim=True)


async def _check_agreement(room: "StubRoom", clients: dict[str, "StubClient"]) -> None:
    gm = clients["GM"]
    for name, client in clients.items():
        fresh = await room.join(client.link)
        if (client.seq, client.state) != (fresh.seq, fresh.state):
            raise click.ClickException(f"{name}'s copy differs from a fresh view of the room.")
        for key, who in client.state["characters"].items():
            if "sheet" in who and who != gm.state["characters"][key]:
                raise click.ClickException(f"{name} and the GM disagree about {who['name']}.")
    click.echo(f"\nAll {len(clients)} clients agree with the server at seq {gm.seq}.")
