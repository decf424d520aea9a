import pytest


@pytest.fixture
def ada(table):
    return table.add("Ada", max_health=100, skills={"Medicine": 3, "Might": 2})


@pytest.fixture
def bram(table):
    return table.add("Bram", max_health=100)


@pytest.mark.parametrize(
    ("skill", "roll", "dc", "passed"),
    [
        ("might", 10, 12, True),
        ("Might", 9, 12, False),
        ("Absent", 11, 12, False),
        ("Might", 20, 99, True),
        ("Might", 1, 0, False),
    ],
)
def test_a_check_passes_on_meeting_the_dc_unless_a_natural_decides(
    table, ada, skill, roll, dc, passed
):
    assert table.do("skill_check", actor=ada, skill=skill, dc=dc, roll=roll)["passed"] is passed


def test_the_unconscious_fail_every_check_but_will(table):
    ada = table.add("Ada", health=0)
    assert not table.do("skill_check", actor=ada, skill="Might", dc=0, roll=20)["passed"]
    assert table.do("skill_check", actor=ada, skill="will", dc=10, roll=10)["passed"]


@pytest.mark.parametrize("status", ["dying", "stable"])
@pytest.mark.parametrize(
    ("action", "args"),
    [
        ("attack", {"target": "bram", "dice": "1d6"}),
        ("spend_energy", {"amount": 1}),
        ("stabilize", {"target": "bram"}),
        ("tend", {"target": "bram"}),
        ("meditate", {"skill": "Will"}),
        ("train", {"skill": "Will", "second_skill": "Lore"}),
        ("repair", {"target": "bram", "name": "Axe"}),
    ],
)
def test_the_unconscious_take_no_actions(table, bram, status, action, args):
    ada = table.add("Ada", health=0, status=status)
    assert table.reason(action, actor=ada, **args) == "unconscious"


@pytest.mark.parametrize(("defence_roll", "hit"), [(11, True), (12, False)])
def test_the_attacker_wins_a_tie(table, ada, bram, defence_roll, hit):
    rolls = {"roll": 10, "defence_roll": defence_roll, "rolls": [3, 4]}
    args = {"dice": "2d6+1", "modifier": 2, "defence": 1, **rolls}
    assert table.do("attack", actor=ada, target=bram, **args)["hit"] is hit
    assert table[bram].health == (92 if hit else 100)


def test_the_server_rolls_the_attack_then_the_defence_then_the_damage(table, ada, bram):
    table.will_roll(15, 6, 5, 2)
    table.do("attack", actor=ada, target=bram, dice="d6 + 1D4 - 1")
    assert table.said() == [
        "Ada rolls 15 to attack.",
        "Bram rolls 6 to defend.",
        "Ada hits Bram: 15 against 6.",
        "Ada rolls 5 + 2 - 1 = 6 for damage.",
        "Bram takes 6: Health 100 → 94.",
    ]


def test_a_natural_one_misses(table, ada, bram):
    assert not table.do("attack", actor=ada, target=bram, dice="1d6", roll=1, modifier=99)["hit"]


def test_a_natural_twenty_hits_and_rolls_the_dice_twice_but_not_the_bonus(table, ada, bram):
    table.do(
        "attack", actor=ada, target=bram, dice="2d6+1", defence=99, roll=20, rolls=[1, 2, 3, 4]
    )
    assert table[bram].health == 89


def test_typed_damage_is_topped_up_when_the_server_rolls_a_twenty(table, ada, bram):
    table.will_roll(20, 6)
    table.do("attack", actor=ada, target=bram, dice="1d6", rolls=[2])
    assert table[bram].health == 92


def test_a_penalty_never_turns_a_hit_into_healing(table, ada, bram):
    table.edit(bram, health=50)
    table.do("attack", actor=ada, target=bram, dice="1d4-9", roll=20, rolls=[1, 1])
    assert table[bram].health == 50


