"""Whether the store takes writes, found out by writing; and whether clients should come here."""

import asyncio
import logging
import math
import time

from tablewire.server.store.contract import Store
from tablewire.server.store.errors import StoreError

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 2.0
# Anyone may ask, so all who ask within this long share one write.
PAUSE_SECONDS = 0.1
# A shorter failure may be a stall that every node shares, from which moving clients saves nobody.
LOST_SECONDS = 5.0
# However often a proxy asks whether this node is live, it costs one write in this long.
LIVE_PROBE_SECONDS = 1.0


class Health:
    def __init__(self, store: Store):
        self.stopping = False
        self._store = store
        self._probe: asyncio.Task[bool] | None = None
        self._probed_at = -math.inf
        self._failing_since: float | None = None

    async def check(self) -> bool:
        return await asyncio.shield(self._current_probe())

    def has_lost_store(self) -> bool:
        """Answer at once from the writes so far, and start another for whoever asks next."""
        if time.monotonic() - self._probed_at >= LIVE_PROBE_SECONDS:
            self._current_probe()
        since = self._failing_since
        return since is not None and self._probed_at - since >= LOST_SECONDS

    def stop(self) -> None:
        if self._probe:
            self._probe.cancel()

    def _current_probe(self) -> asyncio.Task[bool]:
        if self._probe is None or self._probe.done():
            self._probe = asyncio.create_task(self._write())
        return self._probe

    async def _write(self) -> bool:
        await asyncio.sleep(PAUSE_SECONDS)
        began = time.monotonic()
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                await self._store.ping()
        except (StoreError, TimeoutError) as error:
            if self._failing_since is None:
                self._failing_since = began
                cause = str(error) or "it does not answer, and may be locked or overloaded"
                logger.error("The store is not taking writes: %s.", cause)
        else:
            if self._failing_since is not None:
                logger.info("The store is taking writes again.")
            self._failing_since = None
        self._probed_at = time.monotonic()
        return self._failing_since is None
