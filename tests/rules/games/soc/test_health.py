import pytest


def test_a_new_creature_has_the_default_sheet(table):
    ada, goblin = table[table.add("Ada")], table[table.add("Goblin", owner=None)]
    assert (ada.health, ada.max_health, ada.energy, ada.max_energy) == (5, 5, 3, 3)
    assert (ada.temp_health, ada.temp_energy, ada.closer_to_death, ada.hero_points) == (0, 0, 0, 0)
    assert (ada.days_unfed, ada.skills, ada.gear, ada.dies_at_zero) == (0, {}, {}, False)
    assert (ada.status, ada.rations, goblin.rations, table.clock.day) == ("up", 7, None, 1)


def test_health_and_energy_start_at_their_maximum(table):
    ada = table.add("Ada", max_health=9, max_energy=4)
    assert (table[ada].health, table[ada].energy) == (9, 4)


def test_temporary_health_goes_first_and_healing_stops_at_the_maximum(table):
    ada = table.add("Ada", temp_health=3)
    table.do("damage", targets=[ada], amount=4)
    assert table[ada].bar == {"value": 4, "max": 5, "temp": 0}
    table.do("heal", targets=[ada], amount=9)
    assert table[ada].bar == {"value": 5, "max": 5, "temp": 0}
    assert table.said() == ["Ada heals 9: Health 4 → 5, the maximum."]


def test_a_hit_explains_itself(table):
    table.do("damage", targets=[table.add("Ada", temp_health=3)], amount=5)
    assert table.said() == ["Ada takes 5: temporary Health absorbs 3, Health 5 → 3."]


def test_grants_add_up_and_the_soonest_to_expire_is_used_first(table):
    ada = table.add("Ada")
    table.do("grant_temporary", targets=[ada], health=4)
    table.do("grant_temporary", targets=[ada], health=3, minutes=60)
    table.do("grant_temporary", targets=[ada], health=2, minutes=10)
    assert table[ada].temp_health == 9
    table.do("damage", targets=[ada], amount=3)
    table.do("advance_time", minutes=59)
    assert table[ada].temp_health == 6
    table.do("advance_time", minutes=1)
    assert table[ada].temp_health == 4


def test_a_grant_by_the_minute_is_used_before_sleeps_and_sleeps_before_a_lasting_one(table):
    ada = table.add("Ada", temp_health=10)
    table.do("night_rest", targets=[ada])
    table.do("grant_temporary", targets=[ada], health=1, minutes=5000)
    table.do("damage", targets=[ada], amount=2)
    assert [(g["health"], g["last_day"]) for g in table[ada].grants] == [(2, 2), (10, None)]


def test_a_grant_of_nothing_is_refused(table):
    assert table.fault("grant_temporary", targets=[table.add("Ada")]) == "health"


@pytest.mark.parametrize("status", ["dying", "stable"])
def test_temporary_health_neither_wakes_nor_stabilises(table, status):
    ada = table.add("Ada", health=0, status=status)
    table.do("grant_temporary", targets=[ada], health=5)
    assert (table[ada].status, table[ada].temp_health) == (status, 5)


def test_temporary_energy_goes_first_and_never_comes_back(table):
    ada = table.add("Ada", temp_energy=2)
    table.do("spend_energy", actor=ada, amount=3)
    assert (table[ada].energy, table[ada].temp_energy) == (2, 0)
    table.do("short_rest", actor=ada, rolls=[6, 6, 6], energy_die="lowest")
    assert (table[ada].energy, table[ada].temp_energy) == (3, 0)


def test_nobody_spends_more_energy_than_they_have(table):
    ada = table.add("Ada", temp_energy=1)
    assert table.reason("spend_energy", actor=ada, amount=5) == "not_enough_energy"
    table.do("spend_energy", actor=ada, amount=4)
    assert table[ada].energy == 0


def test_the_blow_that_reaches_zero_adds_no_mark_and_its_excess_is_lost(table):
    ada = table.add("Ada")
    table.do("damage", targets=[ada], amount=50)
    assert (table[ada].status, table[ada].health, table[ada].closer_to_death) == ("dying", 0, 0)


def test_rabble_dies_at_zero(table):
    rat = table.add("Rat", dies_at_zero=True)
    table.do("damage", targets=[rat], amount=5)
    assert table[rat].status == "dead"


def test_a_hit_on_a_stable_creature_makes_it_dying_again(table):
    ada = table.add("Ada", health=0, closer_to_death=1, status="stable")
    table.do("damage", targets=[ada], amount=12)
    assert (table[ada].status, table[ada].closer_to_death) == ("dying", 2)


def test_each_hit_on_the_dying_is_one_mark_whatever_its_damage(table):
    ada = table.add("Ada", health=0)
    for amount, marks, status in [(100, 1, "dying"), (0, 2, "dying"), (1, 3, "dead")]:
        table.do("damage", targets=[ada], amount=amount)
        assert (table[ada].closer_to_death, table[ada].status) == (marks, status)


