"""Where things stand on the screen."""

import pytest
from playwright.async_api import expect

from tests.web.tables import fight_of_sixteen, ids_by_name, venue_of_forty


async def all_in_sight(*parts):
    for part in parts:
        await expect(part).to_be_in_viewport(ratio=0.99)


async def places(*parts):
    return [await part.bounding_box() for part in parts]


async def test_a_laptop_shows_a_whole_fight_of_sixteen(room, visit):
    table, _ = await fight_of_sixteen(room)
    gm = await visit(room.links.gm)
    # What a browser leaves of a screen of 1366 by 768.
    await gm.page.set_viewport_size({"width": 1366, "height": 650})
    rows = gm.page.get_by_role("article")
    names = [table.state["characters"][key]["name"] for key in table.state["turns"]["order"]]
    await expect(rows.locator(".name b")).to_have_text(names)
    assert len(names) == 16
    details = await gm.details("Cleo")
    newest = gm.log.get_by_text("Dire wolf 2 takes 6")
    await all_in_sight(*await rows.all(), gm.button("Next"), details.get_by_text("Energy"), newest)
    await expect(gm.card(names[1])).to_have_attribute("aria-current", "true")
    await gm.pick("Ada")
    for scheme in ("light", "dark"):
        await gm.page.emulate_media(color_scheme=scheme)
        await gm.check_accessible()

    await gm.page.set_viewport_size({"width": 860, "height": 650})
    await all_in_sight(gm.button("Next"), gm.button("Menu"), gm.button("All actions"))
    await gm.check_accessible()
    watcher = await visit(room.links.watch)
    await expect(watcher.card("Ada")).to_be_visible()
    await watcher.page.set_viewport_size({"width": 1280, "height": 720})
    tiles = await watcher.page.locator(".glance li").all()
    assert len(tiles) == 10
    await all_in_sight(*await watcher.page.get_by_role("article").all(), *tiles)
    await watcher.check_accessible()


async def test_the_dead_fold_away_but_not_from_under_the_pointer(room, other, visit):
    gm = await visit(room.links.gm)
    await gm.card("Bram").hover()
    before = await places(gm.card("Bram"))
    await other.act("edit_character", target="ada", status="dead")
    await expect(gm.card("Ada")).to_contain_text("Dead")
    assert await places(gm.card("Bram")) == before
    await gm.amount.hover()
    await expect(gm.card("Ada")).to_have_count(0)
    await gm.click("Dead 1")
    await expect(gm.card("Ada")).to_be_visible()


async def test_a_storyteller_sees_who_is_nearest_death_among_forty(tablewire_new_room, visit):
    room = await tablewire_new_room("aal")
    await venue_of_forty(room)
    gm = await visit(room.links.gm, phone=True)
    urgent = ["Dies in 3 rounds", "Dies in 15 min", "Dies in 21 min", "Wakes in 6 min"]
    await expect(gm.page.locator(".need")).to_have_text(urgent)
    await all_in_sight(*await gm.page.locator(".need").all(), gm.button("Run clock"))
    await expect(gm.page.get_by_role("list", name="Clock")).to_contain_text("Clock stopped")
    await gm.check_accessible()
    await gm.page.get_by_label("Search").fill("hat oka")
    await expect(gm.page.locator(".name b")).to_have_text(["Hattie Okafor"])
    await gm.details("Hattie Okafor")
    await gm.check_accessible()
    await gm.click("Close")
    await gm.click("Menu")
    await gm.check_accessible()
    await gm.click("Close")
    await gm.page.get_by_label("Search").clear()
    await gm.page.set_viewport_size({"width": 1366, "height": 650})
    await expect(gm.page.locator(".roomy .need")).to_have_text(urgent)
    await all_in_sight(*await gm.page.locator(".need").all())


async def test_a_player_sees_their_character_their_turn_and_their_last_result(room, visit):
    table, player = await fight_of_sixteen(room)
    ann = await visit(player.link, phone=True)
    await table.act("damage", targets=[ids_by_name(table)["Dov"]], amount=1)
    await table.act("next_turn")
    await expect(ann.page).to_have_title("Your turn · Stub table · Tablewire")
    result = ann.page.get_by_role("button", name="Ada takes 3")
    await all_in_sight(ann.card("Ada"), ann.page.get_by_text("Your turn"), result)
    await ann.check_accessible()
    await ann.click("End my turn")
    await expect(ann.page).to_have_title("Stub table · Tablewire")
    await ann.tab("Party")
    await ann.check_accessible()
    await result.click()
    await expect(ann.log.get_by_text("Dov takes 1")).to_be_visible()
    await all_in_sight(ann.amount, ann.button("Heal"))
    await ann.check_accessible()


