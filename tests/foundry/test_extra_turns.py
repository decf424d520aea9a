"""Rows of the tracker for which the room's order has no place."""

import pytest

from tests.foundry.tab import COMBAT
from tests.foundry.test_turns import fight


async def nobodys_turn(world, number, token):
    await world.hub.until(world.tracker, (number, token))
    await world.settle()
    state = world.table.state
    assert (state["clock"]["combat_round"], state["turns"]["current"]) == (number, None)
    assert world.tracker() == (number, token)


async def test_the_turn_after_an_unlinked_combatant_begins_only_when_it_comes(world):
    gm, phone = await fight(world, "wolf", ada=20, wolf=15, ogre=10)
    await world.table.act("add_condition", targets=["ogre"], name="Acid", ongoing={"amount": 3})
    await world.turn_is(1, "ada")
    await phone.act("next_turn")
    await nobodys_turn(world, 1, "wolf")
    assert world.bar("ogre") == 20
    await gm.tracker("nextTurn")
    await world.turn_is(1, "ogre")
    assert world.bar("ogre") == 17

    await gm.tracker("previousTurn")
    await nobodys_turn(world, 1, "wolf")
    assert world.bar("ogre") == 20


@pytest.mark.parametrize(("unlinked", "initiative"), [(["wolf"], 5), ([], None)])
async def test_the_round_waits_for_a_last_row_that_the_room_lacks(world, unlinked, initiative):
    gm, phone = await fight(world, *unlinked, ada=20, wolf=initiative)
    await world.turn_is(1, "ada")
    for number in (1, 2):
        await phone.act("next_turn")
        await nobodys_turn(world, number, "wolf")
        await gm.tracker("nextTurn")
        await world.turn_is(number + 1, "ada")
    events, _ = await world.table.history(limit=500)
    ends = [event for event in events if event["kind"] == "round_ended"]
    assert [end["data"]["round"] for end in ends if end["status"]["state"] == "stands"] == [1, 2]


@pytest.mark.parametrize("ogre", [10, 25])
async def test_a_turn_that_is_ended_in_both_places_leaves_the_unlinked_theirs(world, ogre):
    gm, phone = await fight(world, "wolf", ada=20, wolf=15, ogre=ogre)
    await world.settle()
    if ogre > 20:
        await gm.tracker("nextTurn")
    await world.turn_is(1, "ada")
    await gm.cut()
    await phone.act("next_turn")
    await gm.tracker("nextTurn")
    await gm.mend()
    await nobodys_turn(world, 1, "wolf")


async def test_a_round_that_the_gm_ends_in_the_room_stays_ended(world):
    gm, _ = await fight(world, "wolf", ada=20, wolf=15)
    await world.turn_is(1, "ada")
    await world.table.act("end_round")
    await world.hub.until(world.tracker, (1, "wolf"))
    await gm.tracker("nextTurn")
    await world.turn_is(2, "ada")
    assert len(await world.happened("round_ended")) == 1


async def test_each_of_an_actors_rows_gets_its_turn(world):
    await fight(world, boss=20, ada=15, bram=5)
    await world.turn_is(1, "boss")
    for token, initiative in (("boss", 10), ("ada", 1)):
        row = {"actor": world.uuid(token), "defeated": False, "initiative": initiative}
        world.hub.change("create", f"{COMBAT}.Combatant.{token}2", source=row)
    for row in ("ada", "boss2", "bram", "ada2"):
        await world.table.act("next_turn")
        await world.hub.until(world.tracker, (1, row))
        await world.settle()
        state = world.table.state
        assert (state["clock"]["combat_round"], state["turns"]["current"]) == (1, row.rstrip("2"))
    await world.table.act("next_turn")
    await world.turn_is(2, "boss")
    # Of the two presses that were taken back, only the one that ended the round had a card.
    assert len(world.cards("is undone")) == 1
