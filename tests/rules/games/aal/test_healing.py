import pytest

from tests.support.tabletop import ANN


def hurt(table, amount, kind="lethal"):
    table.do("damage", targets=["ada"], amount=amount, kind=kind)


def treat(table, successes, **args):
    table.do("medicine", target="ada", successes=successes, **args)


def injuries(table):
    return [(i["bruising"], i["lethal"], i["treated"]) for i in table["ada"].injuries]


def bruising_after(table, minutes):
    table.do("advance_time", minutes=minutes)
    return table["ada"].bruising


def rest(table):
    table.do("set_resting", targets=["ada"], resting=True)


@pytest.mark.parametrize(("resting", "left"), [(False, 2), (True, 0)])
def test_half_an_hour_heals_two_bruising_or_four_when_resting(table, ada, resting, left):
    hurt(table, 4, "bruising")
    table.do("set_resting", by=ANN, targets=[ada], resting=resting)
    assert bruising_after(table, 30) == left


def test_the_15_minutes_count_from_the_first_bruising_and_heal_the_oldest(table, ada):
    table.do("advance_time", minutes=10)
    hurt(table, 1, "bruising")
    table.do("advance_time", minutes=10)
    hurt(table, 2, "bruising")
    assert (table[ada].next_change, table[ada].next_change_at) == ("heals", 25)
    assert [bruising_after(table, 4), bruising_after(table, 1)] == [3, 2]
    assert injuries(table) == [(2, 0, False)]


def test_only_a_whole_15_minutes_of_rest_heal_two(table, ada):
    hurt(table, 6, "bruising")
    table.do("advance_time", minutes=1)
    rest(table)
    assert bruising_after(table, 14) == 5
    table.do("advance_time", minutes=5)
    rest(table)
    assert bruising_after(table, 10) == 3


@pytest.mark.parametrize(
    ("action", "args"),
    [
        ("damage", {"targets": ["ada"], "amount": 1, "kind": "bruising"}),
        ("draw", {"actor": "ada", "pool": 3, "cards": [5]}),
        ("medicine", {"actor": "ada", "target": "ada", "successes": 1}),
    ],
)
def test_damage_or_a_draw_ends_resting(table, ada, action, args):
    hurt(table, 1)
    rest(table)
    table.do(action, **args)
    assert table[ada].resting is False


def test_the_unconscious_heal_one_and_wake_with_an_empty_box(table, ada):
    hurt(table, 7, "bruising")
    rest(table)
    assert (bruising_after(table, 15), table[ada].status, table[ada].conscious) == (6, "up", True)


def test_the_wounded_do_not_heal_by_themselves(table, ada):
    hurt(table, 3, "bruising")
    hurt(table, 4)
    assert bruising_after(table, 600) == 3


def test_lethal_never_heals_by_itself(table, ada):
    hurt(table, 2)
    table.do("advance_time", minutes=525_600)
    table.do("end_game")
    assert table[ada].lethal == 2


def test_successes_turn_lethal_and_the_spare_ones_heal_bruising_once_a_game(table, ada):
    medic = table.add("Medic")
    hurt(table, 2)
    treat(table, 3)
    assert injuries(table) == [(1, 0, True)]
    assert table.reason("medicine", actor=medic, target=ada, successes=1) == "already_treated"


def test_medicine_heals_plain_bruising_one_for_one(table, ada):
    hurt(table, 3, "bruising")
    treat(table, 2)
    assert injuries(table) == [(1, 0, True)]


def test_a_draw_does_all_lethal_first_oldest_first_and_marks_only_those_it_helped(table, ada):
    for amount, kind in [(1, "bruising"), (2, "lethal"), (2, "lethal"), (1, "lethal")]:
        hurt(table, amount, kind)
    treat(table, 3)
    assert injuries(table) == [(1, 0, False), (2, 0, True), (1, 1, True), (0, 1, False)]
    treat(table, 2)
    assert injuries(table) == [(2, 0, True), (1, 1, True), (1, 0, True)]


def test_a_failed_draw_marks_nothing(table, ada):
    hurt(table, 2)
    table.do("medicine", target=ada, pool=3, cards=[2])
    assert injuries(table) == [(0, 2, False)]


def test_a_draw_can_be_confined_to_one_injury(table, ada):
    hurt(table, 2)
    hurt(table, 1)
    treat(table, 9, injury=table[ada].injuries[1]["id"])
    assert injuries(table) == [(0, 2, False)]
    assert table.reason("medicine", target=ada, successes=1, injury=2) == "no_such_injury"


