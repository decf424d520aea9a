"""Slips that people make at a table, none of which may give a wrong figure."""

import pytest
from attrs import evolve
from playwright.async_api import expect

from tests.web.tables import ids_by_name


def sheet(table, name):
    return table.state["characters"][ids_by_name(table)[name]]["sheet"]


async def pick_alone(visitor, name):
    await (await visitor.find(name)).locator(".name").click()


async def seated(room, visit, name, **sheet):
    """A player on a phone, with a character of that name."""
    player = await room.player(f"{name}'s player")
    await player.act("add_character", name=name, sheet=sheet)
    return await visit(player.link, phone=True)


@pytest.mark.parametrize("by", ["name", "checkbox", "touch"])
async def test_a_refused_amount_is_not_the_start_of_the_next(room, other, visit, by):
    await other.act("edit_character", target="ada", status="dead")
    gm = await visit(room.links.gm, phone=by == "touch")
    await gm.damage(["Ada"], 3)
    await expect(gm.page.get_by_role("alert")).to_contain_text("Damage 3 (Ada) did not land")
    await expect(gm.amount).to_have_value("3")
    await (gm.pick("Bram") if by == "checkbox" else pick_alone(gm, "Bram"))
    if by == "touch":
        await gm.amount.click()
    await gm.page.keyboard.type("3\n")
    await gm.sees("Bram", "47 / 50")
    await expect(gm.page.get_by_role("alert")).to_be_empty()


async def test_signs_sums_and_dice_mean_what_they_say(room, other, visit):
    gm = await visit(room.links.gm)
    for typed, left in (("7", 43), ("-7", 36), ("+3", 39), ("4+3", 32), ("15/2", 25)):
        await gm.damage(["Ada"], typed)
        await gm.sees("Ada", f"{left} / 50")
    await gm.damage(["Bram"], "d4")
    await expect(gm.log.get_by_role("listitem").first).to_contain_text("d4 = ")
    await gm.damage(["Ada"], ".5")
    await expect(gm.page.get_by_role("alert")).to_contain_text("“.5” is not a whole number")
    await gm.amount.fill("+3")
    await gm.click("Damage")
    await expect(gm.page.get_by_role("alert")).to_contain_text("+3 would heal")
    assert gm.actions == ["damage", "damage", "heal", "damage", "damage", "damage"]


async def test_a_number_typed_at_a_soak_prompt_soaks(tablewire_new_room, visit):
    room = await tablewire_new_room("c22")
    ada = await seated(room, visit, "Ada", max_health=10, deck=["2H", "3H", "4H", "5H", "RJ", "BJ"])
    await ada.amount.fill("5")
    await ada.page.keyboard.press("Enter")
    await expect(ada.prompt("Soak how much of 5")).to_be_visible()
    await ada.page.keyboard.type("3\n")
    await expect(ada.log).to_contain_text("Ada soaks")
    assert ada.actions == ["damage", "soak"]


async def test_at_a_soak_prompt_only_a_sign_makes_a_second_hit(tablewire_new_room, visit):
    room = await tablewire_new_room("c22")
    ada = await seated(room, visit, "Ada", max_health=20)
    await ada.amount.fill("5")
    place = await ada.button("Damage").bounding_box()
    await ada.click("Damage")
    await expect(ada.button("Answer")).to_be_visible()
    assert await ada.button("Answer").bounding_box() == place
    await ada.amount.fill("2+1")
    await ada.amount.press("Enter")
    await expect(ada.page.get_by_role("alert")).to_contain_text("The answer is a whole number")
    await ada.amount.fill("-4")
    await ada.click("Damage")
    await expect(ada.prompt("Soak how much of 4")).to_be_attached()
    await ada.amount.fill("3")
    await ada.click("Answer")
    await expect(ada.log).to_contain_text("Ada soaks 3 of 5")
    assert ada.actions == ["damage", "damage", "soak"]


async def test_a_players_second_blow_does_not_fall_on_themselves(tablewire_new_room, visit):
    room = await tablewire_new_room("soc", players_may_target="visible")
    await (await room.gm()).act("add_character", name="Ogre", sheet={"max_health": 30})
    ada = await seated(room, visit, "Ada", max_health=10)
    await ada.damage(["Ogre"], 4)
    await ada.sees("Ogre", "Hurt")
    await ada.page.keyboard.type("3\n")
    await expect(ada.page.get_by_role("alert")).to_contain_text("press again to hit Ada")
    assert ada.actions == ["damage"]
    await ada.page.keyboard.press("Enter")
    await ada.sees("Ada", "7 / 10")


