import pytest

from tablewire.rules.games.srd5 import GAME
from tests.support.tabletop import ANN, BEN, Tabletop


def state(table, who):
    return table[who].status, table[who].death_successes, table[who].death_failures


def save(table, who, *rolls, **args):
    for roll in rolls:
        table.do("end_round")
        table.do("death_save", by=ANN, actor=who, roll=roll, **args)


def test_the_defaults_are_the_newer_rules_and_asking_for_saves():
    options = Tabletop("srd5").table.options
    assert (options.edition, options.death_saves) == ("2024", "ask")
    assert GAME.statuses == ("up", "dying", "stable", "dead")


@pytest.mark.parametrize(
    ("temp_hp", "amount", "status"),
    [(0, 5, "up"), (0, 6, "dying"), (0, 17, "dying"), (0, 18, "dead"), (1, 18, "dying")],
)
def test_what_is_left_of_a_hit_kills_if_it_is_the_maximum(table, temp_hp, amount, status):
    ada = table.add("Ada", max_hp=12, hp=6, temp_hp=temp_hp)
    table.do("damage", targets=[ada], amount=amount)
    assert state(table, ada) == (status, 0, 0)


@pytest.mark.parametrize(
    ("owner", "sheet", "status"),
    [
        (None, {}, "dead"),
        (None, {"dies_at_zero": False}, "dying"),
        ("ann", {"dies_at_zero": True}, "dead"),
    ],
)
def test_a_monster_dies_at_zero(table, owner, sheet, status):
    who = table.add("Imp", owner=owner, **sheet)
    table.do("damage", targets=[who], amount=10)
    assert table[who].status == status


def test_one_who_is_given_an_owner_is_no_monster_unless_the_sheet_said_so(table):
    ada, imp = table.add("Ada", owner=None), table.add("Imp", owner=None, dies_at_zero=True)
    table.do("update_characters", targets=[ada, imp], owner="ann")
    assert (table[ada].dies_at_zero, table[imp].dies_at_zero) == (False, True)


@pytest.mark.parametrize("status", ["dying", "stable"])
@pytest.mark.parametrize(
    ("args", "after"),
    [
        ({"amount": 11}, ("dying", 0, 1)),
        ({"amount": 1, "critical": True}, ("dying", 0, 2)),
        ({"parts": [{"amount": 1, "type": "fire"}, {"amount": 1}]}, ("dying", 0, 1)),
        ({"amount": 12}, ("dead", 0, 0)),
    ],
)
def test_damage_at_zero(table, status, args, after):
    ada = table.add("Ada", max_hp=12, hp=0, status=status)
    table.do("damage", targets=[ada], **args)
    assert state(table, ada) == after


def test_a_hit_that_is_wholly_absorbed_or_ignored_fails_no_save(table):
    ada = table.add("Ada", hp=0, temp_hp=5, immunities=["fire"], status="stable")
    table.do("damage", targets=[ada], amount=5, critical=True)
    table.do("damage", targets=[ada], amount=50, type="fire")
    assert state(table, ada) == ("stable", 0, 0)


@pytest.mark.parametrize(
    ("rolls", "after"),
    [
        ([10], ("dying", 1, 0)),
        ([9], ("dying", 0, 1)),
        ([1], ("dying", 0, 2)),
        ([10, 2, 19, 2, 10], ("stable", 0, 0)),
        ([2, 10, 2, 10, 9], ("dead", 2, 3)),
        ([1, 1], ("dead", 0, 3)),
        ([1, 10, 20], ("up", 0, 0)),
    ],
)
def test_death_saves(table, dying, rolls, after):
    save(table, dying, *rolls)
    assert state(table, dying) == after
    assert (table[dying].hp, table[dying].prompts) == (after[0] == "up", [])


def test_a_bonus_counts_but_makes_no_natural_1_or_20(table, dying):
    save(table, dying, 8, 18, bonus="2")
    assert state(table, dying) == ("dying", 2, 0)
    save(table, dying, 1, bonus="15")
    assert state(table, dying) == ("dying", 2, 2)


def test_the_save_is_owed_as_the_turn_starts_and_only_then(table, dying):
    table.do("set_initiative", target=table.add("Bram"), value=15)
    table.do("set_initiative", target=dying, value=5)
    table.do("start_combat")
    assert table.refusal("death_save", actor=dying, roll=10).code == "stale"
    table.do("next_turn")
    assert table.refusal("death_save", by=BEN, actor=dying, roll=10).code == "forbidden"
    table.do("death_save", by=ANN, actor=dying, roll=10)
    table.do("next_turn")
    assert (table.clock.combat_round, table[dying].prompts) == (2, [])


def test_one_who_is_not_in_the_order_owes_it_as_the_round_ends(table, dying):
    table.do("set_initiative", target=table.add("Bram"), value=15)
    table.do("start_combat")
    table.do("next_turn")
    assert [prompt["action"] for prompt in table[dying].prompts] == ["death_save"]


