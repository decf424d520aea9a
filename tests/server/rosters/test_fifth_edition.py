"""Creatures from other programs, as they arrive in a room of the fifth edition."""

import json

import pytest

from tests.support.rosters import PARTY, SAMPLES, empty, exported, imported, plan, problems

BOG_LANTERN = {
    "max_hp": 51,
    "armor_class": 15,
    "constitution": 3,
    "constitution_save": 7,
    "hit_dice": {"d10": 6},
    "resistances": ["cold"],
    "immunities": ["poison"],
    "vulnerabilities": ["fire"],
    "dies_at_zero": True,
}


def sample(name):
    return (SAMPLES / f"{name}.json").read_bytes()


@pytest.mark.parametrize(
    ("name", "initiative"), [("foundry-monster", -1), ("improved-initiative", 1), ("open5e", -1)]
)
def test_a_monster_fights_by_its_figures_and_a_rider_is_only_noted(name, initiative):
    table = empty("srd5")
    monster = imported(sample(name), table)["Bog Lantern"]
    assert monster.sheet.items() >= (BOG_LANTERN | {"initiative_bonus": initiative}).items()
    assert "slashing" in monster.note
    parts = [{"amount": 6, "type": kind} for kind in ("cold", "poison", "fire", "slashing")]
    table.do("damage", targets=table.outcome.result["ids"][:1], parts=parts)
    assert table.events()[0]["data"]["amount"] == 3 + 0 + 12 + 6


def test_a_hero_makes_death_saves_even_before_a_player_claims_them():
    zoe = imported(sample("foundry-hero"), empty("srd5"))["Zoë Marsh"]
    assert zoe.bar == {"value": 38, "max": 38, "temp": 4}
    assert (zoe.armor_class, zoe.initiative_bonus, zoe.constitution_save) == (18, 4, 5)
    assert (zoe.hit_dice, zoe.dies_at_zero) == ({"d10": 3, "d6": 2}, False)
    assert plan(sample("foundry-hero"), empty("srd5")).report["unused"] == []


def actor(*, bonus="", flag=None, rules="2014"):
    """Dexterity gives +2, and level 5 a proficiency bonus of +3."""
    changes = [{"key": f"flags.dnd5e.{flag}", "value": "true"}]
    system = {
        "abilities": {"con": {"value": 10}, "dex": {"value": 14}},
        "attributes": {"hp": {"value": 9, "max": 9}, "init": {"bonus": bonus}},
        "traits": {"dr": {"value": []}},
    }
    items = [
        {"type": "class", "system": {"levels": 5, "source": {"rules": rules}}},
        {"type": "feat", "effects": [{"transfer": True, "changes": changes}]},
    ]
    return json.dumps({"name": "Ada", "system": system, "items": items})


@pytest.mark.parametrize(
    ("differences", "initiative"),
    [
        ({"bonus": "@prof * 2"}, 8),
        ({"bonus": "1 + 2*@abilities.dex.mod"}, 7),
        ({"bonus": "@prof * 1d4"}, 2),
        ({"flag": "initiativeAlert"}, 7),
        ({"flag": "initiativeAlert", "rules": "2024"}, 5),
        ({"flag": "jackOfAllTrades"}, 3),
        ({"flag": "jackOfAllTrades", "rules": "2024"}, 2),
        ({"flag": "remarkableAthlete"}, 4),
    ],
)
def test_an_actors_initiative_has_its_expertise_and_features(differences, initiative):
    assert imported(actor(**differences), empty("srd5"))["Ada"].initiative_bonus == initiative


def test_six_saves_of_zero_are_no_saves():
    abilities = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
    record = {"name": "Yak", "hit_points": 15, "ability_score_constitution": 14}
    record |= {f"saving_throw_{ability}": 0 for ability in abilities}
    assert imported(json.dumps([record]), empty("srd5"))["Yak"].constitution_save == 2


def test_a_spreadsheet_of_plain_health_needs_no_word_of_the_game():
    party = imported(PARTY, empty("srd5"))
    assert [(who.hp, who.max_hp, who.dies_at_zero) for who in party.values()] == [
        (9, 12, False),
        (8, 8, False),
    ]


def test_a_spreadsheet_in_the_games_own_words():
    text = 'Name,HP,AC,Initiative Bonus,Hit Dice,Resistances\nTroll,84,15,+1,8d10,"Fire, cold"\n'
    troll = imported(text, empty("srd5"))["Troll"]
    assert (troll.max_hp, troll.armor_class, troll.initiative_bonus) == (84, 15, 1)
    assert (troll.hit_dice, troll.resistances) == ({"d10": 8}, ["fire", "cold"])


def test_the_stable_have_as_long_to_wait_in_another_room():
    old, new = empty("srd5", edition="2014"), empty("srd5", edition="2014")
    old.do("advance_time", minutes=500)
    old.add("Ada", hp=0, status="stable")
    old.do("advance_time", minutes=50)
    imported(exported(old), new)
    new.do("advance_time", minutes=10)
    assert "waking" in [event["kind"] for event in new.events()]


