"""A PostgreSQL database: connecting to it, and its failures."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import asyncpg

from tablewire.server.store.errors import StoreError

if TYPE_CHECKING:
    Connection = asyncpg.pool.PoolConnectionProxy[asyncpg.Record]

QUERY_SECONDS = 5.0
# For deleting or replacing a whole campaign.
LONG_QUERY_SECONDS = 50.0
CONNECTIONS = 8

_FAILURES = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError, OSError)

_SESSION = {
    "application_name": "tablewire",
    "search_path": "tablewire",
    # An ack promises that the action is on disk, whatever the database's own default.
    "synchronous_commit": "on",
    "default_transaction_isolation": "read committed",
    # These end the work, and free the locks, of a node that has frozen or given up waiting.
    "lock_timeout": "2s",
    "statement_timeout": f"{LONG_QUERY_SECONDS:g}s",
    "idle_in_transaction_session_timeout": f"{LONG_QUERY_SECONDS:g}s",
}


class Database:
    def __init__(self, pool: "asyncpg.Pool[asyncpg.Record]"):
        self._pool = pool

    @classmethod
    async def open(cls, address: str) -> "Database":
        _check_address(address)
        return cls(
            await asyncpg.create_pool(
                address,
                min_size=0,
                max_size=CONNECTIONS,
                timeout=QUERY_SECONDS,
                command_timeout=QUERY_SECONDS,
                server_settings=_SESSION,
                reset=_skip_reset,
            )
        )

    @asynccontextmanager
    async def connection(self) -> AsyncIterator["Connection"]:
        """Lend a connection, on which every query has a timeout and fails as a StoreError."""
        try:
            async with self._pool.acquire(timeout=QUERY_SECONDS) as db:
                try:
                    yield db
                except (TimeoutError, asyncio.CancelledError, asyncpg.InternalClientError):
                    # The pool would wait on a silent database, or lend this connection again.
                    _terminate(db)
                    raise
        except _FAILURES as error:
            raise StoreError(_describe_failure(error)) from error

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator["Connection"]:
        async with self.connection() as db:
            try:
                await db.execute("BEGIN")
                yield db
                await db.execute("COMMIT")
            except BaseException:
                # Ending the connection rolls back, and needs no answer from the database.
                _terminate(db)
                raise

    async def close(self) -> None:
        try:
            await asyncio.wait_for(self._pool.close(), QUERY_SECONDS)
        except _FAILURES:
            self._pool.terminate()


def _terminate(db: "Connection") -> None:
    with suppress(asyncpg.InterfaceError):
        db.terminate()


async def _skip_reset(_: object) -> None:
    """We change nothing in a session, so the pool can spare its usual query for tidying one."""


def _check_address(address: str) -> None:
    """A password with a bare @, / or ? would be taken for a host, and quoted in the error."""
    with suppress(ValueError):
        if address.count("@") == urlsplit(address).netloc.count("@") <= 1:
            return
    raise StoreError(
        "Cannot read the store's address; in a user name or password, write @ / ? # [ ] "
        "as %40 %2F %3F %23 %5B %5D."
    )


def _describe_failure(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return f"PostgreSQL did not answer within {QUERY_SECONDS:g} seconds"
    if isinstance(error, asyncpg.InternalClientError):
        return f"the connection to PostgreSQL broke ({error})"
    if isinstance(error, FileNotFoundError | PermissionError):
        return f"a certificate, key or socket that its settings name is unusable ({error.strerror})"
    if isinstance(error, OSError):
        known = error.errno is not None and error.errno > 0
        cause = os.strerror(error.errno or 0) if known else error.strerror or error
        return f"PostgreSQL cannot be reached ({cause})"
    # The first line only: a DETAIL can quote a row.
    return str(error).partition("\n")[0].rstrip(".")
