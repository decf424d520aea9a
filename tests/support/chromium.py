"""The browser in which the table page and the Foundry module are tested."""

import os
import shutil
from contextlib import asynccontextmanager

from tests.support.programs import lacking

NAMES = ("chromium", "chromium-browser", "google-chrome")
# Loopback by a name that the browser does not trust, as it does not trust plain http at home.
HOME_NETWORK = "table.test"
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    f"--host-resolver-rules=MAP {HOME_NETWORK} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-gpu",
    # Each of these starts a renderer for every new window, which no test uses.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess",
]


@asynccontextmanager
async def running_chromium():
    from playwright.async_api import async_playwright

    found = filter(None, map(shutil.which, (os.environ.get("CHROMIUM", ""), *NAMES)))
    path = next(found, None) or lacking("Chromium, on the PATH or named by CHROMIUM")
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=path, args=FLAGS) as browser,
    ):
        yield browser
