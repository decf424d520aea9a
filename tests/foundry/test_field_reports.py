"""Faults that users of other Foundry modules have met, with two GMs and two players."""

import asyncio
import json
import re

from playwright.async_api import expect

from tablewire.protocol import Link
from tests.foundry.tab import COMBAT


async def bleeding_in_combat(world, gm):
    await world.character("Ada", 50, owner="ada")
    await world.table.act("add_condition", targets=["ada"], name="Bleeding")
    world.add_combat("ada")
    await gm.go_to_round(1)
    await followed_to(world, 1)


async def followed_to(world, number):
    """Wait until the writer has noted on the combat that this is the open round."""

    def noted():
        return world.progress() and 1 + len(world.progress()["ended"])

    await world.hub.until(noted, number)


async def rounds_ended(world):
    return [int(text.split()[1]) for text in await world.happened("round_ended")]


async def test_two_gms_end_round_3_and_there_is_one_tick_and_one_death_save(world):
    gm, aide, *_ = await world.everyone()
    await world.character("Bram", 5, owner="bram")
    await bleeding_in_combat(world, gm)
    await gm.go_to_round(3)
    await followed_to(world, 3)
    await world.table.act("damage", targets=["bram"], amount=5)

    await asyncio.gather(gm.go_to_round(4), aide.go_to_round(4))
    await followed_to(world, 4)
    assert await rounds_ended(world) == [1, 2, 3]
    assert len(await world.happened("bleed")) == 3
    assert len(await world.happened("death_save")) == 1

    # One of them ends it in the panel, and the other in the tracker.
    await aide.run("api.act('end_round', {round: 4})")
    await gm.go_to_round(5)
    await followed_to(world, 5)
    assert await rounds_ended(world) == [1, 2, 3, 4]


async def test_six_clients_see_one_hook_and_there_is_one_change_and_one_card(world):
    await world.character("Ada", owner="ada")
    gm, _, ada, _ = await world.everyone()
    await world.seated("gm", page=await gm.page.context.new_page())
    await world.seated("ada", page=await ada.page.context.new_page())
    await world.settle()
    for tab in world.tabs:
        await tab.run("heard = []; void Hooks.on('tablewire.event', (e) => heard.push(e.kind))")
    before = len(world.hub.shared)

    await ada.type_in_bar("ada", "-3")
    await world.bar_shows("ada", 7)
    assert await world.happened("damage") == world.cards("takes") == ["Ada takes 3: Health 10 → 7."]
    assert [frame.get("uuid") for frame in world.hub.shared[before:]].count("Actor.ada") == 1
    assert [await tab.run("heard") for tab in world.tabs] == [["damage"]] * 6
    for tab in world.tabs:
        await expect(tab.card("takes 3")).to_have_count(1)


async def test_rounds_go_2_3_2_3_and_the_gm_who_rewinds_is_offered_undo(world):
    gm, aide, ada, _ = await world.everyone()
    await bleeding_in_combat(world, gm)
    await gm.go_to_round(2)
    await followed_to(world, 2)
    await world.settle()
    health_in_round_2 = world.bar("ada")
    await gm.go_to_round(3)
    await followed_to(world, 3)
    await world.settle()

    await aide.go_to_round(2)
    await expect(aide.dialog).to_contain_text("already ended round 2")
    assert [await tab.dialog.count() for tab in (gm, ada)] == [0, 0]
    await aide.answer("Keep it")
    await aide.go_to_round(3)
    assert await rounds_ended(world) == [1, 2]
    assert len(await world.happened("bleed")) == 2

    await aide.go_to_round(2)
    await aide.answer("Undo")
    await world.bar_shows("ada", health_in_round_2)
    await followed_to(world, 2)
    await aide.go_to_round(3)
    await followed_to(world, 3)
    assert await rounds_ended(world) == [1, 2, 2]
    assert 1 <= health_in_round_2 - world.bar("ada") <= 4


async def test_the_lease_holder_closes_in_mid_combat(world):
    gm, aide, ada, _ = await world.everyone()
    await bleeding_in_combat(world, gm)
    await world.settle()

    # The worst moment: it has ended the round, and told Foundry nothing of it.
    await gm.run("void (standin.faults.isStalled = true)")
    await aide.go_to_round(2)
    await world.until(lambda state: state["clock"]["round"] == 2)
    await gm.close()
    await followed_to(world, 2)
    await aide.go_to_round(3)
    await followed_to(world, 3)

    # With no writer left, the tracker moves on and Ada is hit. A GM then comes back.
    await aide.cut()
    await aide.go_to_round(4)
    await ada.run("api.act('damage', {targets: ['ada'], amount: 9})")
    await aide.reload()
    await followed_to(world, 4)
    assert await rounds_ended(world) == [1, 2, 3]
    assert world.bar("ada") == world.table.state["characters"]["ada"]["bar"]["value"]
    assert [card[:7] for card in world.cards("Round")] == ["Round 1", "Round 2", "Round 3"]
    assert len(world.cards("takes 9:")) == 1

    await aide.cut()
    await aide.run(f"fromUuidSync('{COMBAT}').delete()")
    await aide.mend()
    await world.until(lambda state: not state["clock"]["combat"])
    assert await world.happened("combat_started") == ["Combat starts."]
    assert await world.happened("combat_ended") == ["Combat ends."]


