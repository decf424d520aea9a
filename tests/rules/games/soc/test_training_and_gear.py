import pytest

from tests.support.tabletop import ANN


@pytest.fixture
def ada(table):
    return table.add("Ada", hero_points=6, skills={"Might": 1})


@pytest.fixture
def rested(table, ada):
    table.do("night_rest", targets=[ada], sleep_only=False)
    return ada


def test_meditating_costs_two_for_a_skill_and_an_energy_card(table, rested):
    table.edit(rested, energy=1)
    table.do("meditate", actor=rested, skill="might")
    ada = table[rested]
    assert (ada.hero_points, ada.skills, ada.energy, ada.max_energy) == (4, {"Might": 2}, 2, 4)


def test_training_costs_three_for_two_skills_and_two_health_cards(table, rested):
    table.edit(rested, health=1)
    table.do("train", actor=rested, skill="Might", second_skill="Lore")
    ada = table[rested]
    assert (ada.hero_points, ada.health, ada.max_health) == (3, 3, 7)
    assert ada.skills == {"Might": 2, "Lore": 1}


@pytest.mark.parametrize("second", ["Might", "agility", "WILL"])
def test_the_second_skill_is_not_might_agility_or_will(table, rested, second):
    assert table.reason("train", actor=rested, skill="Lore", second_skill=second) == "second_skill"


def test_training_needs_two_different_skills(table, rested):
    assert table.reason("train", actor=rested, skill="Lore", second_skill="lore") == "same_skill"


def test_practice_needs_its_hero_points(table, rested):
    table.edit(rested, hero_points=1)
    assert table.reason("meditate", actor=rested, skill="Lore") == "not_enough_hero_points"


def test_a_night_allows_one_practice_and_gives_no_grant(table, rested):
    assert table[rested].temp_health == 0
    table.do("meditate", actor=rested, skill="Lore")
    assert table.reason("meditate", actor=rested, skill="Lore") == "no_leave"


def test_a_night_of_nothing_but_sleep_allows_none(table, ada):
    table.do("night_rest", targets=[ada])
    assert table.reason("meditate", actor=ada, skill="Lore") == "no_leave"


def test_an_unused_leave_ends_at_the_second_end_of_a_day(table, rested):
    table.do("end_day")
    assert len(table[rested].leaves) == 1
    table.do("end_day")
    assert table.reason("meditate", actor=rested, skill="Lore") == "no_leave"


def test_a_natural_one_allows_practice_that_raises_that_skill(table, ada):
    table.do("skill_check", actor=ada, skill="Lore", dc=10, roll=1)
    assert table.reason("meditate", actor=ada, skill="Might") == "wrong_skill"
    table.do("train", actor=ada, skill="Might", second_skill="lore")
    assert (table[ada].hero_points, table[ada].leaves) == (3, [])


def test_a_natural_one_on_medicine_counts_too(table, ada):
    table.do("tend", actor=ada, target=ada, roll=1)
    table.do("meditate", actor=ada, skill="Medicine")
    assert table[ada].skills["Medicine"] == 1


def test_a_leave_for_one_skill_is_used_before_a_free_one(table, rested):
    table.do("skill_check", actor=rested, skill="Lore", dc=10, roll=1)
    table.do("meditate", actor=rested, skill="Lore")
    table.do("meditate", actor=rested, skill="Might")
    assert table[rested].skills == {"Might": 2, "Lore": 1}


def test_damaged_gear_can_be_repaired(table, ada):
    table.do("set_gear", target=ada, name="Axe", state="damaged")
    table.do("repair", actor=ada, target=ada, name="axe")
    assert table[ada].gear == {"Axe": "intact"}


@pytest.mark.parametrize(
    ("item", "reason"), [("Axe", "destroyed"), ("Bow", "not_damaged"), ("Hat", "no_such_gear")]
)
def test_other_gear_cannot_and_the_refusal_keeps_a_secret_sheet_secret(table, ada, item, reason):
    ogre = table.add("Ogre", owner=None, gear={"Axe": "destroyed", "Bow": "intact"})
    assert table.reason("repair", actor=ada, target=ogre, name=item) == reason
    assert table.reason("repair", by=ANN, actor=ada, target=ogre, name=item) == "not_possible"
