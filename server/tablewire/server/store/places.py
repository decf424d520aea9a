"""Where a store is: a SQLite file, or a PostgreSQL address."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from tablewire.server.store import Store, StoreError

Place = Path | str


def place_of(text: str) -> Place:
    """Errors leave the text out, since it may hold a password."""
    if text.startswith(("postgresql://", "postgres://")):
        return text
    if (
        "://" in text
        or "password=" in text
        or text.lower().startswith(("postgres:", "postgresql:"))
    ):
        raise StoreError("--store takes a SQLite file, or an address that begins postgresql://.")
    return Path(os.path.expanduser(text)).absolute()  # noqa: PTH111 (Path's raises for an unknown user)


def shown(place: Place) -> str:
    """Name a store without its user, password or settings."""
    if isinstance(place, Path):
        return str(place)
    # Not by a URL parser, which takes the rest of a password with a / or ? in it for the path.
    address, _, settings = place.partition("://")[2].partition("?")
    return "PostgreSQL" if "@" in settings else f"postgresql://{address.rpartition('@')[2]}"


@asynccontextmanager
async def opened(place: Place, *, writing: bool = True) -> AsyncIterator[Store]:
    """Open a store until the block ends. Only for `writing` is a new one made."""
    store: Store
    if isinstance(place, Path):
        from tablewire.server.store.sqlite import SqliteStore

        store = SqliteStore(place, writing=writing)
    else:
        try:
            from tablewire.server.store.postgres import PostgresStore
        except ModuleNotFoundError as error:
            if error.name != "asyncpg":
                raise
            raise StoreError(
                'A PostgreSQL store needs the postgres extra: pip install ".[postgres]" '
                "in Tablewire's folder."
            ) from None
        store = await PostgresStore.open(place, writing=writing)
    try:
        yield store
    finally:
        await store.close()
