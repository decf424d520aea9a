import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablewire.rules.games.covenant.medicine import shares_of
from tests.support.tabletop import ANN


@pytest.fixture
def bram(table):
    bram = table.add("Bram", scene_damage=30, chapter_damage=30, long_term_damage=30)
    table.do("add_condition", targets=[bram], name="Demoralized")
    return bram


def treating(kind="scene", spend=10, targets=("bram",), **more):
    return {"actor": "ada", "targets": list(targets), "kind": kind, "spend": spend, **more}


def curing(spend=11, targets=("bram",), **more):
    return {
        "actor": "ada",
        "targets": list(targets),
        "condition": "demoralized",
        "spend": spend,
        **more,
    }


def damage(who):
    return who.scene_damage, who.chapter_damage, who.long_term_damage


@pytest.mark.parametrize(("kind", "left"), [("scene", (10, 30, 30)), ("chapter", (30, 20, 30))])
def test_a_point_heals_two_scene_or_one_chapter_damage_and_nothing_else(
    table, ada, bram, kind, left
):
    table.do("treat", by=ANN, **treating(kind))
    assert (damage(table[bram]), table[bram].condition_names) == (left, ["Demoralized"])
    assert (table[ada].free, table[ada].scene_damage) == (290, 10)


def test_advantages_never_change_the_cost_but_a_bonus_heals_more(table, ada, bram):
    assert table.fault("treat", **treating(advantages=1)) == "advantages"
    table.do("treat", **treating(bonus=3))
    assert (table[bram].scene_damage, table[ada].free) == (7, 290)
    assert "a bonus of 3" in table.said()[1]


def test_long_term_damage_heals_only_in_an_intermission_at_two_a_point(table, ada, bram):
    for action in ("end_scene", "end_chapter"):
        assert table.reason("treat", **treating("long_term", 20)) == "not_intermission"
        table.do(action)
    assert table.fault("treat", **treating("long_term", 21)) == "spend"
    table.do("treat", **treating("long_term", 20))
    assert (table[bram].long_term_damage, table[ada].free) == (20, 280)


def test_medicine_works_between_scenes(table, ada, bram):
    table.do("end_scene")
    table.do("treat", **treating("chapter"))
    table.do("cure", **curing())
    assert (table[bram].chapter_damage, table[bram].conditions) == (20, [])


def test_overspending_is_paid_for_and_a_bid_with_nothing_to_heal_is_refused(table, ada, bram):
    assert table.fault("treat", **treating(spend=0, bonus=5)) == "spend"
    table.do("treat", **treating(spend=100))
    assert (table[bram].scene_damage, table[ada].free) == (0, 200)
    assert table.reason("treat", **treating()) == "nothing_to_heal"


def test_a_healer_may_spend_their_last_point_to_save_the_devastated(table, ada, bram):
    table.edit(ada, discipline=1)
    table.do("damage", targets=[bram], amount=300, kind="chapter")
    table.do("treat", **treating(spend=1))
    assert (table[ada].status, table[bram].status) == ("disabled", "up")


@pytest.mark.parametrize(("action", "args"), [("treat", treating), ("cure", curing)])
class TestEitherMedicineBid:
    def test_reaches_one_patient_unless_the_sheet_allows_more(self, table, ada, bram, action, args):
        both = args(targets=[bram, table.add("Cy")])
        assert table.reason(action, **both) == "too_many_patients"
        table.edit(ada, patients=2)
        table.do(action, **both)
        assert table.events()[0]["kind"] == "passed_over"

    def test_reaches_the_same_area_unless_the_sheet_allows_any(
        self, table, ada, bram, action, args
    ):
        table.do("move", by=ANN, targets=[bram], area="Bridge")
        assert table.reason(action, **args()) == "different_area"
        table.edit(ada, heals_any_area=True)
        assert table.attempt(action, args()).changes
        table.edit(ada, heals_any_area=False, area="bridge")
        assert table.attempt(action, args()).changes

    def test_is_not_for_oneself_unless_the_sheet_allows_it(self, table, bram, action, args):
        own = args() | {"actor": bram}
        assert table.reason(action, **own) == "not_on_self"
        table.edit(bram, heals_self=True)
        assert table.attempt(action, own).changes

    def test_must_be_affordable(self, table, ada, bram, action, args):
        assert table.reason(action, **args(spend=301)) == "not_enough_discipline"


def test_a_healer_who_is_their_own_patient_pays_first(table):
    table.add("Ada", heals_self=True, scene_damage=4)
    table.do("treat", **treating(targets=["ada"]))
    assert table["ada"].scene_damage == 0


def test_points_go_round_the_patients_in_turn_passing_over_the_healed(table, ada):
    table.edit(ada, patients=3)
    patients = [table.add(name, chapter_damage=n) for name, n in [("Bo", 9), ("Cy", 1), ("Di", 9)]]
    table.do("treat", **treating("chapter", 8, patients))
    assert [table[key].chapter_damage for key in patients] == [5, 0, 6]


@given(st.integers(0, 60), st.lists(st.integers(0, 20), min_size=1, max_size=5))
def test_the_quick_deal_equals_dealing_one_point_at_a_time(points, needs):
    turns = [i for lap in range(20) for i, need in enumerate(needs) if lap < need][:points]
    assert shares_of(points, needs) == [turns.count(i) for i in range(len(needs))]


@pytest.mark.parametrize(
    ("must", "spend", "bonus", "cured"),
    [
        ("exceed", 10, 0, False),
        ("meet", 10, 0, True),
        ("exceed", 11, 0, True),
        ("exceed", 8, 3, True),
    ],
)
def test_a_cure_is_against_ten_and_is_paid_for_even_if_it_fails(
    table, ada, bram, must, spend, bonus, cured
):
    table.set(bid_must=must)
    assert table.do("cure", **curing(spend, bonus=bonus)) == {"cured": [bram] * cured}
    assert (bool(table[bram].conditions), table[ada].free) == (not cured, 300 - spend)
    assert damage(table[bram]) == (30, 30, 30)


def test_a_cure_is_tried_on_each_patient_against_the_conditions_own_target(table, ada, bram):
    cy = table.add("Cy")
    table.edit(ada, patients=2)
    table.do("add_condition", targets=[cy], name="Demoralized", difficulty=20)
    assert table.do("cure", **curing(15, [bram, cy])) == {"cured": [bram]}
    assert table.do("cure", **curing(21, [cy])) == {"cured": [cy]}
    assert table.reason("cure", **curing()) == "no_such_condition"


def test_medicine_cannot_lift_a_condition_with_a_cure_of_its_own(table, ada, bram):
    table.do("add_condition", targets=[bram], name="Demoralized", special_cure="a letter from home")
    refusal = table.refusal("cure", **curing(300))
    assert (refusal.reason, "a letter from home" in refusal.message) == ("special_cure", True)


@pytest.mark.parametrize(("action", "args"), [("treat", treating), ("cure", curing)])
def test_a_bid_on_a_hidden_patient_shows_only_its_cost(table, ada, bram, action, args):
    table.do("edit_character", target=bram, owner=None, visibility="hidden")
    table.do(action, **args(spend=11))
    assert table.said(ANN) == ["Ada bids 11: free Discipline 300 → 289."]