def test_with_nothing_to_treat_medicine_is_refused(table, ada):
    assert table.reason("medicine", target=ada, pool=5) == "nothing_to_treat"


@pytest.mark.parametrize(
    "args", [{}, {"successes": 1, "pool": 1}, {"successes": 1, "cards": [5]}], ids=str
)
def test_medicine_takes_successes_or_a_pool(table, ada, args):
    hurt(table, 1)
    assert table.fault("medicine", target=ada, **args) in ("successes", "cards")
    assert ("not both" in table.refusal("medicine", target=ada, **args).message) == ("pool" in args)


def test_self_treatment_draws_with_ones_own_penalty(table, ada):
    hurt(table, 5)
    result = table.do("medicine", by=ANN, actor=ada, target=ada, pool=6, cards=[7])
    assert (result["total"], result["successes"], table[ada].lethal) == (11, 2, 3)


def test_only_the_gm_may_leave_out_who_treats(table, ada):
    hurt(table, 1)
    assert table.refusal("medicine", by=ANN, target=ada, successes=1).code == "forbidden"


def test_typed_successes_count_as_a_typed_roll(table, ada):
    table.set(typed_rolls="gm")
    assert table.refusal("medicine", by=ANN, actor=ada, target=ada, successes=9).code == "forbidden"


def test_magic_ignores_the_limit_and_marks_nothing(table, ada):
    hurt(table, 3)
    table.do("heal", targets=[ada], amount=1)
    assert injuries(table) == [(1, 2, False)]
    treat(table, 1)
    table.do("heal", targets=[ada], amount=2)
    assert injuries(table) == [(2, 0, True)]


def test_one_success_in_time_ends_wounded_and_does_not_wound_again(table, ada):
    hurt(table, 7)
    treat(table, 1)
    table.do("end_round")
    hurt(table, 0)
    now = table[ada]
    assert (now.bruising, now.lethal, now.status, now.prompts) == (1, 6, "unconscious", [])
    assert (bruising_after(table, 15), table[ada].status) == (0, "up")


def test_new_damage_wounds_the_treated_again(table, ada):
    hurt(table, 7)
    treat(table, 1)
    hurt(table, 1, "bruising")
    assert (table[ada].status, injuries(table)) == ("wounded", [(0, 6, True), (0, 1, False)])


@pytest.mark.parametrize(
    ("action", "period", "running"), [("end_game", "downtime", False), ("start_game", "game", True)]
)
def test_a_new_period_clears_bruising_and_treatment_and_sets_the_clock(
    table, ada, action, period, running
):
    bram = table.add("Bram", bruising=2)
    table.do("run_clock", running=not running, rate=5)
    hurt(table, 3)
    treat(table, 1)
    table.do(action, keep_bruising=[bram])
    assert (injuries(table), table[bram].bruising) == ([(0, 2, False)], 2)
    assert (table.clock.period, table.clock.running) == (period, running)
    assert not running or table.clock.rate == 1


def test_a_game_cannot_end_while_anyone_is_wounded(table, ada):
    hurt(table, 7)
    assert table.reason("end_game") == "wounded"


def test_downtime_care_removes_lethal_outright_but_only_in_downtime(table, ada):
    hurt(table, 3)
    assert table.reason("downtime_care", target=ada, amount=2) == "not_downtime"
    table.do("end_game")
    table.do("downtime_care", target=ada, amount=2)
    assert injuries(table) == [(0, 1, False)]
    table.do("downtime_care", target=ada, amount=9)
    assert table.reason("downtime_care", target=ada, amount=1) == "nothing_to_treat"


def test_a_result_about_a_summary_has_no_figures(table, ada):
    thug = table.add("Thug", owner=None, lethal=2)
    result = table.do("medicine", by=ANN, actor=ada, target=thug, pool=5, cards=[6])
    assert result == {"exceptional": False, "dramatic_failure": False}


def test_the_wounded_keep_their_bruising_when_a_game_starts(table, ada):
    table.do("end_game")
    hurt(table, 3, "bruising")
    hurt(table, 4)
    table.do("start_game")
    assert (table[ada].status, table[ada].bruising) == ("wounded", 3)


def test_a_summarys_bruising_cannot_be_counted_as_it_heals(table):
    table.add("Thug", owner=None, bruising=4)
    table.do("advance_time", minutes=600)
    assert table.said(ANN) == ["600 minutes pass."]