@pytest.mark.parametrize("status", ["dying", "stable"])
@pytest.mark.parametrize(("roll", "marks"), [(1, 0), (2, 1), (20, 1)])
def test_the_fallen_are_hit_by_all_but_a_critical_failure(table, ada, status, roll, marks):
    bram = table.add("Bram", health=0, status=status)
    table.do("attack", actor=ada, target=bram, dice="3", roll=roll, modifier=-50, defence=50)
    assert table[bram].closer_to_death == marks


@pytest.mark.parametrize(
    ("args", "field"),
    [
        ({"dice": "lots"}, "dice"),
        ({"dice": "101d6"}, "dice"),
        ({"dice": "60d6+41d6"}, "dice"),
        ({"dice": "0d6"}, "dice"),
        ({"dice": "1d0"}, "dice"),
        ({"dice": "1d6/0"}, "dice"),
        ({"dice": "2d6", "rolls": [1]}, "rolls"),
        ({"dice": "1d6", "rolls": [7]}, "rolls"),
        ({"dice": "1d6", "roll": 20, "rolls": [1]}, "rolls"),
        ({"dice": "1d6", "roll": 21}, "roll"),
    ],
)
def test_bad_dice_are_refused_before_any_roll(table, ada, bram, args, field):
    assert table.fault("attack", actor=ada, target=bram, **args) == field


def test_a_hundred_dice_can_be_rolled(table, ada, bram):
    table.do(
        "attack", actor=ada, target=bram, dice="100d6", roll=9, defence_roll=2, rolls=[1] * 100
    )
    assert table[bram].health == 0


@pytest.mark.parametrize(
    ("args", "status"),
    [
        ({"roll": 12}, "stable"),
        ({"roll": 11}, "dying"),
        ({"roll": 12, "modifier": 0}, "dying"),
        ({"roll": 20, "modifier": -10}, "stable"),
        ({"roll": 1, "modifier": 30}, "dying"),
    ],
)
def test_a_medicine_check_of_15_stabilises(table, ada, args, status):
    bram = table.add("Bram", health=0)
    table.do("stabilize", actor=ada, target=bram, **args)
    assert (table[bram].status, table[bram].health) == (status, 0)


def test_stabilising_ends_bleeding_on_the_conscious_too(table, ada, bram):
    assert table.reason("stabilize", actor=ada, target=bram) == "not_dying"
    table.do("add_condition", targets=[bram], name="Bleeding")
    table.do("stabilize", actor=ada, target=bram, roll=11)
    assert table[bram].condition_names == ["Bleeding"]
    table.do("stabilize", actor=ada, target=bram, roll=12)
    assert (table[bram].status, table[bram].conditions) == ("up", [])


@pytest.mark.parametrize(
    ("totals", "dice"),
    [
        ((13, 14), 0),
        ((15, 19), 1),
        ((20, 24), 2),
        ((25, 29), 3),
        ((30, 35), 4),
        ((36, 39), 5),
        ((40, 44), 6),
        ((45, 49), 7),
    ],
)
def test_tending_heals_by_the_band_and_gives_temporary_energy(table, ada, bram, totals, dice):
    for total in totals:
        table.edit(bram, health=1, temp_energy=0)
        table.will_roll(*[2] * dice)
        table.do("tend", actor=ada, target=bram, roll=10, modifier=total - 10)
        assert (table[bram].health, table[bram].temp_energy) == (1 + 2 * dice, dice)
    assert table.clock.minutes == 0


def test_a_natural_decides_tending_too(table, ada, bram):
    table.edit(bram, health=1)
    table.do("tend", actor=ada, target=bram, roll=1, modifier=40)
    table.do("tend", actor=ada, target=bram, roll=20, modifier=-15, rolls=[6])
    assert table[bram].health == 7


def test_typed_tending_dice_must_fit_a_typed_roll(table, ada, bram):
    assert table.fault("tend", actor=ada, target=bram, roll=17, rolls=[3]) == "rolls"
