import io
from contextlib import AsyncExitStack
from urllib.request import ProxyHandler, build_opener
from zipfile import ZipFile

import pytest
import pytest_asyncio

pytest.register_assert_rewrite("tests.foundry.hub", "tests.foundry.world")

from tablewire.client.testing import stub_room  # noqa: E402
from tests.foundry.hub import Hub  # noqa: E402
from tests.foundry.tab import Browsers  # noqa: E402
from tests.foundry.world import World  # noqa: E402


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def module(tablewire_server):
    """The files in the zip that the server serves."""
    await tablewire_server.start()
    address = f"{tablewire_server.address}/foundry/tablewire.zip"
    with build_opener(ProxyHandler({})).open(address) as response:
        zipped = ZipFile(io.BytesIO(response.read()))
    return {name: zipped.read(name) for name in zipped.namelist()}


@pytest.fixture(scope="session")
def browsers(chromium):
    return Browsers(chromium)


@pytest_asyncio.fixture(loop_scope="session")
async def world(request, browsers, module, tablewire_server):
    """Its parameter is the game, or "srd5 in dnd5e" to name Foundry's system too.

    An error on a page, or a write that Foundry refuses, fails it.
    """
    server = tablewire_server
    game, _, system = getattr(request, "param", "soc").partition(" in ")
    await server.start()
    async with AsyncExitStack() as stack:
        room = await stack.enter_async_context(stub_room(server.address, server.host_key, game))
        hub = await stack.enter_async_context(Hub(module).running())
        world = World(browsers, hub, room, await room.gm(), system or "generic")
        yield world
        errors = world.errors + hub.refusals
        await browsers.take_back()
    assert errors == []
