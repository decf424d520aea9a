"""Whether the store takes writes, found out by writing."""

import asyncio
import logging

from tablewire.server.store.contract import Store
from tablewire.server.store.errors import StoreError

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 2.0
# Anyone may ask, so all who ask within this long share one write.
PAUSE_SECONDS = 0.1


class Health:
    def __init__(self, store: Store):
        self._store = store
        self._probe: asyncio.Task[bool] | None = None
        self._was_healthy = True

    async def check(self) -> bool:
        if self._probe is None or self._probe.done():
            self._probe = asyncio.create_task(self._write())
        return await asyncio.shield(self._probe)

    def stop(self) -> None:
        if self._probe:
            self._probe.cancel()

    async def _write(self) -> bool:
        await asyncio.sleep(PAUSE_SECONDS)
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                await self._store.ping()
        except (StoreError, TimeoutError) as error:
            if self._was_healthy:
                cause = str(error) or "it does not answer, and may be locked or overloaded"
                logger.error("The store is not taking writes: %s.", cause)
            self._was_healthy = False
        else:
            if not self._was_healthy:
                logger.info("The store is taking writes again.")
            self._was_healthy = True
        return self._was_healthy
