"""Checking the host key, and slowing those who guess at it."""

import logging
import math
import time
from collections.abc import Hashable

from tablewire.protocol import RateLimited, Unauthorized, limits
from tablewire.server.room.keys import same_secret
from tablewire.server.settings import Settings
from tablewire.server.transport.addresses import Address, subscriber_of

logger = logging.getLogger(__name__)

_MINUTE = 60.0


class HostKeyCheck:
    """An address that has sent too many wrong keys waits out the minute. No other is slowed."""

    def __init__(self, settings: Settings):
        self._key = settings.host_key
        self._most = settings.max_wrong_keys
        # For each address, when its minute ends and how many wrong keys it has sent in it.
        self._wrong: dict[Hashable, tuple[float, int]] = {}

    def check(self, key: str, address: Address, *, is_known_host: bool) -> None:
        """Raise unless the key is right, and this sender may learn that it is."""
        is_right = same_secret(key, self._key)
        # Guessing cannot find a long key, so making its holder wait would protect nothing.
        if is_right and (is_known_host or len(self._key) >= limits.LONG_HOST_KEY):
            return
        sender, now = subscriber_of(address), time.monotonic()
        ends, count = self._wrong.get(sender, (now, 0))
        if ends <= now:
            ends, count = now + _MINUTE, 0
        if self._most and count >= self._most:
            raise RateLimited(
                f"Too many wrong host keys have come from this address: the limit is {self._most} "
                f"a minute. Try again in {math.ceil(ends - now)} s."
            )
        if not is_right:
            self._wrong[sender] = ends, count + 1
            if count + 1 == self._most:
                logger.warning("%s has sent %d wrong host keys, and must wait.", sender, self._most)
            raise Unauthorized("The host key is wrong; `tablewire serve` says where it is.")

    def prune(self) -> None:
        now = time.monotonic()
        self._wrong = {sender: wrong for sender, wrong in self._wrong.items() if wrong[0] > now}
