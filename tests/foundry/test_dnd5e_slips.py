"""Where a dnd5e table could lose a hit, or take it twice."""

import pytest
from playwright.async_api import expect

from tests.foundry.actors import hero, in_dnd5e, monster

pytestmark = in_dnd5e


async def bar_is(world, token, value, most):
    await world.room_shows(lambda: world.who(token)["bar"]["max"], most)
    await world.room_has(token, value)
    await world.settle()
    assert world.who(token)["bar"] == {"value": value, "max": most, "temp": 0}


async def test_a_figure_that_is_typed_behind_a_waiting_hit_does_not_deal_it_again(world):
    hero(world, "Ada")
    gm = await world.gm()
    await gm.link("ada")
    await gm.cut()
    await gm.actor("ada", "applyCard([[4, 'fire']])")
    await gm.type_in_bar("ada", "16")
    await gm.is_warned("that figure was not sent")
    await gm.type_in_sheet("ada", "value", "16")
    await gm.mend()
    await bar_is(world, "ada", 16, 20)

    # What was typed in this tab can be allowed for, and healing stops at the maximum.
    await gm.cut()
    for typed in ("+10", "15", "15"):
        await gm.type_in_bar("ada", typed)
    await gm.mend()
    await bar_is(world, "ada", 15, 20)


async def test_hit_points_come_to_the_figure_typed_on_the_sheet_despite_temporary_ones(world):
    hero(world, "Ada", temp=5)
    gm = await world.gm()
    await gm.link("ada")
    await gm.type_in_sheet("ada", "value", "13")
    await bar_is(world, "ada", 13, 20)
    assert len(await world.happened("damage")) == 1


async def test_a_maximum_that_is_raised_and_put_back_heals_no_wound(world):
    hero(world, "Ada", 12), monster(world, "Ogre", 59)
    gm = await world.gm()
    await gm.link("ada", "ogre")
    await gm.actor("ogre", "applyCard([[30, 'fire']])")
    for token, call, value, most in (
        ("ogre", "configureMaximum(590)", 560, 590),
        ("ogre", "configureMaximum(59)", 29, 59),
        ("ada", "levelUp(7)", 19, 27),
        ("ada", "levelUp(-7)", 12, 20),
        ("ada", "embed('ActiveEffect', 'amulet', {statuses: [], hitPoints: 6})", 12, 26),
        ("ada", "effects.get('amulet').delete()", 12, 20),
    ):
        await gm.actor(token, call)
        await bar_is(world, token, value, most)


@pytest.mark.parametrize(("keep", "left"), [([], 29), (["hp"], 27)])
async def test_a_polymorphed_monster_comes_back_with_its_wounds(world, keep, left):
    monster(world, "Ogre", 59, copies=1)
    gm = await world.gm()
    await gm.link("ogre1")
    await gm.actor("ogre1", "applyCard([[30, 'fire']])")
    await gm.actor("ogre1", f"polymorph(3, {keep})")
    await world.settle()
    await gm.actor("ogre1", "applyCard([[5, 'fire']])")
    await bar_is(world, "ogre1", left, 59)
    assert world.bar("ogre1") == (59 if keep else 0)

    await gm.actor("ogre1", "revert('ogre2')")
    await world.until(lambda _: world.linked("ogre2"))
    await gm.actor("ogre2", "applyCard([[1, 'fire']])")
    await bar_is(world, "ogre2", left - 1, 59)
    assert world.who("ogre2")["sheet"]["armor_class"] == 15


async def test_a_hidden_casters_spell_ends_with_a_save_that_is_failed_in_the_room(world):
    monster(world, "Mage", 40, hidden=True)
    gm = await world.gm()
    await world.seated("aide")
    await gm.link("mage")
    await gm.actor("mage", "cast('Greater Invisibility')")
    await gm.actor("mage", "applyCard([[17, 'fire']])")
    await world.settle()
    assert len(world.icons("mage")) == 1
    await world.table.act("concentration_save", actor=world.linked("mage")[0], roll=1)
    await world.icons_show("mage")
    await world.settle()


@pytest.mark.parametrize(
    ("icon", "value", "status"),
    [("stable", 0, "stable"), ("dead", 0, "dead"), ("prone", 0, "dying"), ("stable", 5, "up")],
)
async def test_a_fallen_hero_is_linked_as_dnd5e_marks_them(world, icon, value, status):
    hero(world, "Ada", value)
    effect = {"name": icon, "statuses": [icon]}
    world.hub.change("create", f"Actor.ada.ActiveEffect.{icon}", source=effect)
    gm = await world.gm()
    await gm.link("ada")
    await world.settle()
    ada = world.who("ada")
    assert (ada["status"], ada["sheet"]["death_successes"]) == (status, 0)


@pytest.mark.parametrize(("given", "left"), [({"value": 12}, 17), ({"value": 12, "temp": 0}, 12)])
async def test_a_macro_deals_as_much_damage_as_it_takes_off_the_actor(world, given, left):
    hero(world, "Ada", temp=5)
    gm = await world.gm()
    await gm.link("ada")
    await gm.edit_actor("ada", {"system.attributes.hp": given})
    await bar_is(world, "ada", left, 20)


async def test_a_second_owner_can_hit_if_the_room_lets_players_target_others(world):
    monster(world, "Wolf", 11)
    world.hub.change("update", "Actor.wolf", changed={"ownership": {"ada": "OWNER"}})
    gm, _, _, bram = await world.everyone()
    await gm.link("wolf")
    world.hub.change("update", "Actor.wolf", changed={"ownership": {"bram": "OWNER"}})
    await world.settle()
    await bram.actor("wolf", "applyCard([[3, 'fire']])")
    await expect(bram.warnings).to_have_count(1)
    await world.table.act("set_options", options={"players_may_target": "visible"})
    await bram.actor("wolf", "applyCard([[3, 'fire']])")
    await bar_is(world, "wolf", 8, 11)