@pytest.mark.parametrize(
    ("game", "button"),
    [("soc", "Attack"), ("c22", "Comfort"), ("aal", "Medicine"), ("covenant", "Treat")],
)
async def test_a_player_is_not_their_own_target_and_a_closed_form_drops_its_pick(
    tablewire_new_room, visit, game, button
):
    room = await tablewire_new_room(game, players_may_target="visible")
    gm = await room.gm()
    healthy = {"max_health": 9, "soaks": False} if game == "c22" else {}
    await gm.act("add_character", name="Ann", id="ann", visibility="full", sheet=healthy)
    kind = {"aal": {"kind": "bruising"}, "covenant": {"kind": "scene"}}.get(game, {})
    await gm.act("damage", targets=["ann"], amount=1, **kind)
    ben = await seated(room, visit, "Ben", **healthy)
    await ben.click(button)
    if game == "covenant":
        await expect(ben.dialog.get_by_role("checkbox", name="Ben")).not_to_be_checked()
    else:
        await expect(ben.dialog.get_by_label("Target", exact=True)).to_have_value("")
    await ben.click("Close")

    await ben.pick("Ann")
    await ben.click(button)
    await ben.page.keyboard.press("Escape")
    await expect(ben.page.locator(".chosen")).to_have_text("Ben")
    await ben.amount.fill("2")
    await ben.click("Damage")
    await expect(ben.log).to_contain_text("Ben takes 2")


async def test_what_is_picked_and_typed_is_used_or_refused(tablewire_new_room, visit):
    room = await tablewire_new_room("c22", skill_amounts={"recuperate": 3})
    await (await room.gm()).act("add_character", name="Ann", sheet={"max_health": 9})
    ben = await seated(room, visit, "Ben", max_health=10, health=1)
    await ben.pick("Ann")
    await ben.amount.fill("5")
    await expect(ben.button("Recuperate")).to_have_count(0)
    await ben.click("All actions")
    await ben.click("Recuperate")
    await expect(ben.page.get_by_role("alert")).to_contain_text("your own character, and Ann is")
    await ben.click("Clear")
    await ben.click("Start rest")
    await expect(ben.page.get_by_role("alert")).to_contain_text("no use for the 5")
    await ben.click("Recuperate")
    await ben.sees("Ben", "6 / 10")
    await expect(ben.amount).to_have_value("")
    assert ben.actions == ["recuperate"]


async def test_everyone_who_is_picked_rests(room, other, visit):
    player = await room.player("Cy")
    for name in ("Cleo", "Dov"):
        await player.act("add_character", name=name)
    gm, cy = await visit(room.links.gm), await visit(player.link, phone=True)
    for visitor, names in ((gm, ["Ada", "Bram"]), (cy, ["Cleo", "Dov"])):
        await visitor.pick(*names)
        await visitor.click("Short rest")
        for name in names:
            await expect(visitor.prompt(name)).to_be_attached()
    await gm.pick("Ada", "Bram")
    await gm.click("Rest to train")
    await other.wait_for(lambda _: sheet(other, "Ada")["leaves"] and sheet(other, "Bram")["leaves"])


async def test_a_new_owner_brings_rations_and_visibility(room, other, visit):
    await room.player("Cy")
    await other.act("add_character", name="Cleo", id="cleo")
    gm = await visit(room.links.gm)
    await gm.edit("Cleo")
    await gm.fill(owner="Cy")
    for offer in ("rations: 7", "Let everyone see"):
        await expect(gm.dialog.get_by_role("checkbox", name=offer)).to_be_checked()
    await gm.check_accessible()
    await gm.submit()
    await other.wait_for(lambda state: state["characters"]["cleo"]["visibility"] == "full")
    assert sheet(other, "Cleo")["rations"] == 7


async def test_wolves_do_not_soak_and_a_players_character_does(tablewire_new_room, visit):
    room = await tablewire_new_room("c22")
    await room.player("Cy")
    gm = await visit(room.links.gm)
    await gm.click("Add character")
    await expect(gm.dialog.get_by_label("Soaks")).not_to_be_checked()
    await gm.submit(name="Wolf", max_health=5, count=6)
    await gm.form("Add character", name="Cleo", max_health=5, owner="Cy")
    await gm.click("Pick all")
    await gm.page.keyboard.type("2\n")
    await gm.sees("Wolf 6", "3 / 5")
    await expect(gm.page.locator(".prompt")).to_have_count(1)
    await expect(gm.prompt("Cleo")).to_be_visible()


async def test_health_for_the_dead_offers_to_revive_them(room, other, visit):
    await other.act("edit_character", target="ada", sheet={"health": 0, "closer_to_death": 3})
    gm = await visit(room.links.gm)
    await gm.edit("Ada")
    await gm.fill(health=4)
    await expect(gm.dialog.get_by_role("checkbox", name="Revive Ada")).to_be_checked()
    await gm.submit()
    await other.wait_for(lambda state: state["characters"]["ada"]["status"] == "up")
    assert (sheet(other, "Ada")["health"], sheet(other, "Ada")["closer_to_death"]) == (4, 0)


async def test_the_time_left_is_true_and_whole(tablewire_new_room, visit):
    room = await tablewire_new_room("aal", minutes_per_round=2)
    table = await room.gm()
    for name, kind, amount in (("Ada", "lethal", 6), ("Bram", "bruising", 3)):
        await table.act("add_character", name=name, id=name)
        await table.act("damage", targets=[name], amount=amount, kind=kind)
    await table.act("set_resting", targets=["Bram"], resting=True)
    gm = await visit(room.links.gm)
    await gm.reads("Bram", "Heals 2 Bruising in 15 min")
    await gm.reads("Ada", "Dies in 2 rounds, or in 2 min")
    await table.act("end_round")
    await gm.sees("Ada", "Dies as the round ends, or in 2 min")
    await gm.click("Advance time")
    await expect(gm.dialog).to_contain_text("In danger now:Ada (Wounded)")