def test_a_save_that_is_left_waiting_is_rolled_when_the_next_is_due(table, dying):
    table.do("end_round")
    table.will_roll(4)
    table.do("end_round")
    assert (state(table, dying), len(table[dying].prompts)) == (("dying", 0, 1), 1)


def test_the_server_can_roll_saves_at_once(table, dying):
    table.set(death_saves="auto")
    table.will_roll(15)
    table.do("end_round")
    assert (state(table, dying), table[dying].prompts) == (("dying", 1, 0), [])


def test_any_healing_wakes_and_clears_the_saves_and_the_prompt(table, dying):
    save(table, dying, 1, 10)
    table.do("end_round")
    table.do("heal", targets=[dying], amount=0)
    assert state(table, dying) == ("dying", 1, 2)
    table.do("heal", targets=[dying], amount=1)
    assert (state(table, dying), table[dying].prompts) == (("up", 0, 0), [])


def test_the_dead_come_back_by_an_edit_and_not_by_healing(table, dying):
    save(table, dying, 1, 1)
    assert table.reason("heal", targets=[dying], amount=5) == "dead"
    table.edit(dying, hp=1)
    assert state(table, dying) == ("up", 0, 0)


@pytest.mark.parametrize("actor", [{}, {"actor": "bram"}])
@pytest.mark.parametrize(("roll", "after"), [(7, ("stable", 0, 0)), (6, ("dying", 0, 1))])
def test_medicine_at_dc_10_stabilises(table, dying, actor, roll, after):
    table.add("Bram")
    save(table, dying, 2)
    result = table.do("stabilize", target=dying, roll=roll, modifier=3, **actor)
    assert (state(table, dying), result) == (after, {"success": roll == 7})


def test_a_kit_needs_no_check_but_someone_able_to_use_it(table, dying):
    bram = table.add("Bram", owner="ben")
    assert table.reason("stabilize", actor=dying, target=dying) == "incapacitated"
    assert table.refusal("stabilize", by=ANN, target=dying).code == "forbidden"
    table.do("stabilize", by=BEN, actor=bram, target=dying, automatic=True)
    table.do("end_round")
    assert (table[dying].status, table[dying].prompts) == ("stable", [])
    assert table.reason("stabilize", actor=bram, target=dying) == "not_dying"


def test_the_stable_regain_a_hit_point_after_1d4_hours(table, dying):
    table.do("advance_time", minutes=30)
    table.do("stabilize", target=dying)
    table.will_roll(3)
    table.do("advance_time", minutes=179)
    assert table[dying].status == "stable"
    table.do("advance_time", minutes=1)
    assert (table[dying].status, table[dying].hp) == ("up", 1)


def test_a_hit_on_the_stable_stops_the_wait(table, dying):
    table.do("stabilize", target=dying)
    table.do("damage", targets=[dying], amount=1)
    table.do("advance_time", minutes=600)
    assert table[dying].status == "dying"


@pytest.mark.parametrize("owner", ["ann", None])
def test_knocking_out_spares_anyone_however_hard_the_blow(table, edition, owner):
    imp = table.add("Imp", owner=owner)
    table.do("damage", targets=[imp], amount=1, knock_out=True)
    assert (table[imp].hp, table[imp].condition_names) == (9, [])
    table.do("damage", targets=[imp], amount=50, knock_out=True)
    left = {"2024": ("up", 1, ["Unconscious"]), "2014": ("stable", 0, [])}[edition]
    assert (table[imp].status, table[imp].hp, table[imp].condition_names) == left


@pytest.mark.parametrize("edition", ["2024"])
@pytest.mark.parametrize(
    ("action", "args"),
    [
        ("heal", {"targets": ["ada"], "amount": 1}),
        ("stabilize", {"target": "ada", "roll": 10}),
        ("short_rest", {"actor": "ada"}),
        ("long_rest", {"targets": ["ada"]}),
        ("advance_time", {"minutes": 1}),
    ],
)
def test_what_brings_round_one_who_is_knocked_out(table, ada, action, args):
    table.do("damage", targets=[ada], amount=12, knock_out=True)
    table.do("advance_time", minutes=59)
    table.do("stabilize", target=ada, roll=9)
    assert table[ada].condition_names == ["Unconscious"]
    table.do(action, **args)
    assert table[ada].condition_names == []


@pytest.mark.parametrize("edition", ["2024"])
def test_one_who_is_knocked_out_and_then_felled_wakes_when_healed(table, ada):
    table.do("damage", targets=[ada], amount=12, knock_out=True)
    table.do("damage", targets=[ada], amount=1)
    assert table[ada].status == "dying"
    table.do("heal", targets=[ada], amount=2)
    assert (table[ada].status, table[ada].condition_names) == ("up", [])
