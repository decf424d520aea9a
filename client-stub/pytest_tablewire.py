"""pytest fixtures: a throwaway server, rooms on it, and stub clients.

Every pytest run loads this file, so it has no hooks and imports Tablewire only inside fixtures.
It is a top-level module because pytest, finding none, would mark `server`, `client`, `rules` and
`protocol` for assertion rewriting in other people's projects.
"""

from __future__ import annotations

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from tablewire.client.testing import StubRoom, ThrowawayServer


def _async_fixture(function: Callable[..., Any]) -> Any:
    try:
        import pytest_asyncio
    except ImportError:

        def unusable() -> None:
            pytest.fail("Tablewire's rooms need pytest-asyncio; install it.", pytrace=False)

        return pytest.fixture(unusable, name=function.__name__)
    return pytest_asyncio.fixture(function)


@pytest.fixture(scope="session")
def tablewire_server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[ThrowawayServer]:
    """A real Tablewire server on loopback, in a process of its own, for the whole run."""
    from tablewire.client.testing import ThrowawayServer

    with ThrowawayServer(tmp_path_factory.mktemp("tablewire")) as server:
        yield server


@_async_fixture
async def tablewire_new_room(
    tablewire_server: ThrowawayServer,
) -> AsyncIterator[Callable[..., Awaitable[StubRoom]]]:
    """Makes rooms: `await tablewire_new_room(game, **options)`."""
    from tablewire.client.testing import stub_room

    async with AsyncExitStack() as rooms:

        async def new_room(game: str | None = None, /, **options: Any) -> StubRoom:
            room = stub_room(tablewire_server.address, tablewire_server.host_key, game, options)
            return await rooms.enter_async_context(room)

        # An earlier test may have left it stopped.
        await tablewire_server.start()
        yield new_room


@_async_fixture
async def tablewire_room(tablewire_new_room: Callable[..., Awaitable[StubRoom]]) -> StubRoom:
    """A fresh room of the server's default game: `await tablewire_room.player("Ada")`."""
    return await tablewire_new_room()
