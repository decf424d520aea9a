"""What several commands share: options, addresses and the event loop."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from tablewire.protocol import BadLink
from tablewire.protocol.links import split_address
from tablewire.server.cli.home import HOST_KEY, STORE, home, read_secret
from tablewire.server.settings import DEFAULT_HOST

if TYPE_CHECKING:
    from tablewire.server.store.location import StoreLocation

F = TypeVar("F", bound=Callable[..., Any])


def setting(flag: str, *names: str, **details: Any) -> Callable[[F], F]:
    """An option that can also be given as a TABLEWIRE_ variable."""
    variable = "TABLEWIRE_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, *names, envvar=variable, show_envvar=True, **details)


def web_address(host: str, port: int, *, tls: bool = False) -> str:
    """Give the address by which this machine reaches a server that listens on `host`."""
    host = {"": DEFAULT_HOST, "0.0.0.0": DEFAULT_HOST, "::": "::1"}.get(host, host)
    return f"{'https' if tls else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"


def checked_address(text: str) -> str:
    try:
        return split_address(text)[0]
    except BadLink as error:
        raise click.BadParameter(str(error)) from None


def fastest_loop() -> Callable[[], asyncio.AbstractEventLoop]:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop
    return uvloop.new_event_loop


def server_and_key(url: str, host_key: str | None, *, is_ours: bool = False) -> tuple[str, str]:
    from tablewire.client.sockets import is_loopback

    server, fragment = split_address(url)
    host_key = host_key or fragment.get("host_key")
    # This machine's own key is never sent to a server somewhere else.
    if not host_key and (is_ours or is_loopback(server)):
        host_key = read_secret(HOST_KEY)
    if not host_key:
        raise click.ClickException(
            "There is no host key. Give --host-key or the host link, "
            "or start a local server with `tablewire serve`."
        )
    return server, host_key


def _location(text: str | None) -> "StoreLocation":
    from tablewire.server.store.location import parse_location

    return parse_location(text) if text else home() / STORE


public_url_option = setting(
    "--public-url",
    metavar="URL",
    callback=lambda _context, _option, url: checked_address(url) if url else None,
    help="The address that players use, for links.",
)

store_option = setting(
    "--store",
    "location",
    metavar="FILE|URL",
    callback=lambda _context, _option, text: _location(text),
    help="A SQLite file or a postgresql:// address; else a file in your data folder.",
)