def test_damage_that_is_no_attack_adds_no_mark(table):
    ada = table.add("Ada", health=0, status="stable")
    table.do("damage", targets=[ada], amount=9, attack=False)
    assert (table[ada].status, table[ada].closer_to_death) == ("stable", 0)


@pytest.mark.parametrize(("amount", "marks"), [(3, 0), (4, 1)])
def test_a_hit_that_temporary_health_wholly_absorbs_adds_no_mark(table, amount, marks):
    ada = table.add("Ada", health=0, temp_health=3)
    table.do("damage", targets=[ada], amount=amount)
    assert table[ada].closer_to_death == marks


def test_three_marks_is_death_whatever_the_health(table):
    ada = table.add("Ada")
    table.edit(ada, closer_to_death=3)
    assert (table[ada].status, table[ada].health) == ("dead", 5)


def test_healing_the_dead_is_refused_but_the_gm_can_override(table):
    ada = table.add("Ada", health=0, closer_to_death=3)
    assert table.reason("heal", targets=[ada], amount=5) == "dead"
    table.edit(ada, health=2, closer_to_death=0)
    assert table[ada].status == "up"


@pytest.mark.parametrize("action", ["damage", "heal"])
def test_the_dead_in_a_group_are_passed_over_with_an_event(table, action):
    ghost, ada = table.add("Ghost", status="dead"), table.add("Ada", health=3)
    table.do(action, targets=[ghost, ada], amount=1)
    assert [(e["kind"], e["characters"]) for e in table.events()] == [
        ("passed_over", [ghost]),
        (action, [ada]),
    ]
    assert table[ghost].health == 5


@pytest.mark.parametrize("status", ["dying", "stable"])
def test_healing_wakes_the_fallen_and_their_marks_stay(table, status):
    ada = table.add("Ada", health=0, closer_to_death=2, status=status)
    table.do("heal", targets=[ada], amount=0)
    assert table[ada].status == status
    table.do("heal", targets=[ada], amount=1)
    assert (table[ada].status, table[ada].health, table[ada].closer_to_death) == ("up", 1, 2)
    assert "may now prepare an action" in table.said()[-1]


@pytest.mark.parametrize("healing", ["heal", "short_rest", "night_rest", "tend"])
def test_by_the_option_any_healing_clears_the_marks(table, healing):
    table.set(healing_clears_marks=True)
    ada = table.add("Ada", closer_to_death=2)
    args = {
        "heal": {"targets": [ada], "amount": 1},
        "short_rest": {"actor": ada, "rolls": [1, 1, 1], "energy_die": "lowest"},
        "night_rest": {"targets": [ada]},
        "tend": {"actor": ada, "target": ada, "roll": 15, "rolls": [1]},
    }
    table.do(healing, **args[healing])
    assert table[ada].closer_to_death == 0


def test_bleeding_costs_a_d4_before_the_saves_and_is_no_attack(table):
    ada = table.add("Ada", health=3)
    table.do("add_condition", targets=[ada], name="bleeding")
    table.will_roll(4, 12)
    table.do("end_round")
    kinds = [event["kind"] for event in table.events()]
    assert kinds == ["round_ended", "bleed", "damage", "dying", "death_save"]
    table.do("end_round", bleed_rolls={ada: 2}, saves={ada: 12})
    assert (table[ada].status, table[ada].closer_to_death) == ("dying", 0)


def test_bleeding_for_one_round_bleeds_once(table):
    ada = table.add("Ada")
    table.do("add_condition", targets=[ada], name="Bleeding", rounds=1)
    table.do("end_round", bleed_rolls={ada: 2})
    table.do("end_round")
    assert (table[ada].health, table[ada].conditions) == (3, [])


def test_any_healing_ends_bleeding(table):
    ada = table.add("Ada")
    table.do("add_condition", targets=[ada], name="Bleeding")
    table.do("heal", targets=[ada], amount=1)
    assert table[ada].conditions == []


def test_an_edit_keeps_health_within_its_maximum(table):
    ada = table.add("Ada")
    assert table.fault("edit_character", target=ada, sheet={"health": 6}) == "sheet.health"
    table.edit(ada, max_health=3, max_energy=1)
    assert (table[ada].health, table[ada].energy) == (3, 1)


def test_an_edit_of_temporary_health_keeps_the_grants_ends(table):
    ada = table.add("Ada")
    table.do("grant_temporary", targets=[ada], health=5, energy=1, minutes=10)
    table.edit(ada, temp_health=2)
    assert (table[ada].temp_health, table[ada].temp_energy) == (2, 1)
    table.do("advance_time", minutes=10)
    assert table[ada].grants == []


def test_a_sheet_cannot_spell_one_skill_two_ways(table):
    sheet = {"skills": {"Will": 1, "will": 2}}
    assert table.fault("add_character", name="Ada", sheet=sheet) == "sheet.skills"
