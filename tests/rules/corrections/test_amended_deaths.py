"""Correcting whether a hit killed somebody leaves the others' turns and dice alone."""

import random

import pytest

from tests.support.tabletop import seeded

ORDER = ("ada", "goblin", "cleo", "bram")


@pytest.fixture
async def host(start_host):
    return await start_host(chance=seeded(1))


async def line_up(room, order=ORDER):
    gm = await room.gm()
    for place, key in enumerate(order):
        is_monster = key.startswith("goblin")
        sheet = {"max_hp": 12 if is_monster else 500, "dies_at_zero": is_monster}
        await gm.do("add_character", name=key.title(), id=key, sheet=sheet)
        await gm.do("set_initiative", target=key, value=-place)
    return gm


async def press(gm, times=1):
    for _ in range(times):
        await gm.do("next_turn", current=gm.state["turns"]["current"])


def turn(gm):
    return gm.state["clock"]["combat_round"], gm.state["turns"]["current"]


async def test_a_monster_that_should_have_lived_acts_next_and_a_typed_save_stands(host):
    gm = await line_up(await host.room("srd5"))
    await gm.do("damage", targets=["cleo"], amount=500)
    await gm.do("start_combat")
    slip = await gm.do("damage", targets=["goblin"], amount=15)
    await press(gm)
    await gm.do("death_save", actor="cleo", roll=20)
    await press(gm)
    done = await gm.do("amend", seq=slip["seq"], args={"amount": 5})
    assert (done["result"], gm.health("cleo"), turn(gm)) == ({"dropped": []}, 1, (1, "bram"))
    await press(gm)
    assert turn(gm) == (1, "goblin")
    await press(gm)
    assert turn(gm) == (2, "ada")


async def test_it_suffers_its_ongoing_harm_for_each_round_that_has_ended(host):
    gm = await line_up(await host.room("srd5"))
    await gm.do("add_condition", targets=["goblin"], name="Burning", ongoing={"amount": 2})
    await gm.do("start_combat")
    slip = await gm.do("damage", targets=["goblin"], amount=15)
    await press(gm, 7)
    await gm.do("amend", seq=slip["seq"], args={"amount": 5})
    assert (gm.health("goblin"), turn(gm)) == (12 - 5 - 2 * 2, (3, "cleo"))


async def test_a_monster_that_should_have_died_costs_nobody_a_turn(host):
    gm = await line_up(await host.room("srd5"))
    await gm.do("start_combat")
    slip = await gm.do("damage", targets=["goblin"], amount=2)
    await press(gm, 5)
    await gm.do("amend", seq=slip["seq"], args={"amount": 20})
    assert turn(gm) == (2, "goblin")
    await press(gm)
    assert turn(gm) == (2, "cleo")


async def test_a_press_that_names_no_turn_is_only_a_press(host):
    gm = await line_up(await host.room("srd5"))
    await gm.do("start_combat")
    slip = await gm.do("damage", targets=["goblin"], amount=15)
    await gm.do("next_turn")
    await gm.do("amend", seq=slip["seq"], args={"amount": 5})
    assert turn(gm) == (1, "goblin")


@pytest.mark.parametrize("seed", range(6))
async def test_amends_of_deaths_add_up_and_are_undone_over_a_restart(host, seed):
    dice = random.Random(seed)
    heroes, goblins = ["ada", "bram", "cleo"], ["goblin1", "goblin2", "goblin3"]
    room = await host.room("srd5")
    gm = await line_up(room, dice.sample(heroes + goblins, 6))
    await gm.do("add_condition", targets=heroes, name="Burning", ongoing={"dice": "3d10"})
    await gm.do("start_combat")
    hits = {}
    for key in goblins:
        await press(gm, dice.randrange(4))
        kills = dice.random() < 0.5
        hits[(await gm.do("damage", targets=[key], amount=20 if kills else 1))["seq"]] = kills
    await press(gm, dice.randrange(1, 12))

    def untouched():
        return turn(gm), [gm.state["characters"][key] for key in heroes]

    as_played, amends = untouched(), []
    for seq in dice.choices(list(hits), k=4):
        state, hits[seq] = gm.state, not hits[seq]
        done = await gm.do("amend", seq=seq, args={"amount": 20 if hits[seq] else 1})
        amends.append((done["seq"], state))
        assert untouched() == as_played
    await host.restart()
    gm = await room.gm()
    for seq, state in reversed(amends):
        await gm.do("undo", seq=seq)
        assert gm.state == state


async def test_players_learn_nothing_of_a_hidden_monsters_missed_turn(host):
    room = await host.room("srd5")
    gm, watcher = await line_up(room), await room.watcher()
    await gm.do("edit_character", target="goblin", visibility="hidden")
    await gm.do("start_combat")
    slip = await gm.do("damage", targets=["goblin"], amount=15)
    await press(gm, 4)
    await gm.do("amend", seq=slip["seq"], args={"amount": 1})
    await gm.do("undo", seq=gm.seq)
    assert (await watcher.history(after=gm.seq - 2))["events"] == []


async def test_nor_of_an_undo_between_two_hidden_turns(host):
    room = await host.room("srd5")
    gm, watcher = await line_up(room, ("goblin1", "goblin2")), await room.watcher()
    await gm.do("update_characters", targets=["goblin1", "goblin2"], visibility="hidden")
    await gm.do("start_combat")
    await press(gm)
    await gm.do("undo", seq=gm.seq)
    assert (await watcher.history(after=gm.seq - 2))["events"] == []


async def test_a_player_cannot_undo_a_death_once_the_turn_has_passed_it_by(host):
    room = await host.room("srd5", players_may_target="visible")
    gm, ann = await line_up(room), await room.player("Ann")
    await gm.do("start_combat")
    slip = await ann.do("damage", targets=["goblin"], amount=15)
    await gm.do("next_turn", current="ada")
    assert (await ann.act("undo", seq=slip["seq"]))["code"] == "undo_conflict"
