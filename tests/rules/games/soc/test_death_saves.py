import pytest

from tests.support.tabletop import ANN


@pytest.fixture
def ada(table):
    return table.add("Ada", health=0)


@pytest.fixture
def owing(table, ada):
    """Ada is Dying with two marks, and owes a save."""
    table.set(death_saves="ask")
    table.edit(ada, closer_to_death=2)
    table.do("end_round")
    return ada


@pytest.mark.parametrize(("roll", "marks"), [(1, 2), (2, 1), (9, 1), (10, 0), (19, 0)])
def test_a_save_is_a_bare_d20(table, ada, roll, marks):
    table.edit(ada, skills={"Will": 10, "Might": 10})
    table.will_roll(roll)
    table.do("end_round")
    assert (table[ada].status, table[ada].closer_to_death) == ("dying", marks)


def test_a_twenty_wakes_with_a_permanent_health_card(table, ada):
    table.edit(ada, closer_to_death=2)
    table.do("end_round", saves={ada: 20})
    assert (table[ada].status, table[ada].health, table[ada].max_health) == ("up", 1, 6)
    assert table[ada].closer_to_death == 2


def test_a_one_with_one_mark_is_death(table, ada):
    table.edit(ada, closer_to_death=1)
    table.do("end_round", saves={ada: 1})
    assert table[ada].status == "dead"


def test_saves_of_9_10_19_and_2_leave_two_marks(table, ada):
    for roll in (9, 10, 19, 2):
        table.do("end_round", saves={ada: roll})
    assert (table[ada].status, table[ada].closer_to_death) == ("dying", 2)


def test_a_creature_saves_in_the_round_in_which_it_fell(table):
    bram = table.add("Bram")
    table.do("damage", targets=[bram], amount=5)
    table.will_roll(5)
    table.do("end_round")
    assert table[bram].closer_to_death == 1


def test_the_stable_roll_no_saves(table):
    table.add("Bram", health=0, status="stable")
    table.do("end_round")
    assert table.said() == ["Round 1 ends."]


def test_a_roll_is_in_the_events_data_and_marked_if_typed(table, ada):
    table.will_roll(11)
    table.do("end_round")
    assert table.events()[1]["data"]["rolls"] == [{"sides": 20, "value": 11, "typed": False}]
    table.do("end_round", saves={ada: 12})
    assert table.events()[1]["data"]["rolls"] == [{"sides": 20, "value": 12, "typed": True}]


def test_a_typed_die_that_nobody_could_need_is_refused(table):
    bram = table.add("Bram")
    assert table.fault("end_round", saves={bram: 5}) == "saves"
    assert table.fault("end_round", bleed_rolls={bram: 2}) == "bleed_rolls"


def test_under_ask_a_save_waits_for_its_owner(table, owing):
    (prompt,) = table[owing].prompts
    assert (prompt["action"], prompt["args"]) == (
        "death_save",
        {"actor": owing, "prompt": prompt["id"]},
    )
    table.do(prompt["action"], by=ANN, **prompt["args"], roll=15)
    assert (table[owing].prompts, table[owing].status) == ([], "dying")
    assert table.refusal("death_save", **prompt["args"]).code == "stale"
    assert table.refusal("death_save", actor=owing).code == "stale"


def test_under_ask_a_typed_save_needs_no_prompt(table, ada):
    table.set(death_saves="ask")
    table.do("end_round", saves={ada: 4})
    assert (table[ada].prompts, table[ada].closer_to_death) == ([], 1)


def test_an_owed_save_is_rolled_before_the_next_round_ends(table, owing):
    (old,) = table[owing].prompts
    table.will_roll(12)
    table.do("end_round")
    (new,) = table[owing].prompts
    assert new["id"] != old["id"]


@pytest.mark.parametrize("action", ["heal", "damage", "stabilize", "tend", "attack"])
def test_an_owed_save_comes_first_and_its_death_is_no_refusal(table, owing, action):
    bram = table.add("Bram")
    args = {"targets": [owing], "amount": 3}
    if action not in ("heal", "damage"):
        args = {"actor": bram, "target": owing, "roll": 18}
    table.will_roll(2)
    table.do(action, **args, **({"dice": "1d6"} if action == "attack" else {}))
    assert (table[owing].status, table[owing].health) == ("dead", 0)
    assert (table[owing].closer_to_death, table[owing].prompts) == (3, [])


def test_one_who_wakes_on_an_owed_save_takes_the_hit_on_health(table, owing):
    table.will_roll(20)
    table.do("damage", targets=[owing], amount=1)
    assert (table[owing].status, table[owing].closer_to_death) == ("dying", 2)


def test_one_who_wakes_on_an_owed_save_needs_no_stabilising(table, owing):
    bram = table.add("Bram")
    table.will_roll(20)
    table.do("stabilize", actor=bram, target=owing)
    assert table[owing].status == "up"


def test_damage_that_is_no_hit_leaves_the_save_owed(table, owing):
    table.do("damage", targets=[owing], amount=1, attack=False)
    assert len(table[owing].prompts) == 1


@pytest.mark.parametrize(
    "edit", [{"status": "dead"}, {"status": "stable"}, {"sheet": {"health": 1}}]
)
def test_the_prompt_goes_when_the_gm_ends_the_dying(table, owing, edit):
    table.do("edit_character", target=owing, **edit)
    assert table[owing].prompts == []
