"""The page's own files: one round to fetch them, a copy for offline, and a new version."""

import re

import pytest
import pytest_asyncio
from attrs import evolve
from playwright.async_api import expect

from tablewire.client import Lobby, connect
from tablewire.server.http import site
from tests.support.chromium import HOME_NETWORK
from tests.support.sockets import HOST_KEY, Host, until

EITHER_HOST = pytest.mark.parametrize("name", ["127.0.0.1", HOME_NETWORK])
FETCHED = """performance.getEntriesByType("resource")
  .filter((file) => file.transferSize && file.name.includes("/builds/"))
  .map((file) => file.name.split("/builds/")[1])"""


def at_home(link, name=HOME_NETWORK):
    return str(link).replace("127.0.0.1", name)


async def is_kept(visitor):
    await visitor.page.evaluate("navigator.serviceWorker?.ready.then(() => {})")


async def test_the_page_names_every_file_it_needs_and_a_reload_fetches_none(room, other, visit):
    gm = await visit(at_home(room.links.gm))
    await gm.sees("Ada", "50 / 50")
    assert await gm.page.evaluate("navigator.serviceWorker") is None
    named = await gm.page.evaluate("[...document.head.children].map((e) => e.src || e.href)")
    files = {url for url in gm.urls[1:] if url.startswith("http") and "latest" not in url}
    assert files <= set(named)
    assert len(gm.sockets) == 1
    assert len(await gm.page.evaluate(FETCHED)) > 4

    await gm.page.reload()
    await gm.sees("Ada", "50 / 50")
    assert set(await gm.page.evaluate(FETCHED)) <= {"latest"}


async def test_on_plain_http_a_hit_outlives_a_reload(room, other, wire, visit):
    gm = await visit(at_home(evolve(room.links.gm, server=wire.address)))
    await gm.sees("Ada", "50 / 50")
    wire.cut()
    await gm.damage(["Ada"], 3)
    await expect(gm.banner).to_contain_text("Damage 3 (Ada)")
    address = gm.page.url
    await gm.page.goto("about:blank")
    wire.mend()
    await gm.page.goto(address)
    await gm.sees("Ada", "47 / 50")
    await expect(gm.log.get_by_text("Ada takes 3")).to_have_count(1)


async def test_it_installs_and_opens_offline_with_the_last_state_marked_old(
    room, other, wire, visit
):
    gm = await visit(evolve(room.links.gm, server=wire.address))
    await gm.damage(["Ada"], 3)
    await gm.sees("Ada", "47 / 50")
    await is_kept(gm)
    browser = await gm.page.context.new_cdp_session(gm.page)
    obstacles = (await browser.send("Page.getInstallabilityErrors"))["installabilityErrors"]
    assert {each["errorId"] for each in obstacles} <= {"in-incognito"}

    wire.cut()
    await browser.send("Network.clearBrowserCache")
    await other.act("damage", targets=["ada"], amount=7)
    await gm.page.goto(wire.address)
    await gm.page.get_by_role("link", name="Stub table, as GM").click()
    await expect(gm.banner).to_contain_text(re.compile(r"Old: the table as it was at \d"))
    await gm.sees("Ada", "47 / 50")
    await gm.check_accessible()
    wire.mend()
    await gm.sees("Ada", "40 / 50")
    await expect(gm.banner).to_be_hidden()
    await expect(gm.log.get_by_text("Ada takes")).to_have_count(2)


@pytest.mark.parametrize("meanwhile", ["a hit", "a cut", "an invite"])
async def test_the_room_is_joined_while_the_script_is_on_its_way(
    room, other, wire, visit, meanwhile
):
    gm, routes = await visit("about:blank"), []
    await gm.page.route("**/main.js", lambda route: routes.append(route))
    link = room.links.invite if meanwhile == "an invite" else room.links.gm
    await gm.page.goto(str(evolve(link, server=wire.address)), wait_until="commit")
    await until(lambda: gm.frames and routes)
    if meanwhile == "a cut":
        wire.cut()
    await other.act("damage", targets=["ada"], amount=3)
    wire.mend()
    await routes[0].continue_()
    if meanwhile == "an invite":
        await gm.take_seat("Ann")
    await gm.sees("Ada", "47 / 50")
    await expect(gm.log.get_by_text("Ada takes 3")).to_have_count(1)
    assert len(gm.sockets) == (1 if meanwhile == "a hit" else 2)


@pytest.mark.parametrize("file", ["main.js", "page.css", "styles.css", "games.json"])
async def test_one_failed_file_gives_an_error_and_try_again(room, other, visit, file):
    async def lose_it(page):
        await page.route(f"**/{file}", lambda route: route.abort())

    gm = await visit(room.links.gm, before=lose_it)
    await expect(gm.page.get_by_role("alert")).to_contain_text("Part of the page did not load")
    await gm.check_accessible()
    await gm.page.unroute_all()
    await gm.click("Try again")
    await gm.sees("Ada", "50 / 50")


@pytest_asyncio.fixture(loop_scope="session")
async def upgradable(tmp_path, monkeypatch):
    """A GM's link at a table with Ada, and a way to restart its server with a changed script."""
    host = Host(tmp_path / "rooms.sqlite3")
    await host.start()
    link = (await Lobby(host.address, HOST_KEY).create_room("Friday")).gm
    async with connect(link) as gm:
        await gm.act("add_character", name="Ada")
    pages = dict(site.pages())

    async def upgrade(mark):
        script, kind = pages["/page/main.js"]
        changed = script + f"document.body.dataset.version = '{mark}';\n".encode()
        monkeypatch.setattr(site, "pages", lambda: pages | {"/page/main.js": (changed, kind)})
        site.site.cache_clear()
        await host.restart()

    yield link, upgrade
    site.site.cache_clear()
    await host.close()


@EITHER_HOST
async def test_an_open_page_and_a_cached_one_pick_up_an_upgrade(upgradable, visit, name):
    link, upgrade = upgradable
    gm = await visit(at_home(link, name))
    await gm.sees("Ada", "5 / 5")
    await is_kept(gm)
    await gm.pick("Ada")
    await gm.amount.fill("2")
    await upgrade("second")
    await expect(gm.page.get_by_text("A new version is ready")).to_be_visible()
    await gm.check_accessible()
    await expect(gm.amount).to_have_value("2")
    await gm.amount.press("Enter")
    await expect(gm.page.locator("body")).to_have_attribute("data-version", "second")
    await gm.sees("Ada", "3 / 5")

    address = gm.page.url
    await gm.page.goto("about:blank")
    await upgrade("third")
    await gm.page.goto(address)
    await expect(gm.page.locator("body")).to_have_attribute("data-version", "third")
    await gm.sees("Ada", "3 / 5")
    assert await gm.page.evaluate("globalThis.caches?.keys().then((all) => all.length) ?? 1") == 1
