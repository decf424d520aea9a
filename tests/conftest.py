import os
import signal
from contextlib import AsyncExitStack

import pytest
import pytest_asyncio
from hypothesis import settings

pytest.register_assert_rewrite(
    "tests.support.command",
    "tests.support.improviser",
    "tests.support.recaps",
    "tests.support.secrecy",
    "tests.simulation",
    "tests.support.sockets",
    "tests.support.tabletop",
    "tests.web.browser",
)

from tests.support.chromium import running_chromium  # noqa: E402
from tests.support.programs import Postgres  # noqa: E402
from tests.support.sockets import Host  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=200
)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored, and the commands under test inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_itemcollected(item):
    if {"chromium", "postgres"} & set(item.fixturenames):
        item.add_marker(pytest.mark.slow)
    if "chromium" in item.fixturenames and pytest_asyncio.is_async_test(item):
        item.add_marker(pytest.mark.asyncio(loop_scope="session"), append=False)


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def chromium():
    """One browser for the whole test process.

    It belongs to the session's event loop. A test that uses it is run on that loop, and the
    test's other async fixtures need `loop_scope="session"`.
    """
    async with running_chromium() as browser:
        yield browser


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test reads or writes the real data folder, or follows the user's settings."""
    for name in [name for name in os.environ if name.startswith("TABLEWIRE_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TABLEWIRE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def either_place(request, tmp_path):
    """Where to make a store, of each kind in turn."""
    if request.param == "sqlite":
        return tmp_path / "rooms.sqlite3"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
async def start_host(request, tmp_path):
    """Starts servers in this process, all on one store: `either_place`, if the test takes it."""
    place = tmp_path / "rooms.sqlite3"
    if "either_place" in request.fixturenames:
        place = request.getfixturevalue("either_place")
    async with AsyncExitStack() as hosts:

        async def start(**settings):
            host = Host(place, **settings)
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
