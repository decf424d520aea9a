import pytest

from tests.support.tabletop import ANN, BEN


def bar(table, who):
    return table[who].bar["value"], table[who].bar["max"]


def test_healing_stops_at_the_maximum_and_restores_no_temporary_points(table):
    ada = table.add("Ada", max_hp=20, hp=14, temp_hp=1)
    table.do("heal", targets=[ada], dice="1d8+3", rolls=[5])
    assert table[ada].bar == {"value": 20, "max": 20, "temp": 1}


def test_temporary_points_go_first(table, ada):
    table.do("grant_temporary", targets=[ada], amount=5)
    table.do("damage", targets=[ada], amount=7)
    assert table.said() == ["Ada takes 7: temporary 5 → 0, HP 12 → 10."]
    assert table[ada].bar == {"value": 10, "max": 12, "temp": 0}


def test_temporary_points_keep_the_larger_unless_the_owner_replaces_them(table, ada):
    for amount, held in [(10, 10), (12, 12), (3, 12)]:
        table.do("grant_temporary", by=BEN, targets=[ada], amount=amount)
        assert table[ada].temp_hp == held
    fewer = {"targets": [ada], "amount": 3, "replace": True}
    assert table.refusal("grant_temporary", by=BEN, **fewer).code == "forbidden"
    table.do("grant_temporary", by=ANN, **fewer)
    assert table[ada].temp_hp == 3


def test_temporary_points_can_be_rolled(table, ada):
    table.will_roll(3)
    table.do("grant_temporary", targets=[ada], dice="1d4+4")
    assert table.said() == ["Ada gains 7 temporary HP (1d4+4 = 7)."]
    table.do("grant_temporary", targets=[ada], dice="1d4+4", rolls=[1])
    assert table.said() == ["Ada keeps 7 temporary HP rather than take 5 (1d4+4 = 5)."]
    assert table.fault("grant_temporary", targets=[ada], dice="1d4", amount=2) == "dice"
    assert table.fault("grant_temporary", targets=[ada], dice="1d4", rolls=[5]) == "rolls"


def test_a_player_who_rolls_them_for_a_monster_sees_only_the_dice(table):
    ogre = table.add("Ogre", owner=None, temp_hp=9)
    table.will_roll(3)
    table.do("grant_temporary", by=BEN, targets=[ogre], dice="1d4+4")
    assert table.said(BEN) == ["The dice are 1d4+4: 3 + 4 = 7.", "Ogre is bolstered."]
    assert table.said(ANN) == ["Ogre is bolstered."]


def test_temporary_points_wake_nobody(table, dying):
    table.do("grant_temporary", targets=[dying], amount=9)
    assert table[dying].status == "dying"


def test_a_raised_maximum_heals_and_its_end_takes_only_the_excess(table, dying):
    table.do("raise_maximum", targets=[dying], amount=5)
    assert (table[dying].status, bar(table, dying)) == ("up", (5, 17))
    table.do("heal", targets=[dying], amount=9)
    table.do("lower_maximum", targets=[dying], amount=2)
    assert bar(table, dying) == (14, 15)
    table.do("restore_maximum", targets=[dying], only="raised")
    assert bar(table, dying) == (10, 10)
    table.do("restore_maximum", targets=[dying])
    assert bar(table, dying) == (10, 12)


def test_massive_damage_goes_by_the_maximum_as_it_stands(table, ada):
    table.do("lower_maximum", targets=[ada], amount=8)
    table.do("damage", targets=[ada], amount=8)
    assert table[ada].status == "dead"


@pytest.mark.parametrize(("edition", "left"), [("2024", ("dead", 0)), ("2014", ("up", 1))])
def test_a_maximum_of_zero(table, ada, left):
    table.do("lower_maximum", targets=[ada], amount=12)
    assert (table[ada].status, table[ada].current_max_hp) == left


def test_exhaustion_halves_the_maximum_by_2014_and_kills_at_six(table, edition):
    ada = table.add("Ada", max_hp=13, exhaustion=3)
    table.do("exhaust", targets=[ada])
    assert bar(table, ada) == {"2024": (13, 13), "2014": (6, 6)}[edition]
    table.do("exhaust", targets=[ada], levels=-6)
    assert (table[ada].exhaustion, table[ada].current_max_hp) == (0, 13)
    table.do("exhaust", targets=[ada], levels=5)
    assert table[ada].status == "up"
    table.do("exhaust", targets=[ada], levels=3)
    assert table.said()[-1] == "Ada dies of exhaustion."


def test_exhaustion_is_not_a_plain_condition(table, ada):
    assert table.fault("add_condition", targets=[ada], name="Exhaustion") == "name"


@pytest.mark.parametrize("edition", ["2024"])
def test_a_change_of_edition_reaches_every_sheet(table):
    ada = table.add("Ada", max_hp=12, exhaustion=4)
    table.set(edition="2014")
    assert bar(table, ada) == (6, 6)


def test_an_edit_keeps_hit_points_and_hit_dice_within_their_totals(table):
    ada = table.add("Ada", max_hp=12, hit_dice={"d8": 3}, hit_dice_spent={"d8": 3})
    assert table.fault("edit_character", target=ada, sheet={"hp": 13}) == "sheet.hp"
    table.edit(ada, max_hp=8, hit_dice={"d8": 2})
    assert (bar(table, ada), table[ada].hit_dice_spent) == ((8, 8), {"d8": 2})


def test_a_template_keeps_what_lasts_and_nothing_of_the_fight(table):
    lasting = {"max_hp": 30, "armor_class": 14, "hit_dice": {"d10": 4}, "immunities": ["fire"]}
    fresh = table.add("Fresh", owner=None, **lasting)
    passing = {"hp": 3, "temp_hp": 2, "exhaustion": 1, "concentrating": "Fog", "max_hp_lowered": 4}
    ogre = table.add("Ogre", owner=None, hit_dice_spent={"d10": 1}, **lasting, **passing)
    table.do("save_template", name="Ogre", **{"from": ogre})
    table.do("add_character", template="Ogre", id="copy")
    table.do("add_character", template="Ogre", id="hero", owner="ann")
    assert table["copy"].sheet == table[fresh].sheet
    assert not table["hero"].dies_at_zero
