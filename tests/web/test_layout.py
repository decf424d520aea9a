"""Where things stand on the screen."""

import pytest
from playwright.async_api import expect


@pytest.mark.slow
async def test_a_short_screen_keeps_half_its_height_for_the_characters(two_prompts, visit):
    room, _ = two_prompts
    gm = await visit(room.links.gm, phone=True)
    await gm.pick("Bram")
    await expect(gm.page.locator(".latest")).to_be_visible()
    fixed = gm.page.locator(".prompts, .latest, .bar")
    for width, height in ((740, 340), (360, 400)):
        await gm.page.set_viewport_size({"width": width, "height": height})
        assert sum(await fixed.evaluate_all("all => all.map((e) => e.offsetHeight)")) < height / 2
        for control in (gm.amount, gm.button("Heal"), gm.button("No", gm.prompt("Ada"))):
            await expect(control).to_be_in_viewport(ratio=0.99)
    await gm.check_accessible()


@pytest.mark.slow
async def test_kind_belongs_to_damage_unless_heal_takes_one_too(tablewire_new_room, visit):
    for game, label, joined in (("aal", "Kind, for Damage only", 1), ("covenant", "Kind", 0)):
        gm = await visit((await tablewire_new_room(game)).links.gm)
        await expect(gm.page.get_by_role("combobox", name=label, exact=True)).to_be_visible()
        beside_damage = gm.button("Damage").locator("..").get_by_role("combobox")
        await expect(beside_damage).to_have_count(joined)


async def test_a_tap_shows_all_of_a_long_latest_line(room, other, visit):
    gm = await visit(room.links.gm, phone=True)
    await other.act("add_character", name="Wilhelmina " * 7, count=3)
    latest = gm.page.locator(".latest")
    await expect(latest).to_contain_text("Wilhelmina")
    is_cut = "line => line.scrollHeight > line.clientHeight"
    assert await latest.evaluate(is_cut)
    await latest.click()
    assert not await latest.evaluate(is_cut)


async def test_the_front_page_puts_a_returning_players_tables_first(room, other, visit):
    gm = await visit(room.links.gm, phone=True)
    await expect(gm.amount).to_be_visible()
    await gm.page.goto(room.links.gm.server)
    await expect(gm.page.get_by_role("heading", level=2)).to_have_text(
        ["Your tables", "Make a room"]
    )
    await gm.check_accessible()
