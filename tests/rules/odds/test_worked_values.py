"""Odds that can be worked out by hand."""

from fractions import Fraction
from itertools import product
from math import comb

import pytest

from tablewire.protocol import BadArgs, LimitReached, RuleViolation, Stale
from tests.support.tabletop import Tabletop


def exactly(table, action, key, **args):
    odds = table.odds(action, **args)
    assert odds["exact"]
    assert "samples" not in odds
    return odds["characters"][key]


@pytest.mark.parametrize("death_saves", ["ask", "auto"])
def test_one_with_two_marks_dies_as_the_round_ends_nine_times_in_twenty(table, death_saves):
    table.set(death_saves=death_saves)
    table.edit("ada", health=0, closer_to_death=2)
    ada = {"status": {"up": 0.05, "dying": 0.5, "dead": 0.45}, "value": {"0": 0.95, "1": 0.05}}
    assert table.odds("end_round") == {"exact": True, "characters": {"ada": ada}}


def test_five_rounds_of_dying_go_on_although_the_round_is_guarded(table):
    table.edit("ada", health=0, closer_to_death=2)
    status = exactly(table, "end_round", "ada", repeat=5, round=1)["status"]
    assert status == pytest.approx({"up": 0.05 * 31 / 16, "dying": 1 / 32, "dead": 0.45 * 31 / 16})
    with pytest.raises(Stale):
        table.odds("end_round", round=7)


def test_dice_come_by_their_totals(table):
    values = exactly(table, "damage", "ada", targets=["ada"], dice="2d6-2")["value"]
    assert values == pytest.approx(
        {str(12 - total): (6 - abs(7 - total)) / 36 for total in range(2, 13)}
    )


