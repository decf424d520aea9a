"""The library, importing, notes, groups and moving."""

import pytest
from playwright.async_api import expect

from tests.web.tables import ids_by_name

CELLS = "Name\tPlayer\tMax HP\tCount\tAlignment\nMira\tAlice\t12\t\tGood\nGoblin\t\t7\t3\t\n"


def names(visitor):
    return visitor.page.locator(".name b")


async def test_templates_and_an_encounter_come_to_the_table(room, visit):
    table, gm = await room.gm(), await visit(room.links.gm)
    await gm.tab("Library")
    await gm.form("New template", name="Goblin", max_health=7, max_energy=2)
    await gm.click("Goblin 7")
    await gm.click("Edit", gm.dialog)
    await gm.submit(max_health=8)
    await gm.click("New encounter")
    await gm.fill(name="Ambush", template="goblin", count=2)
    await gm.check_accessible()
    await gm.submit()
    await expect(gm.page.get_by_role("region", name="Library")).to_contain_text("Goblin ×2")
    await gm.check_accessible()
    await gm.form("Start: Ambush")
    await expect(names(gm)).to_have_text(["Goblin 1", "Goblin 2"])

    await gm.page.keyboard.type("lgob\n2\n")
    await gm.sees("Goblin 4", "8 / 8")
    await table.wait_for(lambda state: len(state["characters"]) == 4)
    assert {who["sheet"]["max_energy"] for who in table.state["characters"].values()} == {2}


async def test_a_character_is_saved_unhurt_and_added_again_on_a_phone(room, other, visit):
    await other.act("damage", targets=["ada"], amount=9)
    gm = await visit(room.links.gm, phone=True)
    await gm.click("More: Ada", await gm.details("Ada"))
    await gm.form("Save to the library", name="Knight")
    await gm.tab("Library")
    await expect(gm.button("Knight 50")).to_be_visible()
    await gm.check_accessible()
    await gm.form("Add: Knight")
    await gm.sees("Knight", "50 / 50")


@pytest.mark.parametrize("phone", [False, True], ids=["laptop", "phone"])
async def test_pasted_cells_are_shown_before_they_are_added(room, visit, phone):
    table, gm = await room.gm(), await visit(room.links.gm, phone=phone)
    await gm.click("Import a roster")
    cells = gm.dialog.get_by_label("paste cells")
    await cells.fill(CELLS.replace("12", "lots"))
    await expect(gm.dialog.get_by_role("group", name="Problems")).to_contain_text("2Max HPlots")
    await expect(gm.button("Import", gm.dialog)).to_be_disabled()
    await gm.check_accessible()

    await cells.fill(CELLS)
    await expect(gm.dialog.get_by_role("row", name="Mira")).to_contain_text("12 / 12Alice")
    await expect(gm.dialog).to_contain_text("not used: Alignment")
    await gm.check_accessible()
    assert table.state["characters"] == {}
    await gm.click("Add 4 to the table")
    await expect(gm.dialog.get_by_role("checkbox", name="Alice")).to_be_checked()
    await gm.click("Close")
    await expect(names(gm)).to_have_text(["Mira", "Goblin 1", "Goblin 2", "Goblin 3"])


async def test_an_export_is_imported_but_not_twice_over(room, other, visit, tmp_path):
    gm = await visit(room.links.gm)
    await gm.tab("Library")
    await gm.click("Export")
    async with gm.page.expect_download() as download:
        await gm.click("Workbook of the characters")
    await (await download.value).save_as(path := tmp_path / "party.xlsx")
    await gm.check_accessible()
    await gm.click("Close")
    await other.act("remove_character", target="bram")

    await gm.click("Import")
    await gm.dialog.get_by_label("Choose or drop a file").set_input_files(path)
    await gm.dialog.get_by_label("Add to").select_option(label="The table")
    await expect(gm.dialog).to_contain_text("Here already: Ada")
    await gm.dialog.get_by_label("Skip names").check()
    await expect(gm.button("Add 1 to the table")).to_be_enabled()
    await gm.dialog.get_by_label("Add to").select_option(label="The library")
    await gm.click("Add 2 to the library")
    await expect(gm.button("Bram 50")).to_be_visible()


