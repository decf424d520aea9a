"""Takes the manual's picture of the table page: `python -m tests.web.picture`."""

import asyncio
from base64 import b64encode
from contextlib import AsyncExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.async_api import expect

from tablewire.client.lobby import Lobby
from tablewire.client.testing import StubRoom, ThrowawayServer
from tests.support.chromium import running_chromium
from tests.web.browser import PHONE, Visitors
from tests.web.tables import fight_of_sixteen, ids_by_name

PICTURE = Path(__file__).parents[2] / "docs" / "table-page.png"
HEIGHT, GAP = PHONE["height"], 24
LAPTOP = {"width": 1280, "height": HEIGHT}


async def screens(browser, room):
    table, player = await fight_of_sixteen(room)
    ids = ids_by_name(table)
    await table.act("edit_character", target=ids["Bram"], sheet={"closer_to_death": 2})
    await table.act("next_turn")
    await table.act("damage", targets=[ids["Goblin 6"], ids["Ada"]], amount=2)
    visit = Visitors(browser, axe=None)
    gm, ann = await visit(room.links.gm), await visit(player.link, phone=True)
    await gm.page.set_viewport_size(LAPTOP)
    await gm.pick("Cleo")
    await expect(gm.card("Bram")).to_contain_text("45%")
    await expect(ann.page.get_by_text("Your turn")).to_be_visible()
    return [await one.page.screenshot(animations="disabled") for one in (gm, ann)]


async def side_by_side(browser, pictures):
    width = LAPTOP["width"] + GAP + PHONE["width"]
    page = await browser.new_page(viewport={"width": width, "height": HEIGHT})
    images = "".join(
        f'<img style="border-radius: 12px" src="data:image/png;base64,{b64encode(png).decode()}">'
        for png in pictures
    )
    await page.set_content(f'<body style="margin: 0; display: flex; gap: {GAP}px">{images}')
    return await page.screenshot(omit_background=True)


async def take_picture(server):
    links = await Lobby(server.address, server.host_key).create_room("The Salt Road", "soc")
    async with running_chromium() as browser, AsyncExitStack() as cleanup:
        return await side_by_side(browser, await screens(browser, StubRoom(links, cleanup)))


if __name__ == "__main__":
    with TemporaryDirectory() as folder, ThrowawayServer(Path(folder)) as throwaway:
        PICTURE.write_bytes(asyncio.run(take_picture(throwaway)))
