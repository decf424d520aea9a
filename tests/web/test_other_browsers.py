"""The page, in the engines that the other tests do not use."""

import asyncio
from contextlib import ExitStack

import pytest
from attrs import evolve
from selenium.common import TimeoutException, WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tablewire.client.testing import Wire
from tests.web.other_browsers import firefox, webkit

pytestmark = [pytest.mark.slow, pytest.mark.timeout(240)]

FIND = """
const [selector, text] = arguments;
const roots = [document, document.querySelector(".table")?.shadowRoot];
return roots
  .flatMap((root) => [...(root?.querySelectorAll(selector) ?? [])])
  .find((found) => found.checkVisibility() && found.textContent.includes(text));
"""
SHOWN = """
const table = document.querySelector(".table")?.shadowRoot;
return document.body.innerText + (table?.textContent ?? "");
"""


class Player:
    """Selenium blocks, and the wire needs the event loop, so each step runs in a thread."""

    def __init__(self, browser):
        self._browser = browser

    async def sees(self, selector, text=""):
        wait = WebDriverWait(self._browser, 60, 0.1, ignored_exceptions=[WebDriverException])

        def find(browser):
            return browser.execute_script(FIND, selector, text)

        try:
            return await asyncio.to_thread(wait.until, find)
        except TimeoutException:
            shown = await asyncio.to_thread(self._browser.execute_script, SHOWN)
        pytest.fail(f"There is no {selector} with {text!r}. The page shows: {shown!r}")

    async def click(self, selector, text=""):
        await self._perform(ActionChains(self._browser).click(await self.sees(selector, text)))

    async def enter(self, selector, text):
        await self.click(selector)
        await self.press(text, Keys.ENTER)

    async def press(self, *keys):
        await self._perform(ActionChains(self._browser).send_keys(*keys))

    async def _perform(self, steps):
        await asyncio.to_thread(steps.perform)


class LateStylesheet(Wire):
    """Holds back the request for the page's stylesheet, so that the script is there first."""

    was_held = False

    async def _forward(self, direction, source, sink):
        read = source.read

        async def read_late(size):
            data = await read(size)
            if direction == "requests" and b"/page.css " in data:
                await asyncio.sleep(2)
                self.was_held = True
            return data

        source.read = read_late
        await super()._forward(direction, source, sink)


@pytest.mark.parametrize("start", [firefox, webkit])
async def test_a_late_stylesheet_is_waited_for(start, tablewire_room, tmp_path):
    gm, link = await tablewire_room.gm(), tablewire_room.links.gm
    await gm.act("add_character", name="Ada", sheet={"max_health": 50})
    async with LateStylesheet(link.server).open() as wire:
        with ExitStack() as stack:
            browser = await asyncio.to_thread(stack.enter_context, start(tmp_path))
            await asyncio.to_thread(browser.get, str(evolve(link, server=wire.address)))
            await Player(browser).sees(".character", "50 / 50")
    assert wire.was_held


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


@pytest.mark.parametrize("start", [firefox, webkit])
async def test_a_replay_steps_on_from_its_start(start, tablewire_room, tmp_path):
    gm = await tablewire_room.gm()
    await gm.act("add_character", name="Ada", id="ada", sheet={"max_health": 50})
    await gm.act("start_combat")
    for _ in range(6):
        await gm.act("damage", targets=["ada"], amount=1)
    with ExitStack() as stack:
        browser = await asyncio.to_thread(stack.enter_context, start(tmp_path))
        await asyncio.to_thread(browser.get, str(tablewire_room.links.gm))
        person = Player(browser)
        for button in ("Menu", "Fights and recaps", "Fight 1"):
            await person.click("button", button)
        await person.sees("dialog", "Step 0 of 7")
        await person.press(Keys.RIGHT)
        await person.sees("dialog", "Step 1 of 7")
