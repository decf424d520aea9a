import shutil
import subprocess
from pathlib import Path

import pytest
import pytest_asyncio
from filelock import FileLock

from tests.support.programs import lacking
from tests.web.browser import Visitors

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def node_modules(tmp_path_factory):
    npm = shutil.which("npm")
    if not npm or not shutil.which("node"):
        lacking("Node and npm on the PATH")
    command = [npm, "install", "--no-package-lock", "--no-audit", "--no-fund", "--prefer-offline"]
    # Several test processes may get here at once.
    with FileLock(tmp_path_factory.getbasetemp().parent / "tablewire-npm.lock"):
        failed = subprocess.run(command, cwd=HERE, capture_output=True, timeout=300).returncode
    if failed:
        lacking("the packages of tests/web/package.json, which npm could not install")
    return HERE / "node_modules"


@pytest_asyncio.fixture(loop_scope="session")
async def visit(chromium, node_modules):
    """Opens an address in a browser context of its own. Any error on a page fails the test."""
    visitors = Visitors(chromium, node_modules / "axe-core" / "axe.min.js")
    yield visitors
    await visitors.close()
    assert visitors.errors == []


@pytest.fixture
def room(tablewire_room):
    return tablewire_room


@pytest_asyncio.fixture(loop_scope="session")
async def other(room):
    """Another connection of the GM's, at a table with Ada and Bram."""
    other = await room.gm()
    for name in ("Ada", "Bram"):
        sheet = {"max_health": 50, "skills": {"Lore": 1}}
        await other.act("add_character", name=name, id=name.lower(), visibility="full", sheet=sheet)
    return other


@pytest_asyncio.fixture(loop_scope="session")
async def wire(room):
    """A way to the server that can be cut. A stub client's wire stays open as long as its room."""
    watcher = await room.watcher()
    await watcher.close()
    return watcher.wire


@pytest_asyncio.fixture(loop_scope="session")
async def two_prompts(tablewire_new_room):
    """A room of Ask Again Later and its GM. Ada and Bram must choose whether to stay conscious."""
    room = await tablewire_new_room("aal")
    other = await room.gm()
    for name in ("Ada", "Bram"):
        await other.act("add_character", name=name, id=name.lower())
    await other.act("damage", targets=["ada", "bram"], amount=6, kind="lethal")
    return room, other
