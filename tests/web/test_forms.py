"""A form sends what was typed in it, no more, and never loses it."""

from attrs import evolve
from playwright.async_api import expect


def sheet(table, key):
    return table.state["characters"][key]["sheet"]


async def fill_skill(visitor, row, name, value):
    skills = visitor.dialog.get_by_role("group", name="Skills", include_hidden=True)
    if not await skills.is_visible():
        await visitor.dialog.get_by_text("More of the").click()
    await skills.get_by_label(f"Name {row}").fill(name)
    await skills.get_by_label(f"Value {row}").fill(value)


async def test_an_edit_sends_what_was_typed_and_keeps_what_others_changed(room, other, visit):
    skills = {"Lore": 1, "Swim": 1, "Ride": 1, "Hide": 1}
    await other.act("edit_character", target="ada", sheet={"skills": skills})
    gm = await visit(room.links.gm)
    await gm.edit("Ada")
    rows = list(sheet(other, "ada")["skills"])
    await fill_skill(gm, rows.index("Swim") + 1, "", "")
    await fill_skill(gm, 5, "Will", "2")

    meanwhile = {"skills": {"Lore": 3, "Swim": 1, "Ride": 1, "Sing": 4}, "health": 40, "energy": 1}
    await other.act("edit_character", target="ada", sheet=meanwhile)
    await gm.sees("Ada", "Health 40 / 50")
    await gm.fill(health=5)
    await gm.submit(health=50)
    await other.wait_for(lambda _: "Will" in sheet(other, "ada")["skills"])
    assert sheet(other, "ada")["skills"] == {"Lore": 3, "Ride": 1, "Sing": 4, "Will": 2}
    assert (sheet(other, "ada")["health"], sheet(other, "ada")["energy"]) == (50, 1)


async def test_choosing_whom_to_edit_keeps_what_was_typed(room, other, visit):
    await other.act(
        "edit_character", target="bram", sheet={"max_health": 60, "skills": {"Ride": 2}}
    )
    gm = await visit(room.links.gm)
    await gm.click("All actions")
    await gm.click("Edit character")
    await gm.fill(name="Brom", rations=4)
    await fill_skill(gm, 1, "Will", "3")
    await gm.fill(target="Ada")
    await gm.fill(target="Bram")
    await expect(gm.dialog.get_by_label("Max health")).to_have_value("60")
    await gm.submit()
    await gm.reads("Brom", "Rations 4")
    await other.wait_for(lambda state: state["characters"]["bram"]["name"] == "Brom")
    assert sheet(other, "bram")["skills"] == {"Ride": 2, "Will": 3}


async def test_a_value_with_no_name_is_refused(room, other, visit):
    gm = await visit(room.links.gm)
    await gm.edit("Ada")
    await fill_skill(gm, 2, "", "2")
    await gm.page.keyboard.press("Enter")
    await expect(gm.dialog.get_by_role("alert")).to_contain_text("Skills needs a name")
    assert gm.actions == []


async def test_a_form_sent_offline_and_refused_comes_back_in_its_turn(room, other, wire, visit):
    gm = await visit(evolve(room.links.gm, server=wire.address))
    await expect(gm.log).to_contain_text("Ada joins")
    wire.cut()
    await expect(gm.banner).to_be_visible()
    await gm.form("Add character", name="Cleo", max_health=5, health=9)
    await gm.form("Add character", name="Dara", max_health=6, health=9)
    wire.mend()
    await gm.page.evaluate("dispatchEvent(new Event('online'))")

    await expect(gm.banner).to_be_hidden()
    await expect(gm.dialog.get_by_label("Name", exact=True)).to_have_value("Cleo")
    await expect(gm.dialog.get_by_role("alert")).to_contain_text("health")
    await gm.page.keyboard.press("Escape")
    await expect(gm.dialog.get_by_label("Name", exact=True)).to_have_value("Dara")
    await gm.submit(health=2)
    await gm.sees("Dara", "Health 2 / 6")


async def test_a_buttons_form_offers_only_those_it_can_work_for(room, other, visit):
    await other.act("damage", targets=["bram"], amount=50)
    player = await room.player("Cy")
    await player.act("add_character", name="Cleo")
    cy = await visit(player.link, phone=True)
    await cy.click("Stabilize")
    await expect(cy.dialog.get_by_role("option")).to_have_text(["—", "Bram"])
    await cy.submit(target="Bram", roll=20)
    await cy.sees("Bram", "Stable")


async def test_a_rest_with_nobody_picked_is_for_the_party(tablewire_new_room, visit):
    room = await tablewire_new_room("c22")
    await (await room.gm()).act("add_character", name="Wolf", sheet={"max_health": 5})
    await (await room.player("Cy")).act("add_character", name="Cleo", sheet={"max_health": 5})
    gm = await visit(room.links.gm)
    await gm.click("Rest")
    await expect(gm.dialog.get_by_role("checkbox", name="Cleo")).to_be_checked()
    await expect(gm.dialog.get_by_role("checkbox", name="Wolf")).not_to_be_checked()


async def test_a_player_is_asked_for_initiative_when_a_fight_starts(room, other, visit):
    player = await room.player("Cy")
    await player.act("add_character", name="Cleo")
    cy = await visit(player.link, phone=True)
    await other.act("start_combat")
    await expect(cy.button("Roll initiative")).to_be_in_viewport(ratio=1)
    await cy.form("Roll initiative")
    await expect(cy.log).to_contain_text("Cleo has an initiative")
    await expect(cy.button("Roll initiative")).to_have_count(0)


async def test_a_player_is_not_asked_for_the_defence_of_anothers_character(room, other, visit):
    await other.act("set_options", options={"players_may_target": "visible"})
    player = await room.player("Cy")
    for name in ("Cleo", "Hound"):
        await player.act("add_character", name=name)
    cy = await visit(player.link)
    await cy.click("All actions")
    await cy.click("Attack", cy.dialog)
    await cy.fill(actor="Cleo", target="Hound", dice="3", defence=2, defence_roll=19)
    await cy.fill(target="Ada")
    await expect(cy.dialog.get_by_label("Defence")).to_have_count(0)
    await cy.submit(roll=20)
    await other.wait_for(lambda _: sheet(other, "ada")["health"] == 47)
