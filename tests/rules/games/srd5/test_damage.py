import pytest

from tests.support.tabletop import ANN


def ogre_with(table, **sheet):
    return table.add("Ogre", owner=None, **{"max_hp": 100} | sheet)


def taken(table, who, **args):
    before = table[who].hp
    table.do("damage", targets=[who], **args)
    return before - table[who].hp


def test_a_reduction_comes_first_then_resistance_and_then_vulnerability(table):
    ogre = ogre_with(table, resistances=["all"], vulnerabilities=["fire"])
    assert taken(table, ogre, amount=28, type="fire", reduction=5) == 22
    assert table.said() == [
        "Ogre takes 22 fire (28 \N{MINUS SIGN} 5, resisted, vulnerable): HP 100 → 78."
    ]


@pytest.mark.parametrize(
    ("sheet", "args", "lost"),
    [
        ({"resistances": ["bludgeoning"]}, {"type": "bludgeoning", "reduction": 5}, 10),
        ({"resistances": ["fire"]}, {"type": "fire"}, 12),
        ({"resistances": ["fire"]}, {"type": "cold"}, 25),
        ({"resistances": ["fire"]}, {}, 25),
        ({"resistances": ["all"]}, {}, 12),
        ({"resistances": ["fire", "all", "fire"]}, {"type": "fire"}, 12),
        ({"vulnerabilities": ["fire", "all"]}, {"type": "fire"}, 50),
        ({"immunities": ["fire"], "vulnerabilities": ["fire"]}, {"type": "fire"}, 0),
        ({"resistances": ["fire"]}, {"type": "fire", "halved": ["ogre"]}, 6),
        ({"vulnerabilities": ["fire"]}, {"type": "fire", "halved": ["ogre"]}, 24),
        ({}, {"reduction": 4, "halved": ["ogre"]}, 10),
        ({}, {"halved": ["ogre"], "doubled": ["ogre"]}, 24),
        ({}, {"reduction": 30}, 0),
    ],
)
def test_what_is_left_of_25_is_rounded_down_at_each_step(table, sheet, args, lost):
    assert taken(table, ogre_with(table, **sheet), amount=25, **args) == lost


def test_each_type_of_a_hit_meets_its_own_defence(table):
    ogre = ogre_with(table, resistances=["fire", "cold"], immunities=["poison"])
    parts = [("poison", 9), ("fire", 7), ("cold", 3), ("slashing", 5), ("cold", 3)]
    parts = [{"type": kind, "amount": amount} for kind, amount in parts]
    assert taken(table, ogre, parts=parts, reduction=2) == 2 + 3 + 5
    assert table.said() == [
        "Ogre takes 0 poison (9, immune), 2 fire (7 \N{MINUS SIGN} 2, resisted), "
        "3 cold (3+3 = 6, resisted) and 5 slashing, 10 in all: HP 100 → 90."
    ]


def test_dice_are_rolled_once_for_all_targets(table, ada):
    ogre = ogre_with(table)
    table.will_roll(3, 4)
    table.do("damage", targets=[ogre, ada], dice="2d6", type="fire", halved=[ada])
    assert (table[ogre].hp, table[ada].hp) == (93, 9)
    assert table.said()[1] == "Ada takes 3 fire (2d6 = 7, halved): HP 12 → 9."


def test_a_critical_hit_rolls_the_dice_twice_and_adds_the_modifier_once(table):
    ogre = ogre_with(table)
    table.will_roll(2, 4)
    assert taken(table, ogre, dice="1d4+3", critical=True) == 9
    assert taken(table, ogre, amount=5, critical=True) == 5
    assert table.fault("damage", targets=[ogre], dice="1d4", critical=True, rolls=[2]) == "rolls"


def test_typed_dice_go_to_the_parts_in_order(table):
    ogre = ogre_with(table, resistances=["fire"])
    parts = [{"dice": "1d8+1", "type": "slashing"}, {"dice": "1d6", "type": "fire"}]
    assert taken(table, ogre, parts=parts, rolls=[8, 5]) == 9 + 2
    assert table.fault("damage", targets=[ogre], parts=parts, rolls=[5, 8]) == "rolls"


def test_a_penalty_never_makes_damage_negative(table):
    assert taken(table, ogre_with(table, hp=50), dice="1d4-3", rolls=[1]) == 0


@pytest.mark.parametrize(
    ("args", "field"),
    [
        ({}, "amount"),
        ({"amount": 1, "dice": "d4"}, "dice"),
        ({"amount": 1, "parts": [{"amount": 1}]}, "parts"),
        ({"type": "fire", "parts": [{"amount": 1}]}, "parts"),
        ({"amount": 1, "type": "frie"}, "type"),
        ({"amount": 1, "rolls": [3]}, "rolls"),
        ({"amount": 1, "halved": ["ogre"]}, "halved"),
    ],
)
def test_a_muddled_hit_names_the_arg_at_fault(table, ada, args, field):
    ogre_with(table)
    assert table.fault("damage", targets=[ada], **args) == field


def test_the_petrified_resist_everything_and_by_2014_take_no_poison(table, edition):
    ogre = ogre_with(table, resistances=["fire"])
    table.do("add_condition", targets=[ogre], name="petrified")
    assert taken(table, ogre, amount=8, type="fire") == taken(table, ogre, amount=8) == 4
    assert taken(table, ogre, amount=8, type="poison") == {"2024": 4, "2014": 0}[edition]


def test_half_the_maximum_is_bloodied_by_2024_alone(table, ada, edition):
    table.do("damage", targets=[ada], amount=5)
    assert not table[ada].bloodied
    table.do("damage", targets=[ada], amount=1)
    assert table[ada].bloodied == ("Ada is Bloodied." in table.said()) == (edition == "2024")


@pytest.mark.parametrize("defence", ["resistances", "immunities", "vulnerabilities"])
def test_a_player_learns_nothing_of_a_summary_monsters_defences(table, defence):
    ogre = ogre_with(table, concentrating="Darkness", **{defence: ["fire"]})
    table.will_roll(2, 5)
    assert table.do("damage", by=ANN, targets=[ogre], dice="2d6", type="fire") == {}
    assert table.said(ANN) == ["The dice are 2d6: 2 + 5 = 7.", "Ogre is hit."]
    assert table.events(ANN)[1]["data"] == {}


def test_harm_each_round_meets_the_defences_too(table):
    ogre = ogre_with(table, resistances=["fire"])
    table.do("add_condition", targets=[ogre], name="Burning", ongoing={"amount": 7, "type": "fire"})
    table.do("end_round")
    assert table[ogre].hp == 97
    bad = {"dice": "2d"}
    assert table.fault("add_condition", targets=[ogre], name="Odd", ongoing=bad) == "ongoing.dice"
