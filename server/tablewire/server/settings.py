"""What a server is started with."""

import secrets

from attrs import field, frozen

from tablewire.protocol import limits
from tablewire.rules.chance import Chance

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8722


class SystemChance:
    """Rolls from the operating system's generator, which no player can predict."""

    def below(self, bound: int) -> int:
        return secrets.randbelow(bound)

    def new_id(self) -> str:
        return secrets.token_hex(6)


@frozen(kw_only=True)
class Settings:
    host_key: str = field(repr=False)
    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT
    public_url: str | None = None
    rate_limit: int = limits.REQUESTS_A_SECOND

    # Only tests change these.
    chance: Chance = field(factory=SystemChance)
    hello_seconds: float = limits.HELLO_SECONDS
    minute_seconds: float = 60.0
    sweep_seconds: float = 1.0