async def test_no_token_is_in_shared_settings_flags_chat_or_broadcasts(world):
    gm, aide, ada, bram = await world.everyone()
    await bleeding_in_combat(world, gm)
    await gm.go_to_round(2)
    await followed_to(world, 2)
    await world.settle()

    links = world.room.links
    own = {tab: Link.parse(await tab.run("api.table.link")).token for tab in world.tabs}
    tokens = {*own.values(), links.invite.token, links.watch.token}
    assert len(tokens) == 6
    shared = json.dumps([world.hub.shared, world.hub.documents])
    assert [token for token in tokens if token in shared] == []
    for player in (ada, bram):
        assert [token for token in tokens if token in str(player.frames)] == [own[player]]
    assert own[aide] in await aide.run("localStorage.getItem('tablewire-links')")


async def test_a_hidden_npc_leaves_no_trace_and_a_summary_one_no_figures(world):
    world.place("Lurker", (7351, 7351), hidden=True)
    world.place("Ogre", (8462, 8462))
    world.add_combat("lurker", "ogre")
    gm, _, ada, bram = await world.everyone()
    await world.settle()
    for tab in (ada, bram):
        tab.frames.clear()
    world.hub.shared.clear()

    await gm.link("lurker")
    lurker, _ = world.linked("lurker")
    await gm.type_in_bar("lurker", "-1234")
    await gm.edit_actor("lurker", {"system.health.value": 7000})
    await world.until(lambda state: state["characters"][lurker]["bar"]["value"] == 5766)
    await world.table.act("add_condition", targets=[lurker], name="Prone")
    killed = await world.table.act("edit_character", target=lurker, status="dead")
    await world.settle()
    await world.table.act("undo", seq=killed.seq)
    await world.settle()
    assert world.hub.shared == []

    await gm.link("ogre")
    ogre, _ = world.linked("ogre")
    await gm.type_in_bar("ogre", "-2345")
    await world.until(lambda state: state["characters"][ogre]["bar"]["value"] == 6117)
    await world.table.act("damage", targets=[lurker, ogre], amount=1111)
    await world.table.act("add_condition", targets=[ogre], name="Prone")
    await world.icons_show("ogre", "prone")
    await world.settle()
    assert world.cards("takes") == ["Ogre takes damage."] * 2
    assert (world.bar("lurker"), world.bar("ogre")) == (7351, 8462)
    for tab in (ada, bram):
        heard = str(tab.frames)
        assert "Ogre takes damage" in heard
        assert re.findall(rf"(?i)lurker|{re.escape(lurker)}", heard) == []
        assert re.findall(r"(?<![\w.-])(7351|1234|5766|8462|2345|6117|1111|5006)\b", heard) == []


async def test_of_three_unlinked_copies_only_the_one_that_is_hit_changes(world):
    world.place("Goblin", (6, 6), copies=3)
    goblins = ["goblin1", "goblin2", "goblin3"]
    world.add_combat(*goblins)
    gm, aide, *_ = await world.everyone()
    await gm.link(*goblins)
    ids = [world.linked(goblin)[0] for goblin in goblins]
    for key in ids:
        await world.table.act("edit_character", target=key, visibility="full")
    await aide.flush()

    await aide.type_in_bar("goblin2", "-4")
    await world.bar_shows("goblin2", 2)
    await world.table.act("edit_character", target=ids[1], status="dead")
    await world.icons_show("goblin2", "dead")
    await world.settle()
    assert [world.linked(goblin)[1]["bar"]["value"] for goblin in goblins[::2]] == [6, 6]
    assert [world.bar(goblin) for goblin in goblins[::2]] == [6, 6]
    assert [len(world.icons(goblin)) for goblin in goblins] == [0, 1, 0]
    fighters = [world.hub.documents[f"{COMBAT}.Combatant.{goblin}"] for goblin in goblins]
    assert [fighter["defeated"] for fighter in fighters] == [False, True, False]
    assert world.hub.documents["Actor.goblin"]["system"]["health"]["value"] == 6
