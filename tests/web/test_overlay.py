"""The strip of bars for a stream."""

import pytest
from attrs import evolve
from playwright.async_api import expect


@pytest.mark.parametrize("heroes", [5, 40])
async def test_the_party_fits_a_transparent_strip_with_no_controls(room, other, visit, heroes):
    owner = (await room.player("Ann")).seat["id"]
    name = "Sir Reginald Featherstonehaugh the Unready"
    ids = (await other.act("add_character", name=name, count=heroes, owner=owner)).result["ids"]
    await other.act("add_character", name="Spy", owner=owner, visibility="hidden")
    stream = await visit(f"{room.links.watch}&overlay", phone=True)
    await stream.page.set_viewport_size({"width": 1280, "height": 720})
    cards = stream.page.get_by_role("listitem")
    await expect(cards).to_have_count(heroes)
    await other.act("damage", targets=ids[:1], amount=2)
    await expect(cards.first).to_contain_text("3/5")

    await other.act("set_initiative", target=ids[1], value=20)
    await other.act("start_combat")
    await expect(cards.nth(1)).to_have_attribute("aria-current", "true")

    strip = await stream.page.get_by_role("list").bounding_box()
    assert 720 * 0.6 < strip["y"] < strip["y"] + strip["height"] <= 720
    await expect(stream.page.locator("a, button, input, select")).to_have_count(0)
    for part in ("html", "body"):
        await expect(stream.page.locator(part)).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    await expect(stream.page.locator("html")).to_have_css("color-scheme", "normal")
    await stream.check_accessible()


async def test_a_gms_link_shows_a_stream_nothing(room, other, visit):
    stream = await visit(f"{room.links.gm}&overlay")
    await expect(stream.page.get_by_role("alert")).to_contain_text("needs the room's watch link")


async def test_it_says_when_it_is_out_of_touch_and_comes_back(room, other, wire, visit):
    await other.act("edit_character", target="ada", owner=(await room.player("Ann")).seat["id"])
    stream = await visit(f"{evolve(room.links.watch, server=wire.address)}&overlay")
    await expect(stream.page.get_by_role("listitem")).to_contain_text("50/50")
    wire.cut()
    await expect(stream.page.get_by_role("status")).to_have_text("Reconnecting…")
    await other.act("damage", targets=["ada"], amount=2)
    wire.mend()
    await expect(stream.page.get_by_role("listitem")).to_contain_text("48/50")
