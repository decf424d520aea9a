import pytest

from tests.support.tabletop import ANN

DICE = {"d6": 2, "d10": 3}


@pytest.fixture
def ada(table):
    return table.add("Ada", max_hp=50, hp=10, constitution=2, hit_dice=DICE)


def test_each_hit_die_heals_its_roll_and_constitution_largest_first(table, ada):
    table.will_roll(10, 1, 5, 6)
    table.do("short_rest", by=ANN, actor=ada, hit_dice=4)
    assert (table[ada].hp, table[ada].hit_dice_spent) == (40, {"d10": 3, "d6": 1})
    assert table.reason("short_rest", actor=ada, hit_dice=2) == "not_enough_hit_dice"


def test_a_size_can_be_chosen_and_physical_dice_typed(table, ada):
    assert table.fault("short_rest", actor=ada, die="d6", rolls=[7]) == "rolls"
    table.do("short_rest", actor=ada, die="d6", rolls=[4])
    assert (table[ada].hp, table[ada].hit_dice_spent) == (16, {"d6": 1})
    table.do("short_rest", actor=ada)
    assert (table[ada].hp, table[ada].hit_dice_spent) == (16, {"d6": 1})


@pytest.mark.parametrize(("edition", "hp"), [("2024", 14), ("2014", 13)])
def test_the_least_that_one_die_heals(table, ada, hp):
    table.edit(ada, constitution=-3)
    table.do("short_rest", actor=ada, rolls=[1, 6])
    assert table[ada].hp == hp


def test_who_may_rest_at_zero(table, ada, edition):
    table.edit(ada, hp=0)
    assert table.reason("short_rest", actor=ada, rolls=[4]) == "no_hit_points"
    table.do("stabilize", target=ada)
    assert table.reason("long_rest", targets=[ada]) == "no_hit_points"
    if edition == "2024":
        assert table.reason("short_rest", actor=ada, rolls=[4]) == "no_hit_points"
    else:
        table.do("short_rest", actor=ada, rolls=[4])
        assert (table[ada].status, table[ada].hp) == ("up", 6)


def test_a_long_rest_restores_hit_points_and_ends_what_does_not_outlast_it(table, ada):
    table.edit(ada, temp_hp=5, exhaustion=4, concentrating="Hex", max_hp_raised=5)
    bram = table.add("Bram", hp=0)
    table.do("long_rest", targets=[ada, bram])
    assert table[ada].bar == {"value": 55, "max": 55, "temp": 0}
    assert (table[ada].exhaustion, table[ada].concentrating, table[bram].hp) == (3, None, 0)


@pytest.mark.parametrize(
    ("edition", "dice", "still_spent"),
    [
        ("2024", DICE, {}),
        ("2014", DICE, {"d10": 1, "d6": 2}),
        ("2014", {"d8": 8}, {"d8": 4}),
        ("2014", {"d8": 1}, {}),
    ],
)
def test_the_hit_dice_that_a_long_rest_returns(table, ada, dice, still_spent):
    table.edit(ada, hit_dice=dice, hit_dice_spent=dice)
    table.do("long_rest", targets=[ada])
    assert table[ada].hit_dice_spent == still_spent


@pytest.mark.parametrize(("edition", "after"), [("2024", (50, 0)), ("2014", (42, 1))])
def test_a_lowered_maximum_and_a_night_without_food(table, ada, after):
    table.edit(ada, max_hp_lowered=8, exhaustion=1)
    table.do("long_rest", targets=[ada], fed=False)
    assert (table[ada].hp, table[ada].exhaustion) == after