async def test_each_note_reaches_only_its_readers(room, visit):
    player = await room.player("Ann")
    await player.act("add_character", name="Ada")
    gm, ann = await visit(room.links.gm), await visit(player.link, phone=True)
    await gm.pick("Ada")
    await gm.page.keyboard.type("oOwes <b>5</b> gold")
    await gm.fill(for_the_gm_only="Is a turncoat")
    await gm.check_accessible()
    await gm.page.keyboard.press("Control+Enter")
    await gm.reads("Ada", "Owes <b>5</b> gold", "GM only Is a turncoat")
    await ann.sees("Ada", "Owes <b>5</b> gold")
    await ann.form("Notes: Ada", for_you_and_the_gm="Paid")
    await gm.reads("Ada", "Paid", "Is a turncoat")
    assert not any("turncoat" in frame for frame in ann.frames)


async def test_the_picked_are_grouped_benched_revealed_and_removed(room, other, visit):
    await other.act("add_character", name="Imp", count=2, visibility="hidden")
    gm, ann = await visit(room.links.gm), await room.player("Ann")
    await gm.pick("Imp 1", "Imp 2")
    await gm.click("Reveal")
    await ann.wait_for(lambda state: len(state["characters"]) == 4)
    await gm.pick("Ada", "Imp 1")
    await gm.page.keyboard.type("gCellar\n")
    await gm.click("Bench: Cellar")
    await gm.amount.hover()
    await expect(names(gm)).to_have_text(["Bram", "Imp 2"])
    await gm.check_accessible()
    await gm.click("Bring back: Cellar")
    await gm.pick("Ada")
    await gm.form("Group", group="")
    await other.wait_for(lambda state: state["characters"]["ada"]["group"] is None)
    await gm.pick("Imp 1", "Imp 2")
    await gm.click("Remove")
    await expect(gm.dialog.get_by_role("group", name="Preview")).to_contain_text("Imp 2")
    await gm.submit()
    await expect(names(gm)).to_have_text(["Ada", "Bram"])


async def test_a_row_moves_by_key_by_dragging_and_in_the_turn_order(room, other, visit):
    await other.act("add_character", name="Cleo", id="cleo")
    gm = await visit(room.links.gm)
    await gm.pick("Ada")
    await gm.page.keyboard.press("Alt+ArrowDown")
    await expect(names(gm)).to_have_text(["Bram", "Ada", "Cleo"])
    await gm.card("Cleo").drag_to(gm.card("Bram"))
    await expect(names(gm)).to_have_text(["Cleo", "Bram", "Ada"])
    for key, value in (("ada", 15), ("bram", 10), ("cleo", 10)):
        await other.act("set_initiative", target=key, value=value)
    await expect(names(gm)).to_have_text(["Ada", "Cleo", "Bram"])
    await gm.click("More: Ada", await gm.details("Ada"))
    await gm.click("Move down")
    await expect(gm.dialog).to_contain_text("Number 2 of 3, after Cleo")
    await gm.check_accessible()


async def test_a_player_with_no_character_claims_a_waiting_hero(room, visit):
    table, player = await room.gm(), await room.player("Ann")
    for name in ("Ada", "Bram"):
        await table.act("add_character", name=name, claimable=True)
    ann = await visit(player.link, phone=True)
    await expect(ann.button("Play Ada")).to_be_visible()
    await ann.check_accessible()
    await ann.click("Play Bram")
    await expect(ann.card("Bram")).to_be_visible()
    await expect(ann.button("Play Ada")).to_have_count(0)
    bram = ids_by_name(table)["Bram"]
    await table.wait_for(lambda state: state["characters"][bram]["owner"] == player.seat["id"])


async def test_a_count_before_a_search_adds_that_many(room, other, visit):
    await other.act("save_template", name="Goblin", sheet={"max_health": 4})
    gm = await visit(room.links.gm)
    await gm.click("Library")
    await gm.page.get_by_label("Search the library").fill("3 gob")
    await gm.page.keyboard.press("Enter")
    await gm.submit()
    await gm.sees("Goblin 3", "4 / 4")


@pytest.mark.parametrize("phone", [False, True], ids=["laptop", "phone"])
async def test_an_import_from_the_library_stays_off_the_table(room, visit, phone):
    table, gm = await room.gm(), await visit(room.links.gm, phone=phone)
    await gm.click("Library")
    await gm.click("Import")
    await gm.dialog.get_by_label("paste cells").fill("Name\tMax HP\nLurker\t9\n")
    await gm.click("Add 1 to the library")
    await table.wait_for(lambda state: "Lurker" in state["library"]["templates"])
    assert table.state["characters"] == {}