@pytest.mark.parametrize(
    ("dice", "worth"),
    [("(1d4+1d6)/2", lambda a, b: (a + b) // 2), ("1d4*1d6-3", lambda a, b: max(a * b - 3, 0))],
)
def test_any_sum_is_as_likely_as_its_dice_make_it(table, dice, worth):
    left = [str(max(10 - worth(a, b), 0)) for a, b in product(range(1, 5), range(1, 7))]
    values = exactly(table, "damage", "ada", targets=["ada"], dice=dice)["value"]
    assert values == pytest.approx({value: left.count(value) / 24 for value in left})


def test_one_roll_serves_all_targets_and_halves(table):
    odds = table.odds("damage", targets=["ada", "bram"], dice="1d4", halved=["bram"])["characters"]
    assert odds["bram"]["value"] == {"8": 0.25, "9": 0.5, "10": 0.25}
    assert odds["ada"]["value"] == dict.fromkeys("6789", 0.25)


def test_an_attack_with_8d6_is_exact(table):
    table.edit("bram", max_health=100, health=100)
    values = exactly(table, "attack", "bram", actor="ada", target="bram", dice="8d6")["value"]
    plain_hit = Fraction(sum(range(2, 20)), 400)
    assert values["100"] == pytest.approx(float(1 - plain_hit - Fraction(1, 20)))
    assert values["92"] == pytest.approx(float(plain_hit / 6**8))
    assert values["4"] == pytest.approx(1 / 20 / 6**16, rel=1e-9, abs=0)


def test_typed_dice_stay_and_a_critical_hit_rolls_the_rest(table):
    args = {"actor": "ada", "target": "bram", "dice": "1d2", "rolls": [2], "defence_roll": 20}
    values = exactly(table, "attack", "bram", **args)["value"]
    assert values == {"6": 0.025, "7": 0.025, "10": 0.95}


def test_dice_that_count_singly_are_not_taken_by_their_total(table):
    table.edit("ada", max_health=20, health=1)
    values = exactly(table, "short_rest", "ada", actor="ada", energy_die="lowest")["value"]
    assert values["13"] == pytest.approx(16 / 216)


def test_a_soak_of_ten_cards_is_exact_and_tells_its_cost():
    table = Tabletop("c22")
    table.add("Ada", max_health=10)
    table.do("damage", targets=["ada"], amount=10)
    ada = exactly(table, "soak", "ada", actor="ada", amount=10)
    # All is soaked unless the Black Joker comes first: before 10 plain cards, or 8 and the Red.
    places = [(red, black) for red in range(22) for black in range(22) if red != black]
    whole = sum(black > (8 if red <= 8 else 9) for red, black in places) / len(places)
    assert ada["value"] == pytest.approx({"10": whole, "9": 1 - whole})
    assert 7 < ada["expected"]["cards_lost"] < 10


def test_a_soak_of_one_card_costs_it_unless_the_red_joker_comes_first():
    table = Tabletop("c22")
    table.add("Ada", max_health=10)
    table.do("damage", targets=["ada"], amount=5)
    cost = exactly(table, "soak", "ada", actor="ada", amount=1)["expected"]
    assert cost == pytest.approx({"cards_lost": 20 / 21})


def test_a_choice_is_left_open_and_said_to_be():
    table = Tabletop("c22")
    table.add("Ada", max_health=10)
    ada = exactly(table, "damage", "ada", targets=["ada"], amount=30)
    assert (ada["status"], ada["undecided"]) == ({"up": 1}, 1)


def test_a_card_that_draws_again_for_ever_still_has_exact_odds():
    table = Tabletop("aal")
    table.add("Ada")
    assert table.odds("draw", actor="ada", pool=0)["exact"]


@pytest.mark.parametrize("has_acted", [False, True])
def test_a_whole_round_has_one_save_wherever_the_turn_stands(has_acted):
    table = Tabletop("srd5")
    for name, initiative in (("Ogre", 20), ("Ada", 15), ("Bram", 10)):
        table.do("set_initiative", target=table.add(name, max_hp=10), value=initiative)
    table.do("start_combat")
    for _ in range(2 * has_acted):
        table.do("next_turn")
    table.do("damage", targets=["ada"], amount=10)
    table.edit("ada", death_failures=2)
    assert table.odds("end_round")["characters"] == {}
    for only in (None, ("ada",)):
        one = exactly(table, "end_round", "ada", whole_round=True, only=only)["status"]
        assert one == {"up": 0.05, "dying": 0.5, "dead": 0.45}
        three = exactly(table, "end_round", "ada", whole_round=True, only=only, repeat=3)["status"]
        assert three["dead"] == pytest.approx(0.45 * (1 + 0.5 + 0.25))


def test_a_whole_round_has_the_harm_of_a_turn(table):
    for key, initiative in (("bram", 2), ("ada", 1)):
        table.do("set_initiative", target=key, value=initiative)
    table.do("start_combat")
    table.do("add_condition", targets=["ada"], name="Burning", ongoing={"dice": "1d2"})
    values = exactly(table, "end_round", "ada", whole_round=True, repeat=4)["value"]
    assert values == {str(6 - twos): comb(4, twos) / 16 for twos in range(5)}


def test_a_repeat_on_the_dead_does_nothing(table):
    table.add("Rat", owner=None, max_health=2, dies_at_zero=True)
    status = exactly(table, "damage", "rat", targets=["rat"], dice="1d2", repeat=3)["status"]
    assert status == {"dead": 1}


def test_a_save_that_another_owes_is_not_part_of_it(table):
    table.set(death_saves="ask")
    table.edit("ada", health=0)
    table.do("end_round")
    assert list(table.odds("damage", targets=["bram"], amount=1)["characters"]) == ["bram"]


@pytest.fixture
def owing():
    """Ada is dying by the fifth edition, with two failures and a save still to roll."""
    table = Tabletop("srd5")
    table.add("Bram")
    table.add("Ada", hp=0, death_failures=2)
    table.do("end_round")
    return table


def test_a_save_that_was_owed_already_is_no_part_of_one_action(owing):
    sure = {"status": {"dying": 1}, "value": {"0": 1}}
    assert exactly(owing, "grant_temporary", "ada", targets=["ada"], amount=5) == sure
    aided = exactly(owing, "stabilize", "ada", actor="bram", target="ada")
    assert aided == sure | {"status": {"dying": 0.45, "stable": 0.55}}


def test_a_save_that_was_owed_already_is_rolled_as_rounds_pass(owing):
    for key, initiative in (("bram", 2), ("ada", 1)):
        owing.do("set_initiative", target=key, value=initiative)
    owing.do("start_combat")
    assert exactly(owing, "end_round", "ada")["status"]["dead"] == 0.45
    assert exactly(owing, "end_round", "ada", whole_round=True)["status"]["dead"] == 0.675


def test_too_many_ways_are_sampled(table):
    table.edit("ada", max_health=10_000, health=10_000)
    odds = table.odds("damage", targets=["ada"], dice="20d100")
    assert not odds["exact"]
    assert odds["samples"] >= 500
    values = odds["characters"]["ada"]["value"]
    assert sum(values.values()) == pytest.approx(1)
    assert sum(int(value) * p for value, p in values.items()) == pytest.approx(
        10_000 - 1_010, abs=20
    )


@pytest.mark.slow
def test_what_is_too_long_even_to_sample_is_refused(table):
    table.do("add_character", name="Rat", count=400, sheet={"max_health": 900})
    with pytest.raises(LimitReached, match="name fewer characters"):
        table.odds("damage", targets=list(table.table.characters), dice="8d6", repeat=5)


def test_what_the_action_refuses_the_odds_refuse(table):
    table.do("edit_character", target="ada", status="dead")
    with pytest.raises(RuleViolation, match="Ada is dead"):
        table.odds("damage", targets=["ada"], dice="1d6")
    with pytest.raises(BadArgs, match="preview it"):
        table.odds("undo", seq=1)
    with pytest.raises(BadArgs, match="only for end_round"):
        table.odds("start_combat", whole_round=True)
