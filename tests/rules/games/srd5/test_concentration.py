import pytest

from tablewire.rules.engine.catalog import describe
from tests.support.tabletop import ANN


@pytest.fixture
def ada(table):
    ada = table.add("Ada", max_hp=200, constitution=1, constitution_save=4, resistances=["fire"])
    table.do("concentrate", by=ANN, actor=ada, spell="Bless")
    return ada


def dcs(table, who):
    return [prompt["dc"] for prompt in table[who].prompts]


def test_each_hit_asks_for_a_save_at_half_the_damage_taken_or_10(table, ada, edition):
    for amount in (1, 21, 23, 70, 0):
        table.do("damage", targets=[ada], amount=amount)
    table.do("damage", targets=[ada], amount=48, type="fire")
    table.do("damage", targets=[ada], parts=[{"amount": 13, "type": "cold"}, {"amount": 13}])
    assert dcs(table, ada) == [10, 10, 11, {"2024": 30, "2014": 35}[edition], 12, 13]


def test_damage_to_temporary_points_counts(table, ada):
    table.do("grant_temporary", targets=[ada], amount=30)
    table.do("damage", targets=[ada], amount=24)
    assert dcs(table, ada) == [12]


def test_the_save_adds_its_bonus_and_a_failure_ends_the_spell_and_the_other_saves(table, ada):
    for _ in range(3):
        table.do("damage", targets=[ada], amount=1)
    assert table.do("concentration_save", by=ANN, actor=ada, roll=6) == {"success": True}
    assert (table[ada].concentrating, dcs(table, ada)) == ("Bless", [10, 10])
    assert table.do("concentration_save", by=ANN, actor=ada, roll=5) == {"success": False}
    assert (table[ada].concentrating, dcs(table, ada)) == (None, [])


def test_a_natural_20_is_no_sure_success(table, ada):
    table.do("damage", targets=[ada], amount=50)
    assert table.do("concentration_save", actor=ada, roll=20) == {"success": False}


def test_a_later_save_can_be_answered_first(table, ada):
    for amount in (1, 40):
        table.do("damage", targets=[ada], amount=amount)
    table.do("concentration_save", roll=16, **table[ada].prompts[1]["args"])
    assert dcs(table, ada) == [10]


def test_with_50_saves_owed_the_oldest_is_rolled(table, ada):
    for _ in range(50):
        table.do("damage", targets=[ada], amount=1)
    table.will_roll(19)
    table.do("damage", targets=[ada], amount=30)
    assert dcs(table, ada) == [10] * 49 + [15]


def test_another_spell_ends_the_first_and_its_saves(table, ada):
    table.do("damage", targets=[ada], amount=1)
    table.do("concentrate", actor=ada, spell="Haste")
    assert table.said() == ["Ada stops concentrating on Bless.", "Ada concentrates on Haste."]
    assert dcs(table, ada) == []
    table.do("end_concentration", actor=ada)
    assert table.reason("end_concentration", actor=ada) == "not_concentrating"


@pytest.mark.parametrize(
    "args", [{"amount": 200}, {"amount": 400}, {"amount": 200, "knock_out": True}]
)
def test_falling_ends_it_with_no_save(table, ada, args):
    table.do("damage", targets=[ada], **args)
    assert (table[ada].concentrating, table[ada].prompts) == (None, [])


def test_of_the_standard_conditions_those_that_incapacitate_end_it(table, ada):
    name = describe(table.game)["actions"]["add_condition"]["args"]["properties"]["name"]
    ending = []
    for condition in name["examples"]:
        table.do("concentrate", actor=ada, spell="Bless")
        table.do("add_condition", targets=[ada], name=condition.lower())
        if table[ada].concentrating is None:
            ending.append(condition)
            assert table.reason("concentrate", actor=ada, spell="Bless") == "incapacitated"
        table.do("remove_condition", targets=[ada], name=condition)
    assert len(name["examples"]) == 14
    assert ending == ["Incapacitated", "Paralyzed", "Petrified", "Stunned", "Unconscious"]


def test_the_save_bonus_follows_constitution_and_keeps_its_proficiency(table, ada):
    assert table[table.add("Bram", constitution=2)].constitution_save == 2
    table.edit(ada, constitution=3)
    assert table[ada].constitution_save == 6
