"""The flags of `tablewire serve` that set limits. Each is named after its field of `Settings`."""

from ipaddress import ip_network

import click

from tablewire.protocol import limits
from tablewire.server.cli.options import F, setting
from tablewire.server.transport.addresses import Network

# Half of this still holds the welcome of a very large room.
_LEAST_UNSENT_MIB = 64


def _networks(
    _context: click.Context, _option: click.Parameter, given: list[str]
) -> tuple[Network, ...]:
    try:
        return tuple(map(ip_network, " ".join(given).replace(",", " ").split()))
    except ValueError as error:
        raise click.BadParameter(f"{error}; write it as 10.0.0.5 or 10.0.0.0/24.") from None


def limit_options(command: F) -> F:
    options = [
        setting(
            "--rate-limit",
            type=click.IntRange(0),
            default=limits.REQUESTS_A_SECOND,
            help="Requests a second for each seat; 0 lifts the limit.",
        ),
        setting(
            "--max-connections",
            type=click.IntRange(1),
            default=limits.SERVER_CONNECTIONS,
            help="For all rooms together.",
        ),
        setting(
            "--max-seat-connections",
            type=click.IntRange(0),
            default=limits.SEAT_CONNECTIONS,
            help="Past this, a seat's longest silent connection is closed; 0 lifts the limit.",
        ),
        setting(
            "--max-address-connections",
            type=click.IntRange(0),
            default=0,
            help="From one address, loopback aside; 0 is no limit.",
        ),
        setting(
            "--trusted-proxy",
            "trusted_proxies",
            multiple=True,
            metavar="ADDRESS",
            callback=_networks,
            help="Believe X-Forwarded-For from this address or network; repeatable.",
        ),
        setting(
            "--max-wrong-keys",
            type=click.IntRange(0),
            default=limits.WRONG_KEYS_A_MINUTE,
            help="Wrong host keys a minute from one address; 0 lifts the limit.",
        ),
        setting(
            "--max-unsent-mib",
            type=click.IntRange(_LEAST_UNSENT_MIB),
            default=limits.SERVER_UNSENT_MIB,
            help="Memory for what clients have yet to read; one seat may take half.",
        ),
        setting(
            "--max-player-characters",
            type=click.IntRange(0),
            default=limits.PLAYER_CHARACTERS,
            help="A player who owns this many characters can add no more; 0 lifts the limit.",
        ),
        setting(
            "--max-room-mib",
            type=click.IntRange(0),
            default=limits.ROOM_MIB,
            help="What one room may store, with its history; 0 lifts the limit.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command
