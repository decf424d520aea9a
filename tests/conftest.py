import os
from contextlib import AsyncExitStack

import pytest
from hypothesis import settings

pytest.register_assert_rewrite(
    "tests.tabletop", "tests.sockets", "tests.improviser", "tests.web.browser"
)

from tests.sockets import Host  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=200
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test reads or writes the real data folder, or follows the user's settings."""
    for name in [name for name in os.environ if name.startswith("TABLEWIRE_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TABLEWIRE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
async def start_host(tmp_path):
    """Starts servers in this process, all on one store file."""
    async with AsyncExitStack() as hosts:

        async def start(**settings):
            host = Host(tmp_path / "rooms.sqlite3", **settings)
            hosts.push_async_callback(host.close)
            await host.start()
            return host

        yield start


@pytest.fixture
async def host(start_host):
    return await start_host()


@pytest.fixture
async def room(host):
    return await host.room()


@pytest.fixture
async def gm(room):
    """The GM of a room in which Ada, who is nobody's, has 10 Health."""
    gm = await room.gm()
    await gm.do("add_character", name="Ada", id="ada", visibility="full", sheet={"max_health": 10})
    return gm
