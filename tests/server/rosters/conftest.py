from contextlib import AsyncExitStack

import pytest

from tablewire.client.testing.stubs import stub_room
from tests.support.sockets import HOST_KEY


@pytest.fixture
async def new_room(host):
    """Makes rooms whose clients are the Python client."""
    async with AsyncExitStack() as rooms:

        async def make(game="soc", **options):
            return await rooms.enter_async_context(stub_room(host.address, HOST_KEY, game, options))

        yield make


@pytest.fixture
async def stubs(new_room):
    return await new_room()


@pytest.fixture
async def gm(stubs):
    return await stubs.gm()
