import random

import pytest
from attrs import evolve

from tests.support.tabletop import ANN, BEN, WATCHER, Tabletop, seeded


@pytest.fixture
def fight(table):
    """Ada (Ann's), the Ogre and Bram (Ben's), in that order. It is Ada's turn."""
    for name, owner, value in [("Bram", "ben", 5), ("Ada", "ann", 15), ("Ogre", None, 10)]:
        table.do("set_initiative", target=table.add(name, owner=owner), value=value)
    table.do("start_combat")
    return table


def turns(table, viewer=None):
    return (table.view(viewer) if viewer else table.view())["turns"]


def next_turns(table, count):
    found = []
    for _ in range(count):
        table.do("next_turn")
        found.append(turns(table)["current"])
    return found


def test_the_highest_goes_first_and_the_last_turn_ends_the_round_once(fight):
    assert turns(fight) == {"order": ["ada", "ogre", "bram"], "current": "ada", "acted": {"ada": 1}}
    assert next_turns(fight, 3) == ["ogre", "bram", "ada"]
    assert (fight.said(), fight.clock.round) == (["Round 1 ends.", "Ada has the turn."], 2)


def test_ties_keep_their_order_and_a_fraction_breaks_one(fight):
    fight.do("set_initiative", target="ogre", value=5)
    assert turns(fight)["order"] == ["ada", "bram", "ogre"]
    fight.do("set_initiative", target="ogre", value=5.5)
    assert turns(fight)["order"] == ["ada", "ogre", "bram"]


def test_an_end_round_sent_directly_gives_the_turn_to_the_first(fight):
    fight.do("next_turn")
    fight.do("end_round")
    assert (turns(fight)["current"], fight.clock.combat_round) == ("ada", 2)


def test_two_presses_count_once_even_for_a_lone_fighter(fight):
    fight.do("next_turn", round=1, current="ada")
    assert fight.refusal("next_turn", round=1, current="ada").code == "stale"
    for key in ("ada", "bram"):
        fight.do("set_initiative", target=key, value=None)
    fight.do("next_turn", round=1, current="ogre")
    assert fight.refusal("next_turn", round=1, current="ogre").code == "stale"


def test_a_player_ends_only_their_own_turn(fight):
    assert fight.refusal("next_turn", by=BEN).code == "forbidden"
    fight.do("next_turn", by=ANN)
    assert turns(fight)["current"] == "ogre"


def test_the_dead_are_skipped(fight):
    fight.do("edit_character", target="ogre", status="dead")
    assert next_turns(fight, 2) == ["bram", "ada"]


def test_set_turn_costs_nobody_their_turn(fight):
    fight.do("set_turn", target="bram")
    assert next_turns(fight, 2) == ["ogre", "ada"]
    assert fight.reason("set_turn", target=fight.add("Cleo")) == "not_in_order"


def test_the_turn_can_be_given_to_nobody(fight):
    fight.do("set_turn", target=None)
    assert turns(fight)["current"] is None
    assert next_turns(fight, 1) == ["ogre"]


def test_a_second_fight_counts_from_one_and_has_a_fresh_order(fight):
    next_turns(fight, 6)
    fight.do("end_combat")
    assert turns(fight) == {"order": [], "current": None, "acted": {}}
    assert fight.reason("next_turn") == "not_in_combat"
    fight.do("start_combat")
    assert (fight.clock.round, fight.clock.combat_round) == (3, 1)
    fight.do("end_round")
    assert fight.said() == ["Round 1 ends."]


def test_a_hidden_characters_id_reaches_no_player(fight):
    fight.do("add_condition", targets=["ada"], name="Held", until={"turn_of": "ogre", "at": "end"})
    fight.do("edit_character", target="ogre", visibility="hidden")
    fight.do("next_turn")
    for viewer in (ANN, WATCHER):
        assert turns(fight, viewer) == {
            "order": ["ada", "bram"],
            "current": None,
            "acted": {"ada": 1},
        }
        assert "ogre" not in str([fight.view(viewer), fight.ops(viewer), fight.events(viewer)])
    right, wrong = (fight.refusal("next_turn", by=ANN, current=key) for key in ("ogre", "nobody"))
    assert (right.code, right.message) == (wrong.code, wrong.message)


