"""Changing rooms, unlinking the world, and turning the module off."""

import pytest
from playwright.async_api import expect

from tablewire.client.testing import stub_room
from tests.foundry.actors import hero, in_dnd5e, monster


async def change_room(gm, link, *, fight_on=False):
    await gm.paste(link)
    await expect(gm.dialog).to_contain_text("Change to")
    if fight_on:
        await gm.dialog.get_by_role("checkbox").check()
    await gm.answer("Change rooms")
    await gm.until(f"api.table?.holdsLease && api.table.state.room.id === {link.room!r}")


@pytest.fixture
async def other_room(tablewire_server):
    await tablewire_server.start()
    async with stub_room(tablewire_server.address, tablewire_server.host_key, "soc") as room:
        yield room


async def test_going_to_another_room_and_back_in_a_fight_ends_no_round(world, other_room):
    await world.character("Ada", owner="ada")
    world.add_combat("ada")
    gm = await world.gm()
    ada = await world.seated("ada")
    for number in (1, 2, 3, 4):
        await gm.go_to_round(number)
    await world.until(lambda state: state["clock"]["round"] == 4)
    await world.table.act("damage", targets=["ada"], amount=10)
    await world.settle()
    seat = await ada.run("api.table.seat.id")

    await gm.paste(other_room.links.gm)
    await gm.answer("Stay")
    assert world.hub.setting("place")["room"] == world.room.links.room

    await change_room(gm, other_room.links.gm)
    await gm.go_to_round(5)
    await world.table.act("add_condition", targets=["ada"], name="Prone")
    await gm.flush()
    clock = await gm.run("api.table.state.clock")
    assert (clock["combat"], clock["round"]) == (False, 1)

    await change_room(gm, world.room.links.gm)
    await ada.until(f"api.table?.seat.id === {seat!r}")
    assert await world.happened("death_save") == []
    assert world.table.state["clock"]["round"] == 4
    assert len(world.cards("Prone")) == 1
    await gm.go_to_round(6)
    assert len(await world.happened("death_save")) == 1

    await change_room(gm, other_room.links.gm, fight_on=True)
    await gm.until("api.table.state.clock.combat")
    await gm.go_to_round(7)
    await gm.until("api.table.state.clock.round === 2")


async def test_a_fight_that_an_older_module_followed_goes_on(world):
    gm = await world.gm()
    await gm.cut()
    world.add_combat()
    await world.table.act("start_combat")
    progress = {"room": world.room.links.room, "first": 1, "ended": [], "open": 1}
    flags = {"tablewire": {"progress": progress}}
    world.hub.change("update", "Combat.fight", changed={"round": 2, "flags": flags})
    await gm.reload()
    await world.until(lambda state: state["clock"]["round"] == 2)
    assert len(await world.happened("round_ended")) == 1


def flags(world, token):
    return world.actor(token).get("flags", {}).get("tablewire", {})


@in_dnd5e
@pytest.mark.parametrize("how", ["unlinking", "turning off"])
async def test_actors_are_left_as_their_system_expects_them(world, how):
    hero(world, "Ada"), monster(world, "Ogre", 59, copies=1)
    gm = await world.gm()
    await gm.link("ada", "ogre1")
    await gm.type_in_bar("ada", "-22")
    await gm.type_in_bar("ogre1", "-30")
    await world.icons_show("ada", "unconscious")
    await world.settle()

    if how == "unlinking":
        await gm.click("Unlink this world")
        await gm.answer("Unlink")
        await gm.is_told("is unlinked")
    else:
        await gm.run("game.settings.set('core', 'moduleConfiguration', {tablewire: false})")
        await gm.answer("Write them")
    await world.bar_shows("ogre1", 29)
    await world.hub.until(lambda: flags(world, "ada"), {})
    assert world.health("ada") == {"value": 0, "max": None, "temp": 0, "tempmax": 0}
    assert set(world.icons("ada")) == {"unconscious"}

    await gm.reload()
    await gm.type_in_bar("ogre1", "-9")
    await world.bar_shows("ogre1", 20)
    assert world.who("ogre1")["bar"]["value"] == 29


async def test_unlinking_can_keep_secrets_and_takes_off_the_modules_own_icons(world):
    await world.character("Ada")
    await world.character("Bram")
    await world.character("Ogre", 30, visibility="summary")
    gm = await world.gm()
    await world.table.act("damage", targets=["ada", "bram", "ogre"], amount=10)
    await world.icons_show("bram", "tablewire-dying")
    await world.table.act("remove_character", target="bram")
    await world.icons_show("bram")
    await world.hub.until(lambda: flags(world, "bram"), {})

    await gm.click("Unlink this world")
    await gm.dialog.get_by_role("checkbox").uncheck()
    await gm.answer("Unlink")
    await gm.is_told("is unlinked")
    assert world.hub.setting("place") == {}
    assert (world.icons("ada"), flags(world, "ada"), world.bar("ogre")) == ({}, {}, 30)
    assert world.room.links.gm.token not in await gm.run("JSON.stringify(localStorage)")