async def test_a_word_after_the_amount_gives_its_type(tablewire_new_room, visit):
    room = await tablewire_new_room("srd5")
    table = await room.gm()
    await table.act("add_character", name="Imp", sheet={"max_hp": 30, "resistances": ["thunder"]})
    gm = await visit(room.links.gm)
    for typed, left in (("8 thunder", 26), ("8", 18), ("2+2 thu", 16)):
        await gm.damage(["Imp"], typed)
        await gm.sees("Imp", f"{left} / 30")
    await gm.damage(["Imp"], "3 f")
    await expect(gm.page.get_by_role("alert")).to_contain_text("must be one of: fire, force.")
    assert gm.actions == ["damage"] * 3


async def test_a_number_typed_at_a_save_is_the_die(tablewire_new_room, visit):
    room = await tablewire_new_room("srd5")
    ada = await seated(room, visit, "Ada", max_hp=30, concentrating="Bless")
    await ada.amount.fill("5")
    await ada.page.keyboard.press("Enter")
    await expect(ada.prompt("Constitution save")).to_be_visible()
    await ada.page.keyboard.type("14\n")
    await expect(ada.log).to_contain_text("keeps Bless")
    assert ada.actions == ["damage", "concentration_save"]


async def test_a_refusal_names_fields_as_the_form_does(tablewire_new_room, visit):
    gm = await visit((await tablewire_new_room("aal")).links.gm)
    await gm.click("Add character")
    for fields, reason in (
        ({"health_boxes": 0}, "Health boxes must be"),
        ({"health_boxes": 6, "stamina": 2}, "Give Health boxes or stamina, not both."),
    ):
        await gm.fill(name="Ada", **fields)
        await gm.page.keyboard.press("Enter")
        await expect(gm.dialog.get_by_role("alert")).to_contain_text(reason)


async def test_a_search_picks_the_whole_name_before_a_longer_one(room, other, visit):
    for name in ("Cultist 10", "Cultist 1 of the Moon", "Cultist 1", "Alma", "Al the Bold"):
        await other.act("add_character", name=name)
    gm = await visit(room.links.gm)
    await gm.sees("Alma", "5 / 5")
    for sought, name in [("cultist  1 ", "Cultist 1"), ("al", "Al the Bold"), ("alm", "Alma")]:
        await gm.page.get_by_role("searchbox").fill(sought)
        await gm.page.keyboard.type("\n3\n")
        await gm.sees(name, "2 / 5")


async def test_a_gms_number_does_not_answer_for_one_hit_turns_ago(room, other, visit):
    await other.act("set_options", options={"death_saves": "ask"})
    gm = await visit(room.links.gm)
    for name in ("Ada", "Bram"):
        await other.act("edit_character", target=name.lower(), sheet={"dies_at_zero": False})
        await gm.damage([name], 50)
        await gm.sees(name, "Dying")
    await gm.click("End round")
    await expect(gm.page.get_by_text("2 choices wait")).to_be_visible()
    await gm.page.keyboard.type("5\n")
    await expect(gm.page.get_by_role("alert")).to_contain_text("Pick a character first")
    assert gm.actions == ["damage", "damage", "end_round"]


async def test_the_kind_of_a_hit_changes_only_when_it_is_chosen(tablewire_new_room, visit):
    room = await tablewire_new_room("aal")
    table = await room.gm()
    await table.act("add_character", name="Ada")
    gm = await visit(room.links.gm)
    kind = gm.page.get_by_role("combobox", name="Kind")
    await pick_alone(gm, "Ada")
    await gm.page.keyboard.type("1")
    for key in ("Tab", "ArrowDown", "Enter", "ArrowUp", "1", "Enter"):
        await gm.page.keyboard.press(key)
    await gm.sees("Ada", "2 Lethal")
    await gm.page.reload()
    await expect(kind).to_have_value("lethal")


async def test_ongoing_harm_starts_as_no_attack(room, other, visit):
    gm = await visit(room.links.gm)
    await gm.pick("Ada")
    await gm.click("Condition")
    await gm.dialog.get_by_text("Damage each round").click()
    await expect(gm.dialog.get_by_label("Attack")).not_to_be_checked()


async def test_an_unsent_choice_is_not_shown_as_its_opposite(two_prompts, visit):
    room, _ = two_prompts
    stub = await room.watcher()
    await stub.close()
    gm = await visit(evolve(room.links.gm, server=stub.wire.address))
    await gm.sees("Ada", "Choosing")
    stub.wire.cut()
    await gm.click("Go under", gm.prompt("Ada"))
    await gm.click("Stay conscious", gm.prompt("Bram"))
    for words in ("Go under (Ada)", "Stay conscious (Bram)"):
        await expect(gm.banner).to_contain_text(words)