@pytest.mark.parametrize("phone", [False, True], ids=["laptop", "phone"])
async def test_a_prompt_a_refusal_and_a_preview_move_nothing(room, other, visit, phone):
    gm = await visit(room.links.gm, phone=phone)
    await gm.card("Bram").get_by_role("button", name="Bram").first.click()
    controls = gm.card("Bram"), gm.amount, gm.button("Heal"), gm.button("Start combat")
    before = await places(*controls)
    await other.act("short_rest", actor="ada")
    await gm.click("Heal")
    await expect(gm.prompt("Ada")).to_be_visible()
    await expect(gm.page.get_by_role("alert")).to_contain_text("Type an amount")
    assert await places(*controls) == before
    await gm.check_accessible()

    await gm.click("Condition")
    controls = gm.dialog.get_by_label("Rounds"), gm.button("Condition", gm.dialog)
    before = await places(*controls)
    await gm.page.keyboard.type("Prone")
    await expect(gm.dialog).to_contain_text("Bram gains the condition Prone")
    assert await places(*controls) == before


async def test_a_short_screen_keeps_room_for_the_characters(two_prompts, visit):
    room, _ = two_prompts
    gm = await visit(room.links.gm, phone=True)
    await gm.pick("Bram")
    for width, height in ((740, 340), (360, 400)):
        await gm.page.set_viewport_size({"width": width, "height": height})
        answer = gm.button("Go under", gm.prompt("Ada"))
        await all_in_sight(gm.amount, gm.button("Heal"), gm.card("Ada"), answer)
    await gm.check_accessible()


async def test_a_scrolled_log_marks_new_results(room, other, visit):
    for _ in range(30):
        await other.act("end_round")
    gm = await visit(room.links.gm)
    await gm.log.get_by_text("Round 3 ends.").scroll_into_view_if_needed()
    await gm.page.evaluate("new Promise(requestAnimationFrame)")
    await (await room.player("Ann")).act("add_character", name="Cleo")
    await gm.click("↑ New results")
    await all_in_sight(gm.log.get_by_text("Cleo joins the table"))
    await expect(gm.button("↑ New results")).to_be_hidden()
    await gm.log.get_by_text("Round 3 ends.").scroll_into_view_if_needed()
    await gm.damage(["Bram"], 2)
    await all_in_sight(gm.log.get_by_text("Bram takes 2"))


async def test_kind_belongs_to_damage_unless_heal_takes_one_too(tablewire_new_room, visit):
    for game, label, joined in (("aal", "Kind, for Damage only", 1), ("covenant", "Kind", 0)):
        gm = await visit((await tablewire_new_room(game)).links.gm)
        await expect(gm.page.get_by_role("combobox", name=label, exact=True)).to_be_visible()
        beside_damage = gm.button("Damage").locator("..").get_by_role("combobox")
        await expect(beside_damage).to_have_count(joined)


async def test_the_front_page_puts_a_returning_players_tables_first(room, other, visit):
    gm = await visit(room.links.gm, phone=True)
    await expect(gm.amount).to_be_visible()
    await gm.page.goto(room.links.gm.server)
    await expect(gm.page.get_by_role("heading", level=2)).to_have_text(
        ["Your tables", "Rooms on this server", "Make a room"]
    )
    await gm.check_accessible()


async def test_turning_a_phone_keeps_an_open_form(room, other, visit):
    gm = await visit(room.links.gm, phone=True)
    await gm.click("Add character")
    await gm.fill(name="Cleo")
    await gm.page.set_viewport_size({"width": 900, "height": 400})
    await expect(gm.page.locator(".roomy")).to_be_attached()
    await gm.submit()
    await gm.sees("Cleo", "5 / 5")


async def test_a_crowded_row_keeps_its_conditions_readable(tablewire_new_room, visit):
    room = await tablewire_new_room("aal")
    table = await room.gm()
    await table.act("add_character", name="Mira", id="mira")
    await table.act("damage", targets=["mira"], amount=2, kind="bruising")
    await table.act("damage", targets=["mira"], amount=4, kind="lethal")
    await table.act("stay_conscious", actor="mira", conscious=True)
    await table.act("start_combat")
    for name in ("Stunned", "Prone"):
        await table.act("add_condition", targets=["mira"], name=name)
    gm = await visit(room.links.gm)
    await gm.page.set_viewport_size({"width": 1366, "height": 768})
    await gm.sees("Mira", "Wounded", "Prone")
    is_cut = "chips => chips.map((chip) => chip.scrollWidth > chip.clientWidth)"
    assert await gm.card("Mira").locator(".chip").evaluate_all(is_cut) == [False, False]
