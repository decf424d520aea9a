import pytest

from tests.support.tabletop import ANN


@pytest.fixture
def ada(table):
    return table.add("Ada", max_health=20, health=1, max_energy=10, energy=0)


@pytest.mark.parametrize(
    ("die", "energy", "healed"), [("lowest", 2, 11), ("middle", 5, 8), ("highest", 6, 7)]
)
def test_one_die_of_a_short_rest_is_energy_and_two_are_health(table, ada, die, energy, healed):
    table.do("short_rest", actor=ada, rolls=[5, 2, 6], energy_die=die)
    assert (table[ada].energy, table[ada].health) == (energy, 1 + healed)


def test_a_short_rest_stops_at_the_maximum(table):
    bram = table.add("Bram", health=4, energy=2)
    table.do("short_rest", actor=bram, rolls=[2, 5, 6], energy_die="lowest")
    assert (table[bram].health, table[bram].energy) == (5, 3)


def test_the_player_may_see_the_dice_before_choosing(table, ada):
    table.will_roll(6, 2, 5)
    table.do("short_rest", by=ANN, actor=ada)
    (prompt,) = table[ada].prompts
    assert (prompt["dice"], table[ada].health) == ([2, 5, 6], 1)
    table.do("end_day")
    assert table.reason("short_rest", actor=ada) == "rest_unfinished"
    table.do("pick_energy_die", by=ANN, **prompt["args"], energy_die="middle")
    assert (table[ada].energy, table[ada].health, table[ada].prompts) == (5, 9, [])


def test_the_unconscious_may_answer_a_prompt(table, ada):
    table.do("short_rest", actor=ada, rolls=[1, 1, 1])
    table.do("damage", targets=[ada], amount=1)
    table.do("pick_energy_die", actor=ada, energy_die="lowest")
    assert (table[ada].status, table[ada].health) == ("up", 2)


@pytest.mark.parametrize(
    ("rest", "args"),
    [
        ("short_rest", {"actor": "ada", "rolls": [1, 1, 1], "energy_die": "lowest"}),
        ("night_rest", {"targets": ["ada"]}),
    ],
)
class TestEitherRest:
    def test_comes_once_a_day_and_does_not_move_the_clock(self, table, ada, rest, args):
        clock = table.clock
        table.do(rest, **args)
        assert table.clock == clock
        assert table.reason(rest, **args) == "already_rested"
        table.do("end_day")
        table.edit(ada, health=1)
        table.do(rest, **args)
        assert table[ada].health > 1

    def test_is_for_the_stable_but_not_the_dying(self, table, ada, rest, args):
        table.edit(ada, health=0)
        assert table.reason(rest, **args) == "dying"
        table.do("edit_character", target=ada, status="stable")
        table.do(rest, **args)
        assert table[ada].status == "up"

    def test_gives_nothing_after_two_days_unfed(self, table, ada, rest, args):
        table.edit(ada, days_unfed=2, closer_to_death=1)
        before = table[ada]
        table.do(rest, **args)
        assert table[ada] == before
        assert table.said() == ["Ada gains nothing from resting after 2 days unfed."]


def test_a_night_restores_all_takes_one_mark_off_and_clears_conditions(table, ada):
    table.edit(ada, closer_to_death=2)
    table.do("add_condition", targets=[ada], name="Poisoned")
    table.do("night_rest", targets=[ada])
    now = table[ada]
    assert (now.health, now.energy, now.closer_to_death, now.conditions) == (20, 10, 1, [])


def test_sleeps_grant_lasts_to_the_end_of_the_next_day(table, ada):
    table.do("night_rest", targets=[ada])
    table.do("end_day")
    table.do("advance_time", minutes=5000)
    assert (table[ada].temp_health, table[ada].temp_energy, table[ada].leaves) == (3, 2, [])
    table.do("end_day")
    assert (table[ada].temp_health, table[ada].temp_energy) == (0, 0)


def test_a_party_rests_together_and_the_dying_are_passed_over(table, ada):
    bram = table.add("Bram", health=0)
    table.do("night_rest", targets=[ada, bram])
    assert (table[ada].health, table[bram].health) == (20, 0)
    assert table.events()[0]["kind"] == "passed_over"


def test_a_days_end_ends_grants_by_the_minute_but_not_lasting_ones(table, ada):
    table.do("grant_temporary", targets=[ada], health=1, minutes=9999)
    table.do("grant_temporary", targets=[ada], health=2)
    for _ in range(3):
        table.do("end_day")
        assert table[ada].temp_health == 2


def test_two_gms_end_a_day_once(table):
    table.do("end_day", day=1)
    assert table.refusal("end_day", day=1).code == "stale"
    assert table.clock.day == 2


def test_one_ration_a_day_whether_eaten_early_or_at_its_end(table, ada):
    table.do("eat", actor=ada)
    assert table.reason("eat", actor=ada) == "already_eaten"
    table.do("end_day")
    assert table[ada].rations == 6
    table.do("end_day")
    assert (table[ada].rations, table[ada].days_unfed) == (5, 0)


def test_five_days_without_rations_kill(table):
    ada = table.add("Ada", rations=0)
    assert table.reason("eat", actor=ada) == "no_rations"
    days = []
    for _ in range(5):
        table.do("end_day")
        days.append((table[ada].closer_to_death, table[ada].status))
        assert table[ada].condition_names == ["Slowed"]
    assert days == [(0, "up"), (0, "up"), (1, "up"), (2, "up"), (3, "dead")]


def test_a_mark_from_starving_makes_the_stable_dying(table):
    ada = table.add("Ada", health=0, rations=0, days_unfed=2, status="stable")
    table.do("end_day")
    assert table[ada].status == "dying"


def test_the_hungry_are_slowed_until_fed_a_nights_rest_or_not(table, ada):
    table.edit(ada, rations=0)
    table.do("end_day")
    table.do("night_rest", targets=[ada])
    assert (table[ada].health, table[ada].condition_names) == (20, ["Slowed"])
    table.do("remove_condition", targets=[ada], name="Slowed")
    assert table[ada].condition_names == ["Slowed"]
    table.edit(ada, rations=1)
    table.do("eat", actor=ada)
    assert (table[ada].days_unfed, table[ada].conditions) == (0, [])


def test_a_meal_does_not_lift_a_slowing_spell(table, ada):
    table.do("add_condition", targets=[ada], name="Slowed")
    table.do("eat", actor=ada)
    assert table[ada].condition_names == ["Slowed"]


def test_the_unconscious_can_be_fed(table):
    ada = table.add("Ada", health=0, days_unfed=2)
    table.do("eat", actor=ada)
    assert (table[ada].rations, table[ada].days_unfed) == (6, 0)


def test_a_creature_without_rations_on_its_sheet_needs_no_food(table):
    golem = table.add("Golem", rations=None)
    table.do("end_day")
    assert table[golem].days_unfed == 0
    assert table.reason("eat", actor=golem) == "needs_no_food"
