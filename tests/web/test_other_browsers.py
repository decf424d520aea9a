"""Joining, hitting and reconnecting, in the engines that the other tests do not use."""

import asyncio
from contextlib import ExitStack

import pytest
from attrs import evolve
from selenium.common import WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.web.other_browsers import firefox, webkit

pytestmark = [pytest.mark.slow, pytest.mark.timeout(240)]

FIND = """
const [selector, text] = arguments;
const roots = [document, document.querySelector(".table")?.shadowRoot];
return roots
  .flatMap((root) => [...(root?.querySelectorAll(selector) ?? [])])
  .find((found) => found.checkVisibility() && found.textContent.includes(text));
"""


class Player:
    """Selenium blocks, and the wire needs the event loop, so each step runs in a thread."""

    def __init__(self, browser):
        self._browser = browser

    async def sees(self, selector, text=""):
        wait = WebDriverWait(self._browser, 60, 0.1, ignored_exceptions=[WebDriverException])

        def find(browser):
            return browser.execute_script(FIND, selector, text)

        return await asyncio.to_thread(wait.until, find, f"There is no {selector} with {text!r}.")

    async def click(self, selector, text=""):
        await self._perform(ActionChains(self._browser).click(await self.sees(selector, text)))

    async def enter(self, selector, text):
        await self.click(selector)
        await self._perform(ActionChains(self._browser).send_keys(text, Keys.ENTER))

    async def _perform(self, steps):
        await asyncio.to_thread(steps.perform)


@pytest.mark.parametrize("start", [firefox, webkit])
async def test_a_player_joins_hits_and_comes_back(start, tablewire_room, tmp_path):
    gm, stub = await tablewire_room.gm(), await tablewire_room.watcher()
    await stub.close()
    await gm.act("add_character", name="Ada", id="ada", claimable=True, sheet={"max_health": 50})
    with ExitStack() as stack:
        browser = await asyncio.to_thread(stack.enter_context, start(tmp_path))
        ann = Player(browser)
        invite = evolve(tablewire_room.links.invite, server=stub.wire.address)
        await asyncio.to_thread(browser.get, str(invite))
        await ann.enter("input[name=name]", "Ann")
        await ann.click("button", "Play Ada")
        await ann.sees("button", "Sheet")
        await ann.enter("input.amount", "3")
        await ann.sees(".character", "47 / 50")

        stub.wire.cut()
        await ann.sees(".banner", "Offline")
        await ann.enter("input.amount", "4")
        await ann.sees(".pending", "Damage 4")
        await gm.act("damage", targets=["ada"], amount=10)
        stub.wire.mend()
        await ann.sees(".character", "33 / 50")

        await asyncio.to_thread(browser.refresh)
        await gm.act("heal", targets=["ada"], amount=1)
        await ann.sees(".character", "34 / 50")
