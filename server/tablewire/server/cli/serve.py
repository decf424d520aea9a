"""`tablewire serve`."""

import asyncio
import errno
import logging
import signal
from collections.abc import Callable
from contextlib import AsyncExitStack
from pathlib import Path
from urllib.parse import urlencode

import click

from tablewire.protocol import BadLink, limits
from tablewire.protocol.links import split_address
from tablewire.server import VERSION
from tablewire.server.cli.home import HOST_KEY, STORE, home, kept_secret
from tablewire.server.settings import DEFAULT_HOST, DEFAULT_PORT, Settings


def web_address(host: str, port: int) -> str:
    """Give the address by which this machine reaches a server that listens on `host`."""
    host = {"": DEFAULT_HOST, "0.0.0.0": DEFAULT_HOST, "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _public_url(_context: click.Context, _option: click.Parameter, url: str | None) -> str | None:
    try:
        return url and split_address(url)[0]
    except BadLink as error:
        raise click.BadParameter(str(error)) from None


public_url_option = click.option(
    "--public-url",
    metavar="URL",
    callback=_public_url,
    envvar="TABLEWIRE_PUBLIC_URL",
    show_envvar=True,
    help="The address that players use, for links.",
)


@click.command(context_settings={"auto_envvar_prefix": "TABLEWIRE", "show_default": True})
@click.option("--host", default=DEFAULT_HOST, show_envvar=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_envvar=True,
    help="0 takes any free port.",
)
@click.option(
    "--store", metavar="FILE", show_envvar=True, help="The SQLite file; else in your data folder."
)
@click.option(
    "--host-key",
    metavar="KEY",
    show_envvar=True,
    help="The secret for making rooms; else one is kept in your data folder.",
)
@public_url_option
@click.option(
    "--rate-limit",
    type=click.IntRange(0),
    default=limits.REQUESTS_A_SECOND,
    show_envvar=True,
    help="Requests a second for each seat; 0 lifts the limit.",
)
def serve(
    host: str,
    port: int,
    store: str | None,
    host_key: str | None,
    public_url: str | None,
    rate_limit: int,
) -> None:
    """Run the server, until Ctrl-C or SIGTERM."""
    if store and "://" in store:
        raise click.ClickException("--store takes a SQLite file; this version has no other store.")
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    settings = Settings(
        host_key=host_key or kept_secret(HOST_KEY),
        host=host,
        port=port,
        public_url=public_url,
        rate_limit=rate_limit,
    )
    path = Path(store).expanduser().absolute() if store else home() / STORE
    with asyncio.Runner(loop_factory=_fastest_loop()) as runner:
        runner.run(_serve(settings, path, key_is_kept=not host_key))


def _fastest_loop() -> Callable[[], asyncio.AbstractEventLoop]:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop
    return uvloop.new_event_loop


async def _serve(settings: Settings, path: Path, *, key_is_kept: bool) -> None:
    from tablewire.rules.registry import installed_games
    from tablewire.server.app import running
    from tablewire.server.store.sqlite import SqliteStore

    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        try:
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    games = ", ".join(installed_games())
    async with AsyncExitStack() as stack:
        store = SqliteStore(path)
        stack.push_async_callback(store.close)
        try:
            server = await stack.enter_async_context(running(store, settings))
        except (OSError, UnicodeError) as error:
            raise _cannot_listen(settings, error) from None
        address = web_address(settings.host, server.port)
        lines = [f"Tablewire {VERSION} is listening on {address}", f"Games:      {games}"]
        lines.append(f"Store:      {path}")
        # A key that the host supplied stays out of the output, which may be going to a log.
        if key_is_kept:
            fragment = urlencode({"host_key": settings.host_key})
            lines.append(f"Host key:   {home() / HOST_KEY}")
            lines.append(f"Host link:  {settings.public_url or address}/#{fragment}")
        lines.append(f"Foundry:    {settings.public_url or address}/foundry/module.json")
        is_default = address == web_address(DEFAULT_HOST, DEFAULT_PORT)
        url_flag = "" if is_default else f" --url {address}"
        lines.append(f"Make a room in a browser, or with: tablewire rooms create{url_flag}")
        click.echo("\n".join(lines))
        await stop.wait()


def _cannot_listen(settings: Settings, error: Exception) -> click.ClickException:
    if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
        cause = "the port is in use; stop what is using it, or choose another with --port"
    else:
        cause = str(getattr(error, "strerror", None) or error).rpartition("): ")[2]
    return click.ClickException(f"Cannot listen on {settings.host}:{settings.port}: {cause}.")
