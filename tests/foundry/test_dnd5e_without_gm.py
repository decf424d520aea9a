"""A dnd5e player who plays on while no GM is connected."""

import pytest
from playwright.async_api import expect

from tests.foundry.actors import in_dnd5e
from tests.foundry.test_dnd5e import ada_at_the_table
from tests.foundry.test_dnd5e_slips import bar_is

pytestmark = in_dnd5e


async def ada_alone(world, *figures):
    """The GM's seat is still at the room, from outside Foundry."""
    gm, ada = await ada_at_the_table(world, *figures)
    await world.settle()
    await gm.close()
    await ada.until("!game.users.get('gm').active")
    return ada


async def test_a_player_is_told_of_a_hit_that_no_bar_or_card_will_show(world):
    ada = await ada_alone(world)
    await ada.actor("ada", "applyCard([[6, 'fire']])")
    await ada.is_told("HP 20 → 14")
    await ada.is_told("No GM is connected")

    await world.gm()
    await ada.until(f"api.table.presence.seats.includes({world.table.seat['id']!r})")
    await ada.actor("ada", "applyCard([[1, 'fire']])")
    await world.bar_shows("ada", 13)
    await world.settle()
    await expect(ada.page.locator("#notifications")).not_to_contain_text("14 → 13")


async def test_a_failed_concentration_save_ends_the_spell(world):
    ada = await ada_alone(world)
    for spell in ("Bane", "Bless"):
        await ada.actor("ada", f"cast('{spell}')")
    await ada.actor("ada", "applyCard([[2, 'fire']])")
    await ada.flush()
    assert [effect["name"] for effect in world.icons("ada").values()] == ["Concentrating: Bless"]
    await ada.actor("ada", "rollConcentration()", 1)
    await world.icons_show("ada")
    assert await ada.warnings.count() == 0


@pytest.mark.parametrize(
    ("call", "value", "most"),
    [
        ("levelUp(7)", 19, 27),
        ("levelUp(-7)", 5, 13),
        ("embed('ActiveEffect', 'amulet', {statuses: [], hitPoints: 6})", 12, 26),
    ],
)
async def test_the_points_follow_a_level_and_not_an_effect_when_a_gm_returns(
    world, call, value, most
):
    ada = await ada_alone(world, 12)
    await ada.actor("ada", call)
    await world.gm()
    await bar_is(world, "ada", value, most)


async def test_a_player_is_told_that_a_levels_points_wait_for_a_gm(world):
    ada = await ada_alone(world)
    await ada.actor("ada", "levelUp(7)")
    await ada.is_warned("new maximum")