@pytest.mark.parametrize("seed", range(5))
def test_whatever_is_done_in_mid_round_each_has_one_turn(seed):
    table, chance = Tabletop("soc", seeded(seed)), random.Random(seed)
    names = (f"N{number}" for number in range(1000))
    table.do("start_combat")
    had, rounds = [], 0
    for _ in range(300):
        key = chance.choice([*table.table.characters] or [table.add(next(names))])
        action, args = chance.choice(
            [
                ("set_initiative", {"value": chance.choice([None, 1, 2, 2, 3])}),
                ("set_initiative", {"value": chance.randint(1, 9)}),
                ("edit_character", {"visibility": chance.choice(["hidden", "full"])}),
                ("edit_character", {"status": "dead"}) if chance.random() < 0.2 else ("add", {}),
                ("remove_character", {}),
                ("next_turn", {}),
                ("next_turn", {}),
            ]
        )
        if action == "add":
            table.do("set_initiative", target=table.add(next(names)), value=chance.randint(1, 9))
        elif action != "next_turn":
            table.do(action, target=key, **args)
        else:
            living = {key for key in turns(table)["order"] if table[key].status != "dead"}
            table.do("next_turn")
            if "round_ended" in [event["kind"] for event in table.events()]:
                assert living <= set(had)
                had, rounds = [], rounds + 1
            if current := turns(table)["current"]:
                assert current not in had
                had.append(current)
    assert rounds > 5


def test_a_games_hooks_run_as_each_turn_starts_and_ends(fight):
    calls = []
    fight.game = evolve(
        fight.game,
        start_turn=lambda play, who: calls.append(f"start {who.id}"),
        end_turn=lambda play, who: calls.append(f"end {who.id}"),
    )
    fight.do("next_turn")
    fight.do("end_round")
    fight.do("end_combat")
    assert calls == ["end ada", "start ogre", "end ogre", "start ada", "end ada"]


def test_the_patch_of_a_turn_does_not_grow_with_the_order(table):
    ids = table.do("add_character", name="Rat", count=60)["ids"]
    table.do("roll_initiative", targets=ids)
    table.do("start_combat")
    sizes = set()
    for _ in range(61):
        table.do("next_turn")
        sizes.add(len(table.ops()))
    assert sizes == {2, 4}


def test_sides_take_turns_as_the_gm_says(table):
    ids = [table.add("Ogre", owner=None), table.add("Ada")]
    table.do("roll_initiative", targets=ids)
    assert turns(table)["order"] == ["ada", "ogre"]
    table.do("roll_initiative", targets=ids, first="others")
    assert turns(table)["order"] == ["ogre", "ada"]
    assert table.reason("roll_initiative", by=ANN, targets=["ada"]) == "has_initiative"


def test_an_unclaimed_hero_is_on_the_players_side(table):
    ids = [table.add("Ogre", owner=None), table.add("Ada")]
    ids += table.do("add_character", name="Bram", id="bram", claimable=True)["ids"]
    table.do("roll_initiative", targets=ids, first="others")
    assert [table[key].initiative for key in ids] == [2, 1, 1]


def test_copies_of_a_monster_share_a_roll(table):
    table.game = evolve(table.game, actions=table.game.actions[:2])
    goblins = table.do("add_character", name="Goblin", count=3)["ids"]
    ids = [*goblins, table.add("Ogre", owner=None), table.add("Ada")]
    table.will_roll(12, 7)
    table.do("roll_initiative", targets=ids, share=True, modifier=1, rolls={"ada": 19})
    assert [table[key].initiative for key in ids] == [13, 13, 13, 8, 20]


def test_a_shared_roll_does_not_give_away_a_hidden_copy(table):
    hidden = table.do("add_character", name="Goblin 2", visibility="hidden")["ids"]
    seen = table.do("add_character", name="Goblin", visibility="full")["ids"]
    table.do("roll_initiative", targets=hidden + seen, share=True)
    assert table.said(WATCHER) == ["Goblin has an initiative of 1: on the side that follows."]


async def test_turns_are_undone_amended_and_kept_over_a_restart(host, room, gm):
    await gm.do("add_character", name="Ogre", id="ogre")
    await gm.do("set_initiative", target="ada", value=3)
    wrong = await gm.do("set_initiative", target="ogre", value=1)
    await gm.do("start_combat")
    passed = await gm.do("next_turn", current="ada")
    await gm.do("undo", seq=passed["seq"])
    assert gm.state["turns"] == {"order": ["ada", "ogre"], "current": "ada", "acted": {"ada": 1}}
    await gm.do("next_turn", current="ada")
    await gm.do("amend", seq=wrong["seq"], args={"value": 10.5})
    assert (gm.state["turns"]["order"], gm.state["turns"]["current"]) == (["ogre", "ada"], "ada")
    await host.restart()
    assert (await room.gm()).state == gm.state


def test_a_whole_initiative_is_told_without_a_decimal_point(table):
    (key,) = table.do("add_character", name="Imp")["ids"]
    table.do("set_initiative", target=key, value=20.0)
    assert table.said() == ["Imp has an initiative of 20."]
