"""Where a store is: a SQLite file, or a PostgreSQL address."""

import os
from pathlib import Path

from tablewire.server.store.errors import StoreError

StoreLocation = Path | str


def parse_location(text: str) -> StoreLocation:
    """Read the value of --store. An error never quotes it, since it may hold a password."""
    if text.startswith(("postgresql://", "postgres://")):
        return text
    if (
        "://" in text
        or "password=" in text
        or text.lower().startswith(("postgres:", "postgresql:"))
    ):
        raise StoreError("--store takes a SQLite file, or an address that begins postgresql://.")
    return Path(os.path.expanduser(text)).absolute()  # noqa: PTH111 (Path's raises for an unknown user)


def describe_location(location: StoreLocation) -> str:
    """Name a store without its user, password or settings."""
    if isinstance(location, Path):
        return str(location)
    # A URL parser would take the rest of a password with a / or ? in it for the path, and show it.
    address, _, settings = location.partition("://")[2].partition("?")
    return "PostgreSQL" if "@" in settings else f"postgresql://{address.rpartition('@')[2]}"
