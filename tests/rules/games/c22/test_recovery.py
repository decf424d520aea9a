import pytest

from tests.support.tabletop import ANN

SKILLS = {
    "adrenaline_rush": {},
    "comfort": {"target": "bram"},
    "first_aid": {"target": "bram"},
    "rally": {"targets": ["bram"]},
    "recuperate": {},
    "shake_it_off": {"condition": "Dazed"},
}


@pytest.fixture(autouse=True)
def bram(table, ada):
    table.edit(ada, health=5)
    table.do("add_condition", targets=[ada], name="Dazed", tier=3)
    return table.add("Bram", max_health=10, health=1)


def args_of(skill):
    return {"actor": "ada", **SKILLS[skill], **({} if skill == "shake_it_off" else {"amount": 2})}


@pytest.mark.parametrize(("level", "points"), [(1, 2), (3, 2), (4, 3), (8, 4)])
def test_every_fourth_level_adds_a_recovery_point(table, ada, level, points):
    cy = table[table.add("Cy", max_health=1, level=level)]
    table.edit(ada, level=level)
    assert (cy.recovery_points, cy.max_recovery_points) == (points, points)
    assert table[ada].max_recovery_points == points


@pytest.mark.parametrize("skill", SKILLS)
class TestEachSkill:
    def test_costs_one_point_and_is_refused_with_none(self, table, ada, skill):
        table.edit(ada, recovery_points=1)
        table.do(skill, **args_of(skill))
        refusal = table.refusal(skill, **args_of(skill))
        assert refusal.reason == "no_recovery_points"
        assert refusal.message == "Ada has no recovery points left; an hour's rest returns one."

    def test_costs_what_the_room_says(self, table, ada, skill):
        table.set(skill_costs={skill: 2})
        table.do(skill, **args_of(skill))
        assert table[ada].recovery_points == 0

    def test_is_not_for_the_unconscious(self, table, ada, skill):
        table.edit(ada, health=0)
        assert table.reason(skill, **args_of(skill)) == "unconscious"

    def test_restarts_a_rest(self, table, ada, skill):
        table.do("start_rest", targets=[ada])
        table.do("advance_time", minutes=30)
        table.do(skill, **args_of(skill))
        assert table[ada].resting_since == 30

    def test_uses_a_main_action_only_if_it_is_one(self, table, ada, skill):
        table.do("start_combat")
        for _ in range(2):
            table.do("act", actor=ada, type="main")
        if skill in ("adrenaline_rush", "shake_it_off"):
            table.do(skill, **args_of(skill))
            assert table[ada].recovery_points == 1
        else:
            reason = "in_combat" if skill == "first_aid" else "no_main_actions"
            assert table.reason(skill, **args_of(skill)) == reason


def test_an_amount_comes_from_the_action_or_the_room_and_is_never_invented(table, ada):
    assert table.fault("recuperate", actor=ada) == "amount"
    table.set(skill_amounts={"recuperate": 3})
    table.do("recuperate", actor=ada)
    table.do("recuperate", actor=ada, amount=1)
    assert table[ada].health == 9


@pytest.mark.parametrize("then", [["end_round"], ["end_combat", "start_combat"]])
def test_combat_allows_two_main_actions_a_round(table, ada, then):
    for _ in range(3):
        table.do("act", actor=ada, type="main")
    table.do("start_combat")
    table.do("recuperate", actor=ada, amount=1)
    for kind in ("main", "movement", "reaction", "social"):
        table.do("act", actor=ada, type=kind)
    assert table.reason("act", actor=ada, type="main") == "no_main_actions"
    for action in then:
        table.do(action)
    table.do("act", actor=ada, type="main")
    assert table[ada].main_actions == 1


def test_a_rush_is_gone_at_the_second_end_of_a_round_and_takes_no_real_health(table, ada):
    table.do("start_combat")
    table.do("adrenaline_rush", actor=ada, amount=4)
    table.do("damage", targets=[ada], amount=1, soak=0)
    table.do("advance_time", minutes=60)
    table.do("end_round")
    assert table[ada].temp_health == 3
    table.do("end_round")
    assert (table[ada].temp_health, table[ada].health) == (0, 5)


def test_outside_combat_a_rush_is_gone_when_time_advances(table, ada):
    table.do("adrenaline_rush", actor=ada, amount=4)
    table.do("advance_time", minutes=1)
    assert table[ada].temp_health == 0


@pytest.mark.parametrize(("second", "after"), [(3, 0), (4, 4), (5, 5)])
def test_only_an_equal_or_larger_rush_replaces_the_first(table, ada, second, after):
    table.do("adrenaline_rush", actor=ada, amount=4)
    table.do("end_round")
    table.do("adrenaline_rush", actor=ada, amount=second)
    assert table[ada].temp_health == max(4, second)
    table.do("end_round")
    assert table[ada].temp_health == after


def test_comfort_heals_another_and_lifts_a_minor_condition(table, ada, bram):
    table.do("add_condition", targets=[bram], name="Shaken")
    assert table[bram].conditions[0]["tier"] == 1
    table.do("comfort", actor=ada, target=bram, amount=3, condition="shaken")
    assert (table[bram].health, table[bram].conditions) == (4, [])
    assert table.reason("comfort", actor=ada, target=ada, amount=1) == "not_on_self"
    for condition, reason in [("Dazed", "not_minor"), ("Cursed", "no_such_condition")]:
        assert (
            table.reason("comfort", actor=bram, target=ada, amount=1, condition=condition) == reason
        )


def test_first_aid_heals_oneself_or_another(table, ada, bram):
    for target in (ada, bram):
        table.do("first_aid", actor=ada, target=target, amount=2)
    assert (table[ada].health, table[bram].health) == (7, 3)


def test_rally_heals_each_ally_named_but_not_its_user(table, ada, bram):
    cy = table.add("Cy", max_health=10, health=0)
    table.do("rally", actor=ada, targets=[ada, bram, cy], amount=2)
    assert [table[key].health for key in (ada, bram, cy)] == [5, 3, 2]
    assert (table[cy].status, table[ada].recovery_points) == ("up", 1)
    assert table.reason("rally", actor=ada, targets=[ada], amount=2) == "not_on_self"


def test_shaking_it_off_lowers_a_condition_until_it_ends(table, ada):
    table.do("shake_it_off", actor=ada, condition="dazed")
    assert table[ada].conditions[0]["tier"] == 2
    table.do("shake_it_off", actor=ada, condition="dazed", tiers=2)
    assert table[ada].conditions == []


@pytest.mark.parametrize("tier", [0, 4])
def test_tiers_run_from_one_to_three(table, ada, tier):
    assert table.fault("add_condition", targets=[ada], name="Dazed", tier=tier) == "tier"


def test_a_new_level_keeps_the_extra_points_on_a_sheet(table, ada):
    table.edit(ada, max_recovery_points=5)
    table.edit(ada, level=4)
    assert table[ada].max_recovery_points == 6


def test_a_rally_of_none_but_the_hidden_is_not_told(table, ada):
    spy = table.add("Spy", owner=None, visibility="hidden", max_health=5)
    table.do("rally", actor=ada, targets=[spy], amount=1)
    assert table.said(ANN) == []
