"""Options and addresses that several commands share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from tablewire.protocol import BadLink
from tablewire.protocol.links import split_address
from tablewire.server.cli.home import STORE, home
from tablewire.server.settings import DEFAULT_HOST

if TYPE_CHECKING:
    from tablewire.server.store.places import Place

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


def _place(text: str | None) -> "Place":
    from tablewire.server.store.places import place_of

    return place_of(text) if text else home() / STORE


public_url_option = setting(
    "--public-url",
    metavar="URL",
    callback=lambda _context, _option, url: checked_address(url) if url else None,
    help="The address that players use, for links.",
)

store_option = setting(
    "--store",
    "place",
    metavar="FILE|URL",
    callback=lambda _context, _option, text: _place(text),
    help="A SQLite file or a postgresql:// address; else a file in your data folder.",
)
