"""The flags of `tablewire serve` that set limits. Each is named after its field of `Settings`."""

import click

from tablewire.protocol import limits
from tablewire.server.cli.options import F, setting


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
