"""Where Foundry and its game systems do other than one would guess, in any of the room's games."""

import pytest
from playwright.async_api import expect

from tests.foundry.actors import hero, in_pf2e, monster, pathfinder

in_dnd5e = pytest.mark.parametrize("world", ["soc in dnd5e", "srd5 in dnd5e"], indirect=True)


async def linked(world, *tokens):
    gm = await world.gm()
    await gm.link(*tokens)
    return gm


async def amounts(world, kind):
    await world.settle()
    events, _ = await world.table.history(limit=500)
    return [event["data"]["amount"] for event in events if event["kind"] == kind]


async def test_an_actor_that_cannot_be_looked_up_stops_nothing_else(world):
    world.place("Goblin", copies=1)
    gm = await linked(world, "goblin1")
    await world.character("Ada")
    world.hub.change("update", "Scene.field.Token.goblin1", changed={"actor": "Actor.goblin"})
    await gm.flush()
    await world.table.act("damage", targets=["ada"], amount=3)
    await world.bar_shows("ada", 7)
    await expect(gm.card("Ada takes 3")).to_be_visible()
    await gm.is_warned("Goblin has lost its actor")
    await gm.link("goblin1")
    assert len(world.table.state["characters"]) == 2


@pytest.mark.parametrize("world", ["soc in dnd5e", "srd5 in dnd5e", "soc in pf2e"], indirect=True)
async def test_a_bar_sends_what_was_typed_however_the_system_clamps_it(world):
    if world.system == "dnd5e":
        monster(world, "Ogre", 59), hero(world, "Ada", 10)
    else:
        pathfinder(world, "Ogre", 59), pathfinder(world, "Ada", 10, owner="ada")
    gm = await linked(world, "ogre", "ada")
    for typed, left in (("-30", 29), ("+10", 39), ("20", 20)):
        await gm.type_in_bar("ogre", typed)
        await world.room_has("ogre", left)
        await gm.flush()
    await gm.type_in_bar("ada", "-25")
    await world.bar_shows("ada", 0)
    await gm.type_in_bar("ada", "-5")
    assert await amounts(world, "damage") == [30, 19, 25, 5]
    assert world.bar("ogre") == 59


@pytest.mark.parametrize("world", ["soc", "srd5 in dnd5e"], indirect=True)
async def test_what_is_typed_on_a_secret_monsters_sheet_lands_once(world):
    monster(world, "Ogre", 20) if world.system == "dnd5e" else world.place("Ogre", (20, 20))
    gm = await linked(world, "ogre")
    for typed, left in (("13", 13), ("-4", 9), ("11", 11), ("11", 11)):
        await gm.type_in_sheet("ogre", "value", typed)
        await world.settle()
        assert world.who("ogre")["bar"]["value"] == left
    # Its bar cannot say so, and the chat must not.
    await expect(gm.page.locator("#notifications")).to_contain_text("20 → 13")


@in_dnd5e
async def test_a_heros_maximum_is_never_written_and_a_new_level_reaches_the_room(world):
    hero(world, "Ada")
    gm = await linked(world, "ada")
    await world.table.act("damage", targets=[world.linked("ada")[0]], amount=3)
    await world.bar_shows("ada", 17)
    await world.table.act("edit_character", target=world.linked("ada")[0], sheet=maximum(world, 30))
    await world.settle()
    assert (world.health("ada")["max"], world.who("ada")["bar"]["max"]) == (None, 20)

    await gm.actor("ada", "levelUp(8)")
    await world.bar_shows("ada", 25)
    await world.settle()
    assert world.who("ada")["bar"] == {"value": 25, "max": 28, "temp": 0}
    assert world.health("ada")["max"] is None


def maximum(world, figure):
    return {"max_hp" if world.table.state["room"]["system"] == "srd5" else "max_health": figure}


@in_pf2e
async def test_pf2es_conditions_come_off_again(world):
    pathfinder(world, "Ada", 20, owner="ada")
    await linked(world, "ada")
    ada = [world.linked("ada")[0]]
    await world.table.act("add_condition", targets=ada, name="Prone")
    await world.table.act("damage", targets=ada, amount=20)
    await world.icons_show("ada", "dying", "prone")
    await world.table.act("heal", targets=ada, amount=2)
    await world.table.act("remove_condition", targets=ada, name="Prone")
    await world.icons_show("ada")


@in_pf2e
async def test_pf2e_keeps_its_temporary_points_and_its_maximum(world):
    pathfinder(world, "Ada", 15, temp=4, owner="ada")
    gm = await linked(world, "ada")
    await gm.type_in_bar("ada", "-6")
    await world.hub.until(lambda: world.health("ada"), {"value": 13, "temp": 0})
    await gm.edit_actor("ada", {"system.details.level.value": 3})
    await world.hub.until(lambda: world.health("ada"), {"value": 23, "temp": 0})
    await world.settle()
    assert world.who("ada")["bar"] == {"value": 23, "max": 30, "temp": 0}


@in_pf2e
async def test_a_0_in_a_pf2e_combatants_bar_takes_only_what_is_left(world):
    pathfinder(world, "Ogre", 59)
    gm = await linked(world, "ogre")
    world.add_combat("ogre")
    for typed in ("-50", "0"):
        await gm.type_in_bar("ogre", typed)
    assert await amounts(world, "damage") == [50, 9]


@pytest.mark.parametrize("world", ["soc in dnd5e"], indirect=True)
async def test_in_another_game_dnd5e_keeps_its_temporary_points_and_its_resistances(world):
    hero(world, "Ada", temp=3, dr=["fire"])
    gm = await linked(world, "ada")
    await gm.actor("ada", "applyCard([[16, 'fire']])")
    await world.bar_shows("ada", 15)
    assert world.health("ada")["temp"] == 0
    await gm.actor("ada", "rest('long')")
    await world.room_has("ada", 20)


async def test_with_no_canvas_the_settings_connect_and_a_key_opens_the_window(world):
    gm = await world.open("gm", canvas="off")
    await gm.click("Connect with a link")
    await gm.answer("Connect", link=world.room.links.gm)
    await gm.until("api.table?.holdsLease")
    await gm.page.keyboard.press("Alt+T")
    await gm.click("Close window")
    await gm.click("Open the table")
    await expect(gm.window).to_be_visible()


async def test_a_condition_finds_the_icon_that_has_its_name(world):
    await world.character("Ada")
    await world.gm()
    for name in ("Stunned", "poisoned"):
        await world.table.act("add_condition", targets=["ada"], name=name)
    await world.icons_show("ada", "stun", "poison")


async def test_the_browser_is_told_not_to_fill_in_the_link(world):
    gm = await world.open("gm")
    await gm.click("Connect to Tablewire with a link")
    await expect(gm.dialog.get_by_label("link")).to_have_attribute("autocomplete", "off")
