"""What a tabletop needs that works out defences and hit dice for itself."""

import pytest

from tests.support.tabletop import ANN, Tabletop


@pytest.fixture
def table():
    return Tabletop("srd5")


@pytest.mark.parametrize(
    ("defences", "taken"),
    [(None, 4), ([], 9), (["resistance"], 4), (["vulnerability"], 18), (["immunity"], 0)],
)
def test_a_hit_may_name_the_defences_that_count(table, defences, taken):
    ogre = table.add("Ogre", max_hp=60, resistances=["fire"])
    table.do("damage", targets=[ogre], amount=9, type="fire", defences=defences)
    assert table[ogre].hp == 60 - taken


def test_parts_of_one_type_may_meet_different_defences(table):
    wight = table.add("Wight", max_hp=60, resistances=["slashing"])
    parts = [{"amount": 7, "type": "slashing"}, {"amount": 5, "type": "slashing", "defences": []}]
    table.do("damage", targets=[wight], parts=parts)
    assert table.said() == [
        "Wight takes 3 slashing (7, resisted) and 5 slashing, 8 in all: HP 60 → 52."
    ]


def test_hit_dice_can_be_spent_and_regained_without_healing(table):
    ada = table.add("Ada", hp=3, hit_dice={"d10": 3})
    table.do("spend_hit_dice", by=ANN, actor=ada, die="d10", count=2)
    assert table.said() == ["Ada spends hit dice: d10 3 → 1."]
    assert table.reason("spend_hit_dice", actor=ada, die="d10", count=2) == "not_enough_hit_dice"
    assert (table[ada].hp, table[ada].hit_dice_spent) == (3, {"d10": 2})
    table.do("spend_hit_dice", actor=ada, die="d10", count=-5)
    assert table[ada].hit_dice_spent == {}
