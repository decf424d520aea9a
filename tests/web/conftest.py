import os
import shutil
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock
from playwright.async_api import async_playwright

from tablewire.client.testing import Wire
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


@pytest.fixture(scope="session")
def chromium():
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    found = next(filter(None, map(shutil.which, names)), None)
    return found or lacking("Chromium, on the PATH or named by CHROMIUM")


@pytest.fixture
async def visit(chromium, node_modules):
    """Opens an address in a browser context of its own. Any error on a page fails the test."""
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=quiet)
        visitors = Visitors(browser, node_modules / "axe-core" / "axe.min.js")
        yield visitors
        await browser.close()
    assert visitors.errors == []


@pytest.fixture
async def room(tablewire_room):
    return tablewire_room


@pytest.fixture
async def other(room):
    """Another connection of the GM's, at a table with Ada and Bram."""
    other = await room.gm()
    for name in ("Ada", "Bram"):
        sheet = {"max_health": 50, "skills": {"Lore": 1}}
        await other.act("add_character", name=name, id=name.lower(), visibility="full", sheet=sheet)
    return other


@pytest.fixture
async def wire(room):
    async with Wire(room.links.gm.server)._open() as wire:
        yield wire


@pytest.fixture
async def two_prompts(tablewire_new_room):
    """A room of Ask Again Later and its GM. Ada and Bram must choose whether to stay conscious."""
    room = await tablewire_new_room("aal")
    other = await room.gm()
    for name in ("Ada", "Bram"):
        await other.act("add_character", name=name, id=name.lower())
    await other.act("damage", targets=["ada", "bram"], amount=6, kind="lethal")
    return room, other