def with_cell(heading, written):
    return f"Name\tHP\t{heading}\nAda\t12\t{written}"


@pytest.mark.parametrize(
    "written", ["3D8", "3 d8", "(3d8 + 6)", "3d8 \u2212 3", "1d8, 2D8", "D8: 3"]
)
def test_hit_dice_as_people_write_them(written):
    assert imported(with_cell("Hit Dice", written), empty("srd5"))["Ada"].hit_dice == {"d8": 3}


@pytest.mark.parametrize("written", ["d10", "3", "3d8 + d6", "plenty of them"])
def test_hit_dice_need_their_number_and_their_size(written):
    (problem,) = problems(with_cell("Hit Dice", written), empty("srd5"))
    assert problem.endswith("must give how many dice of each size, as in “3d10 + 2d6”.")


@pytest.mark.parametrize("field", ["resistances", "immunities", "vulnerabilities"])
def test_a_rider_in_a_cell_goes_into_the_note(field):
    data = f"Name,Notes,{field}\nImp,Sly,Cold and fire; slashing from nonmagical attacks"
    imp = imported(data, empty("srd5"))["Imp"]
    assert imp.sheet[field] == ["cold", "fire"]
    assert imp.note == f"Sly\n{field.capitalize()}, not applied: slashing from nonmagical attacks."
    assert plan(data, empty("srd5")).report["notices"] == [
        "A defence with a rider in row 2 goes into the note, and is not applied."
    ]


@pytest.mark.parametrize("written", ["fier", "cold, fier; slashing from claws"])
def test_a_misspelt_type_is_not_taken_for_a_rider(written):
    (problem,) = problems(with_cell("Resistances", written), empty("srd5"))
    assert "did you mean fire?" in problem


@pytest.mark.parametrize(
    ("written", "types"),
    [("All, fire", ["all", "fire"]), ("none", []), ('["fire", "cold"]', ["fire", "cold"])],
)
def test_a_cell_with_no_rider_leaves_no_note(written, types):
    ada = imported(with_cell("Resistances", written), empty("srd5"))["Ada"]
    assert (ada.resistances, vars(ada).get("note")) == (types, None)


@pytest.mark.parametrize(
    ("heading", "written", "modifier"),
    [
        ("Constitution", "2", 2),
        ("Constitution", "-1", -1),
        ("Constitution", "+8", 8),
        ("Constitution", "14 (+2)", 2),
        ("Constitution", "8 (\u22121)", -1),
        ("Constitution modifier", "8", 8),
        ("CON mod", "10", 10),
        ("Constitution (score)", "8", -1),
        ("Con score", "3", -4),
    ],
)
def test_constitution_is_read_where_it_is_plainly_a_score_or_a_modifier(heading, written, modifier):
    assert imported(with_cell(heading, written), empty("srd5"))["Ada"].constitution == modifier


@pytest.mark.parametrize(
    ("heading", "written", "why"),
    [
        ("Constitution", "8", "the modifier is wanted; write -1, or head the column"),
        ("Constitution", "10", "the modifier is wanted; write +0, or head the column"),
        ("Constitution", "14", "the modifier is wanted; write +2, or head the column"),
        ("Con mod", "14", "the modifier is wanted; write +2, or head the column"),
        ("Constitution", "14 (+3)", "a score of 14 has the modifier +2"),
        ("Con score", "-1", "must be a score from 1 to 30"),
    ],
)
def test_a_score_is_not_taken_for_the_modifier(heading, written, why):
    (problem,) = problems(with_cell(heading, written), empty("srd5"))
    assert why in problem


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_modifier_as_high_as_a_score_comes_back_from_an_export(kind):
    old = empty("srd5")
    old.add("Wyrm", constitution=9)
    assert imported(exported(old, format=kind), empty("srd5"))["Wyrm"].constitution == 9


@pytest.mark.parametrize("most", [18, 50])
@pytest.mark.parametrize(
    "data", [sample("foundry-hero"), "name,hp\nZoë Marsh,38/38"], ids=["json", "csv"]
)
def test_an_unhurt_template_is_unhurt_at_any_maximum(data, most):
    table = empty("srd5")
    imported(data, table, templates=True)
    (zoe,) = table.do("add_character", template="Zoë Marsh", sheet={"max_hp": most})["ids"]
    assert (table[zoe].hp, table[zoe].max_hp) == (most, most)


def test_a_template_below_a_raised_maximum_keeps_its_health():
    table = empty("srd5")
    imported("name,hp,max hp raised\nAda,10/10,5", table, templates=True)
    (ada,) = table.do("add_character", template="Ada")["ids"]
    assert table[ada].bar == {"value": 10, "max": 15, "temp": 0}


def hero_with(**attributes):
    hero = json.loads(sample("foundry-hero"))
    hero["system"]["attributes"] |= attributes
    return hero


