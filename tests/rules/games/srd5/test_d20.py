import pytest

BOTH = {"advantage": True, "disadvantage": True}


def initiative(table, who, *faces, **args):
    table.will_roll(*faces)
    table.do("roll_initiative", targets=[who], **args)
    return table[who].initiative


def saved(table, action, *faces, exhaustion=0, **args):
    """Give the total of a save by one who has no bonus to it."""
    sheet = {"hp": 0} if action == "death_save" else {"concentrating": "Bless"}
    ada = table.add("Ada", exhaustion=exhaustion, **sheet)
    table.do("damage", targets=[ada], amount=1)
    table.do("end_round")
    table.will_roll(*faces)
    table.do(action, actor=ada, **args)
    return table.events()[0]["data"]["total"]


def test_initiative_is_a_d20_and_the_bonus(table):
    ada = table.add("Ada", initiative_bonus=3)
    assert initiative(table, ada, 11) == 14
    assert initiative(table, ada, rolls={ada: 2}, modifier=1) == 6
    assert initiative(table, ada, 4, 9, advantage=True) == 12


@pytest.mark.parametrize("action", ["death_save", "concentration_save"])
@pytest.mark.parametrize(
    ("args", "faces", "total"),
    [
        ({"advantage": True}, [4, 15], 15),
        ({"disadvantage": True}, [15, 4], 4),
        (BOTH, [7], 7),
        ({"advantage": True, "roll": 6}, [], 6),
        ({"bonus": "1d4+1"}, [7, 3], 11),
    ],
)
def test_saves_take_advantage_disadvantage_and_a_bonus(table, action, args, faces, total):
    assert saved(table, action, *faces, **args) == total


@pytest.mark.parametrize("action", ["death_save", "concentration_save"])
@pytest.mark.parametrize(
    ("edition", "level", "faces", "total"),
    [("2024", 1, [15], 13), ("2024", 3, [15], 9), ("2014", 2, [15], 15), ("2014", 3, [15, 5], 5)],
)
def test_exhaustion_hampers_saves(table, action, level, faces, total):
    assert saved(table, action, *faces, exhaustion=level) == total


@pytest.mark.parametrize(("edition", "faces", "total"), [("2024", [11], 9), ("2014", [11, 3], 3)])
def test_exhaustion_hampers_checks(table, dying, faces, total):
    bram = table.add("Bram", exhaustion=1)
    assert initiative(table, bram, *faces) == total
    table.will_roll(*faces)
    assert table.do("stabilize", actor=bram, target=dying) == {"success": False}


@pytest.mark.parametrize(
    ("edition", "condition", "faces", "total"),
    [
        ("2024", "Poisoned", [11, 3], 3),
        ("2014", "Poisoned", [11, 3], 3),
        ("2024", "Invisible", [3, 11], 11),
        ("2014", "Invisible", [3], 3),
        ("2024", "Stunned", [11, 3], 3),
        ("2014", "Stunned", [11], 11),
    ],
)
def test_conditions_that_bear_on_initiative(table, ada, condition, faces, total):
    table.do("add_condition", targets=[ada], name=condition)
    assert initiative(table, ada, *faces) == total
