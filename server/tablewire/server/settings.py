"""What a server is started with."""

from ipaddress import IPv4Network, IPv6Network
from random import Random, SystemRandom
from ssl import SSLContext

from attrs import field, frozen

from tablewire.protocol import limits
from tablewire.rules.kit.chance import Chance

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8722


@frozen
class ServerChance:
    """By default it rolls with the operating system's generator, which no player can predict."""

    generator: Random = field(factory=SystemRandom)

    def below(self, bound: int) -> int:
        return self.generator.randrange(bound)

    def new_id(self) -> str:
        return self.generator.randbytes(6).hex()


@frozen(kw_only=True)
class Settings:
    host_key: str = field(repr=False)
    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT
    public_url: str | None = None
    rate_limit: int = limits.REQUESTS_A_SECOND
    max_connections: int = limits.SERVER_CONNECTIONS
    max_seat_connections: int = limits.SEAT_CONNECTIONS
    max_address_connections: int = 0
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    max_wrong_keys: int = limits.WRONG_KEYS_A_MINUTE
    max_unsent_mib: int = limits.SERVER_UNSENT_MIB
    max_player_characters: int = limits.PLAYER_CHARACTERS
    max_room_mib: int = limits.ROOM_MIB
    tls: SSLContext | None = None
    # Empty lets a page from anywhere connect.
    origins: frozenset[str] = frozenset()

    # Only tests change these.
    chance: Chance = field(factory=ServerChance)
    hello_seconds: float = limits.HELLO_SECONDS
    stall_seconds: float = limits.STALL_SECONDS
    minute_seconds: float = 60.0
    sweep_seconds: float = 1.0
