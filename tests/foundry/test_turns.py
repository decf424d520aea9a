"""Foundry's tracker and the room's turns."""

from tests.foundry.tab import COMBAT


async def fight(world, *unlinked, **initiatives):
    """Start a fight. Ada plays on a phone, which is given with the GM's tab."""
    phone = await world.room.player("Ada")
    for token in initiatives:
        if token in unlinked:
            world.place(token.title())
        else:
            await world.character(token.title(), 20)
    await world.table.act("edit_character", target="ada", owner=phone.seat["id"])
    world.add_combat(**initiatives)
    gm = await world.gm()
    await gm.tracker("startCombat")
    return gm, phone


async def test_the_tracker_gives_the_order_and_the_turn_and_a_phone_moves_it(world):
    gm, phone = await fight(world, ogre=9, bram=15, ada=15)
    await world.turn_is(1, "ada")
    await phone.wait_for(lambda state: state["turns"]["current"] == "ada")
    assert phone.state["turns"]["order"] == ["ada", "bram", "ogre"]

    await phone.act("next_turn")
    await world.turn_is(1, "bram")
    for button, number, token in (
        ("nextTurn", 1, "ogre"),
        ("previousTurn", 1, "bram"),
        ("nextTurn", 1, "ogre"),
        ("nextTurn", 2, "ada"),
    ):
        await gm.tracker(button)
        await world.turn_is(number, token)
    for _ in range(3):
        await world.table.act("next_turn")
    await world.turn_is(3, "ada")
    assert len(await world.happened("round_ended")) == 2


async def test_a_turn_that_is_ended_in_both_places_at_once_ends_one_round(world):
    gm, phone = await fight(world, ogre=12, ada=3)
    await world.turn_is(1, "ogre")
    await gm.tracker("nextTurn")
    await world.turn_is(1, "ada")
    await gm.cut()
    await phone.act("next_turn")
    await gm.tracker("nextTurn")
    await gm.mend()
    await world.turn_is(2, "ogre")
    assert len(await world.happened("round_ended")) == 1


async def test_a_combatant_who_is_not_linked_keeps_their_turn(world):
    gm, phone = await fight(world, "wolf", "rat", ada=20, wolf=15, ogre=10, rat=5)
    await world.turn_is(1, "ada")
    await phone.act("next_turn")
    await world.hub.until(world.tracker, (1, "wolf"))
    await gm.tracker("nextTurn")
    await world.turn_is(1, "ogre")
    await gm.tracker("nextTurn")
    await world.room_shows(lambda: world.table.state["turns"]["current"], None)
    assert world.tracker() == (1, "rat")
    await gm.tracker("nextTurn")
    await world.turn_is(2, "ada")
    assert len(await world.happened("round_ended")) == 1


async def test_initiative_from_a_phone_reaches_the_tracker_and_leaving_it_leaves_the_order(world):
    _, phone = await fight(world, ogre=-5, ada=None)
    await world.turn_is(1, "ogre")
    await phone.act("roll_initiative", targets=["ada"])
    rolled = phone.state["characters"]["ada"]["initiative"]
    combatant = f"{COMBAT}.Combatant.ada"
    await world.hub.until(lambda: world.hub.documents[combatant]["initiative"], rolled)
    await world.settle()
    # The ogre's turn goes on, though its row has moved down.
    await world.turn_is(1, "ogre")
    world.hub.change("delete", combatant)
    await world.room_shows(lambda: world.table.state["turns"]["order"], ["ogre"])


async def test_a_token_that_is_deleted_leaves_the_order(world):
    _, phone = await fight(world, ada=20, goblin=15, ogre=10)
    await world.table.act("add_character", name="Guest", id="guest")
    await world.table.act("set_initiative", target="guest", value=1)
    await world.turn_is(1, "ada")
    for uuid in ("Scene.field.Token.goblin", "Actor.goblin", f"{COMBAT}.Combatant.goblin"):
        world.hub.change("delete", uuid)
    await world.room_shows(lambda: world.table.state["turns"]["order"], ["ada", "ogre", "guest"])
    await phone.act("next_turn")
    await world.turn_is(1, "ogre")
