"""An evening of dnd5e for two GMs, two players in Foundry and one on a phone, with its slips."""

from playwright.async_api import expect

from tests.foundry.actors import hero, in_dnd5e, monster
from tests.foundry.tab import COMBAT

pytestmark = in_dnd5e

HEROES = ("ada", "bram", "cleo")


async def test_foundry_and_the_room_agree_all_evening(world):
    hero(world, "Ada", 20, dr=["fire"]), hero(world, "Bram", 12), hero(world, "Cleo", 20)
    monster(world, "Goblin", 7, copies=2), monster(world, "Ogre", 59)
    gm, aide, ada, bram = await world.everyone()
    phone = await world.room.player("Cleo")
    await gm.link(*HEROES, "goblin1", "goblin2", "ogre")
    await world.table.act("edit_character", target=world.linked("cleo")[0], owner=phone.seat["id"])

    async def health_is(**expected):
        await world.settle()
        assert {token: world.who(token)["bar"]["value"] for token in expected} == expected
        for token in HEROES:
            assert world.bar(token) == world.who(token)["bar"]["value"]

    world.add_combat(ada=18, goblin1=14, goblin2=14, bram=11, ogre=8, cleo=4)
    await gm.tracker("startCombat")
    await world.turn_is(1, "ada")

    # The GM kills the wrong goblin, and takes it back.
    await ada.actor("ada", "cast('Bless')")
    await gm.actor("goblin2", "applyCard([[9, 'slashing']])")
    await world.icons_show("goblin2", "dead")
    await gm.click("Undo", gm.card("Goblin").filter(has_text="dies"))
    await world.icons_show("goblin2")
    await gm.actor("goblin1", "applyCard([[9, 'slashing']])")
    await health_is(goblin1=0, goblin2=7)

    # The tracker stops at the dead goblin, and is then pressed once too often.
    await ada.tracker("nextTurn")
    await gm.tracker("nextTurn")
    await world.turn_is(1, "goblin2")
    for button, token in (("nextTurn", "bram"), ("nextTurn", "ogre"), ("previousTurn", "bram")):
        await gm.tracker(button)
        await world.turn_is(1, token)

    # 81 is typed for 18. The card has no figures, but the GM's correction does.
    await aide.type_in_bar("ogre", "-81")
    await world.icons_show("ogre", "dead")
    await aide.click("Correct…", aide.card("Ogre").filter(has_text="dies"))
    await aide.dialog.get_by_label("Amount").first.fill("18")
    await expect(aide.dialog).to_contain_text("41")
    await aide.click("Correct it", aide.dialog)
    await world.icons_show("ogre")
    await bram.tracker("nextTurn")
    await world.turn_is(1, "ogre")

    # A flask of fire drops Bram, and the writer's laptop closes.
    for token in ("ada", "bram"):
        await gm.actor(token, "applyCard([[14, 'fire']])")
    await gm.flush()
    await gm.close()
    await ada.run("void standin.dice.push({die: 15})")
    await ada.click("Ada: Concentration save")
    await health_is(ada=13, bram=0, ogre=41)
    await aide.tracker("nextTurn")
    await world.turn_is(1, "cleo")
    await phone.act("next_turn")
    await world.turn_is(2, "ada")

    # Bram's turn comes, is taken back and comes again. He owes one save, and tries for two.
    for button in ("nextTurn", "nextTurn", "nextTurn"):
        await aide.tracker(button)
    await world.turn_is(2, "bram")
    await expect(bram.page.get_by_role("button", name="Bram: Death save")).to_have_count(1)
    for button, token in (("previousTurn", "goblin2"), ("nextTurn", "bram")):
        await aide.tracker(button)
        await world.turn_is(2, token)
    await bram.run("void standin.dice.push({die: 4})")
    await bram.click("Bram: Death save")
    await world.settle()
    await bram.actor("bram", "rollDeathSave()")
    await bram.is_warned("owes no death save")
    assert world.actor("bram")["system"]["attributes"]["death"] == {"success": 0, "failure": 1}

    # Cleo's wifi is fine, but Ada's drops as she drinks a potion.
    await ada.cut()
    await ada.actor("ada", "applyCard([[5, 'healing']], {healing: true})")
    await ada.mend()
    await aide.actor("bram", "applyCard([[6, 'healing']], {healing: true})")
    await aide.type_in_sheet("ogre", "value", "0")
    await health_is(ada=18, bram=6, ogre=0)
    await aide.run(f"fromUuidSync('{COMBAT}').delete()")
    await world.until(lambda state: not state["clock"]["combat"])

    for tab, token in ((ada, "ada"), (bram, "bram")):
        await tab.actor(token, "rest('long')")
    await health_is(ada=20, bram=20)
    await bram.actor("bram", "levelUp(7)")
    await world.bar_shows("bram", 27)
    await health_is(bram=27)
    assert [world.icons(token) for token in HEROES] == [{}, {}, {}]
    assert [len(await world.happened(kind)) for kind in ("round_ended", "death_save")] == [1, 1]
    assert world.cards("dnd5e asks") == []
    assert not any("59" in card or "41" in card for card in world.cards("Ogre"))
    assert [await tab.warnings.count() for tab in (aide, ada, bram)] == [0, 0, 1]
