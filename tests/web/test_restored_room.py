"""The page, when the host imports an earlier copy of its room."""

import pytest
from attrs import evolve
from playwright.async_api import expect

from tests.support.restoring import export_room


async def test_the_log_starts_afresh_and_an_undo_sent_meanwhile_is_refused(
    tablewire_server, room, other, wire, visit, tmp_path
):
    restore = await export_room(tablewire_server, room, tmp_path)
    gm = await visit(evolve(room.links.gm, server=wire.address))
    await gm.damage(["Ada"], 1)
    await expect(gm.log).to_contain_text("Ada takes 1")

    wire.cut()
    await expect(gm.banner).to_contain_text("Offline")
    await gm.page.get_by_role("button", name="Undo: Ada takes 1").click()
    await restore()
    fresh = await room.gm()
    await fresh.act("damage", targets=["bram"], amount=7)
    wire.mend()

    await expect(gm.page.get_by_text("The host has restored this room")).to_be_visible()
    await expect(gm.page.get_by_text("no longer in the room's history")).to_be_visible()
    await expect(gm.log.get_by_text("Bram takes 7")).to_have_count(1)
    await expect(gm.log).not_to_contain_text("Ada takes 1")
    await gm.sees("Ada", "50 / 50")
    await gm.sees("Bram", "43 / 50")
    await gm.page.get_by_role("button", name="Undo: Bram takes 7").click()
    await gm.sees("Bram", "50 / 50")
    await expect(gm.log.get_by_role("listitem")).to_have_count(4)


@pytest.mark.parametrize("unseen_only", [False, True], ids=["replaced", "parted unseen"])
async def test_client_js_goes_on_with_the_new_history(
    tablewire_server, room, other, wire, visit, tmp_path, unseen_only
):
    restore = await export_room(tablewire_server, room, tmp_path)
    page = (await visit(wire.address)).page
    await page.evaluate(
        """async (link) => {
          globalThis.table = await (await import("./client.js")).connect(link);
          globalThis.heard = [];
          table.on("event", ({ data }) => heard.push(data.amount));
          table.on("historyReplaced", () => heard.push("replaced"));
        }""",
        str(evolve(room.links.watch, server=wire.address)),
    )

    async def reaches(seq):
        await page.evaluate("seq => table.waitFor(() => table.seq === seq, 20)", seq)

    if unseen_only:
        await other.act("add_character", name="Spy", visibility="hidden")
    else:
        await other.act("damage", targets=["ada"], amount=1)
    await reaches(3)
    wire.cut()
    await restore()
    fresh = await room.gm()
    for amount in (7, 8):
        await fresh.act("damage", targets=["bram"], amount=amount)
    wire.mend()
    await reaches(4)
    await fresh.act("damage", targets=["bram"], amount=9)
    await page.evaluate("table.waitFor(() => table.seq === 5, 20).then(() => table.history())")
    assert await page.evaluate("heard") == ([7, 8, 9] if unseen_only else [1, "replaced", 7, 8, 9])
