"""Seats and their links, and the printed sheet."""

import pytest
from attrs import evolve
from playwright.async_api import expect

from tablewire.client import connect
from tablewire.protocol import TablewireError
from tests.support.chromium import HOME_NETWORK


async def seat_ann(room, other):
    ann = await room.player("Ann")
    await other.act("edit_character", target="ada", owner=ann.seat["id"])
    return ann


async def name_at(link):
    """Give the name of the seat that a link opens, or the code with which it is refused."""
    try:
        async with connect(str(link)) as table:
            return table.seat["name"]
    except TablewireError as error:
        return error.code


@pytest.mark.parametrize(("name", "warnings"), [("127.0.0.1", 1), (HOME_NETWORK, 0)])
async def test_seats_lists_characters_and_warns_of_loopback(room, other, visit, name, warnings):
    await seat_ann(room, other)
    gm = await visit(str(room.links.gm).replace("127.0.0.1", name))
    await gm.click("Seats and links")
    await expect(gm.dialog.get_by_role("listitem").filter(has_text="Ann")).to_contain_text("Ada")
    await expect(gm.dialog.get_by_role("img", name="QR code")).to_be_visible()
    await expect(gm.dialog.get_by_text("--host 0.0.0.0")).to_have_count(warnings)
    await gm.check_accessible()


async def test_a_new_link_can_shut_a_lost_phone_out_of_the_invite_too(room, other, visit):
    ann = await seat_ann(room, other)
    gm = await visit(room.links.gm, phone=True)
    await gm.click("Seats and links")
    await gm.click("New link: Ann")
    await gm.dialog.get_by_label("Reset the invite too").check()
    await gm.check_accessible()
    await gm.click("Make a new link")
    await expect(gm.dialog.get_by_role("img", name="Ann's link as a QR code")).to_be_visible()
    await gm.check_accessible()
    new = await gm.dialog.get_by_label("Seat link", exact=True).input_value()
    names = [await name_at(link) for link in (new, ann.link, room.links.invite)]
    assert names == ["Ann", "unauthorized", "unauthorized"]


@pytest.mark.parametrize("reloads", [False, True], ids=["reconnecting", "reloading"])
async def test_a_link_whose_reply_was_lost_is_made_again(room, other, wire, visit, reloads):
    await seat_ann(room, other)
    gm = await visit(evolve(room.links.gm, server=wire.address))
    await gm.click("Seats and links")
    await gm.click("New link: Ann")
    await gm.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    wire.swallow(requests=False)
    seq = other.seq
    await gm.click("Make a new link")
    await other.wait_for(lambda _: other.seq > seq)
    if reloads:
        await gm.page.reload()
    wire.mend()
    await expect(gm.dialog).to_contain_text("The link was lost; make another")
    await gm.click("Make another link")
    new = await gm.dialog.get_by_label("Seat link", exact=True).input_value()
    assert await name_at(new) == "Ann"


async def test_a_gm_who_resets_their_own_seat_can_still_reload(room, visit):
    gm = await visit(room.links.gm)
    await gm.click("Seats and links")
    await gm.click("New link: GM")
    await gm.click("Make a new link")
    await expect(gm.dialog).to_contain_text("This browser keeps it")
    await gm.page.reload()
    await gm.form("Add character", name="Ada")
    await gm.sees("Ada", "5 / 5")
    assert await name_at(room.links.gm) == "unauthorized"


async def test_the_menu_leads_to_the_front_page(room, visit):
    ann = await visit.player(room.links.invite, "Ann")
    await ann.click("Menu")
    await ann.click("Front page")
    await expect(ann.page.get_by_role("region", name="Your tables")).to_contain_text(
        "Stub table, as AnnStandard of Combat"
    )


async def printed(gm, button):
    async with gm.page.expect_popup() as opened:
        await gm.click(button, gm.dialog)
    sheet = await opened.value
    await sheet.get_by_role("img").first.wait_for()
    await expect(sheet.locator("ul")).to_have_css("display", "grid")
    return sheet


async def test_the_sheet_holds_new_links_and_resets_others_after_a_warning(room, other, visit):
    ann, ben = await seat_ann(room, other), await room.player("Ben")
    gm = await visit(room.links.gm)
    await gm.click("Seats and links")
    await gm.click("Add seat")
    await gm.dialog.get_by_label("Name").fill("<b>Zoë</b>")
    await gm.page.keyboard.press("Enter")
    zoes = await gm.dialog.get_by_label("Seat link", exact=True).input_value()
    await gm.page.keyboard.press("Escape")
    await gm.click("Seats and links")
    await gm.click("Print QR codes")
    await expect(gm.button("Print", gm.dialog)).to_be_enabled()
    await gm.dialog.get_by_label("Ann").check()
    await expect(gm.dialog).to_contain_text("This cuts off Ann.")
    await gm.check_accessible()

    sheet = await printed(gm, "Reset 1 seat and print")
    await expect(sheet.get_by_role("listitem")).to_contain_text(["AnnAda", "<b>Zoë</b>"])
    await visit.watch(sheet).check_accessible()
    links = await sheet.locator("small").all_inner_texts()
    names = [await name_at(link) for link in (*links, zoes, ann.link, ben.link)]
    assert names == ["Ann", "<b>Zoë</b>", "<b>Zoë</b>", "unauthorized", "Ben"]


@pytest.mark.parametrize("is_lost", [False, True], ids=["answered", "reply lost"])
async def test_an_import_that_makes_seats_offers_their_sheet(room, other, wire, visit, is_lost):
    gm = await visit(evolve(room.links.gm, server=wire.address))
    await gm.tab("Library")
    await gm.click("Import")
    await gm.dialog.get_by_role("textbox").first.fill("name\tplayer\nMira\tAlice\nTor\tBob\n")
    await gm.dialog.get_by_label("Add to").select_option(label="The table")
    await expect(gm.button("Add 2 to the table")).to_be_enabled()
    if is_lost:
        wire.swallow(requests=False)
    await gm.click("Add 2 to the table")
    await other.wait_for(lambda state: len(state["seats"]) == 3)
    wire.mend()
    sheet = await printed(gm, "Print")
    await expect(sheet.get_by_role("listitem")).to_contain_text(["AliceMira", "BobTor"])
    links = await sheet.locator("small").all_inner_texts()
    assert [await name_at(link) for link in links] == ["Alice", "Bob"]
