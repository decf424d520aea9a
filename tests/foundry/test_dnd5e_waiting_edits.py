"""Edits of a dnd5e sheet that are made before the room has answered the last one."""

import pytest

from tests.foundry.actors import hero, in_dnd5e, monster

pytestmark = in_dnd5e


async def linked(world):
    hero(world, "Ada", temp=2), monster(world, "Ogre", 59)
    gm = await world.gm()
    await gm.link("ada", "ogre")
    await world.settle()
    return gm


async def sheet_has(world, token, **expected):
    await world.settle()
    assert {field: world.who(token)["sheet"][field] for field in expected} == expected


async def set_each(tab, token, path, *figures):
    for figure in figures:
        await tab.edit_actor(token, {f"system.attributes.{path}": figure})


@pytest.mark.parametrize("levels", [(1, 2, 3), (1, 1), (2, 0)])
async def test_the_last_level_of_exhaustion_stands(world, levels):
    gm = await linked(world)
    await gm.cut()
    await set_each(gm, "ada", "exhaustion", *levels)
    await gm.mend()
    await sheet_has(world, "ada", exhaustion=levels[-1])


async def test_edits_do_not_add_up_on_a_slow_link(world):
    gm = await linked(world)
    await gm.run("""for (const level of [1, 2, 3]) {
        void standin.token('ada').actor.update({'system.attributes.exhaustion': level}) }""")
    await sheet_has(world, "ada", exhaustion=3)


@pytest.mark.parametrize(
    ("box", "texts", "expected"),
    [
        ("tempmax", ("5", "5", "+1"), {"current_max_hp": 26}),
        ("tempmax", ("5", "0"), {"current_max_hp": 20}),
        ("temp", ("8", "2"), {"temp_hp": 2}),
        ("temp", ("+3", "+3"), {"temp_hp": 8}),
        ("value", ("25", "-5", "20"), {"hp": 20}),
    ],
)
async def test_what_is_typed_in_a_box_counts_from_the_edit_before(world, box, texts, expected):
    gm = await linked(world)
    await gm.cut()
    for text in texts:
        await gm.type_in_sheet("ada", box, text)
    await gm.mend()
    await sheet_has(world, "ada", **expected)


async def test_the_last_count_of_hit_dice_and_of_death_saves_stands(world):
    gm = await linked(world)
    await gm.type_in_bar("ada", "-22")
    await world.bar_shows("ada", 0)
    await gm.cut()
    await set_each(gm, "ogre", "hd.spent", 1, 2, 3)
    await set_each(gm, "ada", "death.failure", 1, 0)
    await gm.mend()
    await sheet_has(world, "ogre", hit_dice_spent={"d10": 3})
    await sheet_has(world, "ada", death_failures=0)


async def test_an_edit_that_depends_on_another_waiting_action_is_refused(world):
    gm = await linked(world)
    await gm.cut()
    await gm.actor("ada", "applyCard([[5, 'maximum']], {healing: true})")
    await gm.type_in_sheet("ada", "tempmax", "5")
    await gm.is_warned("that edit was not sent")
    # Temporary points are replaced whole, so they can follow any hit.
    await gm.actor("ada", "applyCard([[3, 'fire']])")
    await gm.type_in_sheet("ada", "temp", "2")
    await gm.mend()
    await sheet_has(world, "ada", current_max_hp=25, hp=24, temp_hp=2)


async def test_a_secret_monster_can_be_put_back_to_what_its_actor_shows(world):
    gm = await linked(world)
    for figure in (1, 0):
        await set_each(gm, "ogre", "exhaustion", figure)
        await gm.type_in_sheet("ogre", "tempmax", str(figure))
        await sheet_has(world, "ogre", exhaustion=figure, max_hp_raised=figure)
