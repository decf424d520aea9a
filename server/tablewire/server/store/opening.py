"""Opening a store of either kind."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from tablewire.server.store.contract import Store
from tablewire.server.store.errors import StoreError
from tablewire.server.store.location import StoreLocation


@asynccontextmanager
async def open_store(location: StoreLocation, *, writing: bool = True) -> AsyncIterator[Store]:
    """Open a store until the block ends. Only for `writing` is a new one made."""
    store: Store
    if isinstance(location, Path):
        from tablewire.server.store.sqlite.store import SqliteStore

        store = SqliteStore(location, writing=writing)
    else:
        try:
            from tablewire.server.store.postgres.store import PostgresStore
        except ModuleNotFoundError as error:
            if error.name != "asyncpg":
                raise
            raise StoreError(
                'A PostgreSQL store needs the postgres extra: pip install ".[postgres]" '
                "in Tablewire's folder."
            ) from None
        store = await PostgresStore.open(location, writing=writing)
    try:
        yield store
    finally:
        await store.close()
