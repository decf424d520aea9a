"""Stepping through a past fight on the page, and downloading its recap."""

import json

from playwright.async_api import expect

from tests.web.tables import fight_of_sixteen, ids_by_name, venue_of_forty


async def open_fights(visitor):
    await visitor.click("Menu")
    await visitor.click("Fights and recaps", visitor.dialog)


async def open_fight(visitor, number=1):
    await open_fights(visitor)
    await visitor.dialog.get_by_role("button", name=f"Fight {number}").press("Enter")
    slider = visitor.dialog.get_by_role("slider")
    await expect(slider).to_be_focused()
    await expect(visitor.dialog).to_contain_text("Before the fight")
    return slider


def card(visitor, name):
    return visitor.dialog.get_by_role("article", name=name, exact=True)


async def download(visitor, kind):
    async with visitor.page.expect_download() as started:
        await visitor.button(f"Download {kind}").press("Enter")
    file = await started.value
    return file.suggested_filename, (await file.path()).read_text("utf-8")


async def test_the_slider_shows_the_past_while_play_goes_on(room, other, visit):
    await other.act("start_combat")
    await other.act("damage", targets=["ada"], amount=7)
    slip = await other.act("damage", targets=["ada"], amount=43)
    gm = await visit(room.links.gm)
    slider = await open_fight(gm)
    await expect(card(gm, "Ada")).to_contain_text("50 / 50")
    await gm.button("Step on").dblclick()
    await expect(card(gm, "Ada")).to_contain_text("43 / 50")
    await expect(gm.dialog.locator(".moment")).to_contain_text("Ada takes 7")
    await expect(card(gm, "Ada").get_by_role("button")).to_have_count(0)
    await expect(gm.dialog.get_by_role("img", name="50, then 43, then 0 (fell)")).to_be_visible()

    await other.act("amend", seq=slip.seq, args={"amount": 3})
    await expect(gm.dialog.get_by_role("img", name="50, then 43, then 40")).to_be_visible()
    await expect(card(gm, "Ada")).to_contain_text("43 / 50")
    await slider.press("End")
    await expect(card(gm, "Ada")).to_contain_text("40 / 50")
    await gm.dialog.locator(".plot").first.click(position={"x": 2, "y": 5})
    await expect(card(gm, "Ada")).to_contain_text("50 / 50")
    await gm.page.keyboard.press("Escape")
    await gm.sees("Ada", "40 / 50")
    assert gm.actions == []


async def test_a_gm_downloads_the_players_version_unless_they_ask_for_their_own(room, visit):
    table, _ = await fight_of_sixteen(room)
    gm = await visit(room.links.gm)
    await open_fight(gm)
    await expect(card(gm, "Lurker")).to_be_attached()
    await gm.check_accessible()
    name, text = await download(gm, "Markdown")
    assert name.endswith(" fight 1.md")
    assert (
        text.splitlines()[-1]
        == (await table.recap(players=True, format="markdown")).splitlines()[-1]
    )
    assert "Lurker" not in text
    await gm.dialog.get_by_label("Players' version").uncheck()
    name, text = await download(gm, "CSV")
    assert (name.endswith("(GM).csv"), text[0], "Lurker" in text) == (True, "\ufeff", True)

    await gm.click("All fights")
    await gm.dialog.get_by_text("A recap of whole days").press("Enter")
    await gm.check_accessible()
    _, text = await download(gm, "JSON")
    assert json.loads(text)["biggest_hit"]["character"] == ids_by_name(table)["Bram"]
    await gm.dialog.get_by_label("From").fill("")
    await gm.click("Download JSON")
    await expect(gm.dialog).to_contain_text("Give both days")


async def test_a_player_on_a_phone_gets_no_secret_and_is_called_to_their_turn(room, visit):
    table, ann = await fight_of_sixteen(room)
    player = await visit(ann.link, phone=True)
    await (await open_fight(player)).press("End")
    await expect(card(player, "Ogre chieftain")).to_contain_text("Hurt")
    await player.check_accessible()
    await player.click("Chart")
    await expect(player.dialog.get_by_role("img", name="unhurt, then hurt").first).to_be_visible()
    await table.act("set_turn", target=ids_by_name(table)["Ada"])
    await expect(player.dialog.get_by_role("alert")).to_have_text("It is your turn at the table.")
    await player.check_accessible()
    assert "Lurker" not in str(player.frames)


async def test_a_room_with_no_fight_says_so_and_lists_one_as_it_starts(tablewire_new_room, visit):
    room = await tablewire_new_room("aal")
    table, _ = await venue_of_forty(room)
    gm = await visit(room.links.gm, phone=True)
    await open_fights(gm)
    await expect(gm.dialog).to_contain_text("No fights yet")
    await table.act("start_combat")
    await gm.dialog.get_by_role("button", name="Fight 1").press("Enter")
    await expect(card(gm, "June Lindqvist").locator(".boxes")).to_be_visible()