def test_an_actor_brings_exhaustion_death_saves_and_spent_hit_dice():
    hero = hero_with(hp={"value": 0, "max": 38}, exhaustion=2, death={"success": 1, "failure": 2})
    hero["items"][0]["system"]["hd"]["spent"] = 2
    hero["items"][1]["system"]["hitDiceUsed"] = 1
    zoe = imported(json.dumps(hero), empty("srd5"))["Zoë Marsh"]
    assert (zoe.status, zoe.exhaustion) == ("dying", 2)
    assert (zoe.death_successes, zoe.death_failures) == (1, 2)
    assert zoe.hit_dice_spent == {"d10": 2, "d6": 1}
    unused = {"exhaustion", "death successes", "death failures", "hit dice spent"}
    assert unused <= set(plan(json.dumps(hero)).report["unused"])


@pytest.mark.parametrize(
    ("hp", "arrives"),
    [
        ({"value": 43, "max": 38, "tempmax": 5}, (43, 43, 38)),
        ({"value": 43, "max": None, "tempmax": 5}, (43, 43, 38)),
        ({"value": 30, "max": None, "tempmax": -8}, (30, 30, 38)),
        ({"value": 38, "max": 38, "tempmax": -8}, (30, 30, 38)),
        ({"value": 3, "max": None, "tempmax": 5}, (3, 8, 3)),
    ],
)
def test_an_actors_maximum_stays_raised_or_lowered(hp, arrives):
    zoe = imported(json.dumps(hero_with(hp=hp)), empty("srd5"))["Zoë Marsh"]
    assert (zoe.hp, zoe.current_max_hp, zoe.max_hp) == arrives


def test_a_game_with_no_raised_maximum_says_what_it_leaves():
    report = plan(json.dumps(hero_with(hp={"value": 43, "max": 38, "tempmax": 5}))).report
    assert "max hp raised" in report["unused"]
    assert report["notices"] == ["Zoë Marsh has 43 health, read as 38."]


def test_an_actor_exhausted_by_the_older_rules_has_half_the_maximum():
    hero = hero_with(hp={"value": 38, "max": 38}, exhaustion=4)
    zoe = imported(json.dumps(hero), empty("srd5", edition="2014"))["Zoë Marsh"]
    assert (zoe.hp, zoe.current_max_hp) == (19, 19)


def test_a_fallen_hero_with_no_maximum_is_refused_for_that():
    (problem,) = problems(json.dumps(hero_with(hp={"value": 0, "max": None})), empty("srd5"))
    assert 'field "system.attributes.hp.max": is missing' in problem


def test_an_actors_conditions_are_named():
    hero = hero_with(hp={"value": 38, "max": 38}, exhaustion=1)
    hero["effects"] = [
        {"statuses": ["poisoned", "exhaustion"]},
        {"statuses": ["prone"], "disabled": True},
        {"flags": {"core": {"statusId": "blinded"}}},
    ]
    assert plan(json.dumps(hero), empty("srd5")).report["notices"] == [
        "Zoë Marsh has conditions that are left out: poisoned, blinded."
    ]


@pytest.mark.parametrize(("save", "bonus"), [(None, 11), (13, 13)])
def test_a_score_past_the_highest_is_read_as_that_and_keeps_its_save(save, bonus):
    record = {"name": "Wyrm", "hit_points": 200, "ability_score_constitution": 32}
    data = json.dumps([record | {"saving_throw_constitution": save}])
    wyrm = imported(data, empty("srd5"))["Wyrm"]
    assert (wyrm.constitution, wyrm.constitution_save) == (10, bonus)
    assert plan(data, empty("srd5")).report["notices"] == ["Wyrm has Constitution 32, read as 30."]
    assert plan(data).report["notices"] == []


def test_a_refusal_names_the_creature_and_quotes_the_file():
    record = {"name": "Yak", "hit_points": 15, "hit_dice": "3d7+2"}
    (problem,) = problems(json.dumps([record]), empty("srd5"))
    assert problem.startswith('Entry 1 ("Yak"), field "hit_dice", value "3d7+2": ')


@pytest.mark.parametrize("nothing", ["False", False, "None", "-", "\u2014", "n/a"])
def test_a_word_for_no_defence_is_no_rider(nothing):
    record = {"name": "Yak", "hit_points": 15, "damage_resistances": nothing}
    yak = imported(json.dumps([record]), empty("srd5"))["Yak"]
    assert (yak.resistances, vars(yak).get("note")) == ([], None)


@pytest.mark.parametrize(
    ("heading", "written", "field", "value"),
    [
        ("AC", "12 (15 with a ward)", "armor_class", 12),
        ("AC", "19 (+1 plate)", "armor_class", 19),
        ("Initiative bonus", "+2 (12)", "initiative_bonus", 2),
        ("Max HP", "30 (4d8+12 hp)", "max_hp", 30),
        ("Max HP", "20 (3 HD)", "max_hp", 20),
        ("Resistances", "Fire / Cold", "resistances", ["fire", "cold"]),
        ("Resistances", "fire/cold", "resistances", ["fire", "cold"]),
        ("Resistances", "n/a", "resistances", []),
    ],
)
def test_a_cell_as_a_statblock_has_it(heading, written, field, value):
    assert imported(with_cell(heading, written), empty("srd5"))["Ada"].sheet[field] == value
