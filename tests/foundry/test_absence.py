"""World time, and what waits while Foundry or the room is out of reach."""

from playwright.async_api import expect


async def test_world_time_moves_the_rooms_clock_if_it_is_set_to(world):
    gm = await world.gm()

    async def minutes_after(script):
        await gm.run(script)
        await world.settle()
        return world.table.state["clock"]["minutes"]

    assert await minutes_after("game.time.advance(7200)") == 0
    assert await minutes_after("game.settings.set('tablewire', 'worldTime', true)") == 0
    assert await minutes_after("game.time.advance(630)") == 10
    # Time that is turned back, or that has passed in the room already, does not pass again.
    assert await minutes_after("game.time.advance(-300)") == 10
    await world.table.act("advance_time", minutes=60)
    assert await minutes_after("game.time.advance(300 + 3600 + 30)") == 71
    assert world.cards() == []


async def test_a_long_absence_arrives_as_one_card(world):
    await world.character("Ada", 100)
    await world.character("Ogre", 77, visibility="summary")
    await world.character("Lurker", visibility="hidden")
    gm = await world.gm()
    slip = await world.table.act("damage", targets=["ada"], amount=9)
    await world.settle()
    await gm.cut()
    await world.table.act("undo", seq=slip.seq)
    for target in ["ada"] * 30 + ["ogre", "lurker"]:
        await world.table.act("damage", targets=[target], amount=1)
    await world.table.act("end_round")
    await gm.mend()
    await world.settle()
    _, summary = world.cards()
    assert summary.startswith("33 actions")
    assert all(words in summary for words in ("Rounds ended: 1", "Ada: 70 / 100", "Ogre"))
    assert not any(secret in summary for secret in ("76", "Lurker"))
    await expect(gm.card("takes 9")).to_contain_text("Undone")

    await gm.reload()
    await world.table.act("heal", targets=["ada"], amount=2)
    await world.bar_shows("ada", 72)
    await world.settle()
    assert len(world.cards()) == 3


async def test_a_hit_that_is_typed_while_the_room_is_out_of_reach_lands_once(world):
    await world.character("Ada")
    gm = await world.gm()
    await gm.cut()
    await gm.type_in_bar("ada", "-3")
    await gm.is_told("will be sent when it is back: Damage 3 (Ada)")
    assert world.bar("ada") == 10
    await gm.reload()
    await world.bar_shows("ada", 7)
    assert len(await world.happened("damage")) == 1
