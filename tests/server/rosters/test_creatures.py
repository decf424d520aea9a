"""JSON from Foundry, Improved Initiative and Open5e."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablewire.protocol import Refusal
from tablewire.server.rosters.defences import split_defence
from tablewire.server.rosters.formats.foundry import read_actor
from tablewire.server.rosters.formats.statblocks import read_improved_initiative, read_open5e
from tests.support.rosters import SAMPLES, bars, imported, plan, problems

BOG_LANTERN = {
    "armor_class": 15,
    "initiative_bonus": -1,
    "constitution": 3,
    "constitution_save": 7,
    "hit_dice": {"d10": 6},
    "resistances": ["cold"],
    "immunities": ["poison"],
    "vulnerabilities": ["fire"],
}
ZOE = {
    "armor_class": 18,
    "initiative_bonus": 4,
    "constitution": 2,
    "constitution_save": 5,
    "hit_dice": {"d10": 3, "d6": 2},
    "resistances": ["poison"],
}


def sample(name):
    return json.loads((SAMPLES / f"{name}.json").read_bytes())


def figures(creature):
    return {field: cell.value for field, cell in creature.figures.items()}


def test_a_foundry_hero_has_no_maximum_so_the_current_health_is_used_and_that_is_said():
    data = json.dumps(sample("foundry-hero"))
    zoe = imported(data)["Zoë Marsh"]
    assert (zoe.bar, zoe.claimable) == ({"value": 38, "max": 38, "temp": 4}, True)
    assert plan(data).report["notices"] == [
        "Zoë Marsh has no maximum health in the export, so the current 38 is used."
    ]
    assert "armor class" in plan(data).report["unused"]


def test_what_foundry_derives_is_worked_out():
    assert figures(read_actor(sample("foundry-hero"))) == ZOE
    assert figures(read_actor(sample("foundry-monster"))) == BOG_LANTERN


def test_an_effect_can_change_how_the_unarmoured_are_protected():
    hero = sample("foundry-hero") | {"items": []}
    change = {"key": "system.attributes.ac.calc", "value": "unarmoredBarb"}
    assert figures(read_actor(hero))["armor_class"] == 13
    assert figures(read_actor(hero | {"effects": [{"changes": [change]}]}))["armor_class"] == 15


def test_a_foundry_monsters_riders_go_into_its_note():
    monster = imported(json.dumps(sample("foundry-monster")))["Bog Lantern"]
    assert (monster.bar, monster.visibility) == ({"value": 40, "max": 51, "temp": 0}, "summary")
    assert monster.note == (
        "Resistances, not applied: piercing, slashing unless the attack is magical.\n"
        "Vulnerabilities, not applied: radiant while in sunlight."
    )


@pytest.mark.parametrize("root", ["system", "data"])
def test_any_foundry_actor_with_a_health_bar_is_read(root):
    actor = {"name": "Ada", "type": "character", root: {"health": {"value": 4, "max": 6}}}
    assert bars(json.dumps(actor)) == {"Ada": (4, 6)}


def test_statblocks_give_the_same_figures():
    statblock = sample("improved-initiative")[0]
    assert figures(read_improved_initiative(statblock)) == BOG_LANTERN | {"initiative_bonus": 1}
    assert figures(read_open5e(sample("open5e")[0])) == BOG_LANTERN


def test_open5es_api_gives_the_same_figures():
    common = {"name": "Bog Lantern", "hit_points": 51, "hit_dice": "6d10+18", "armor_class": 15}
    types = {f"damage_{key}": BOG_LANTERN[key] for key in list(BOG_LANTERN)[-3:]}
    first = {"dexterity": 8, "constitution": 17, "constitution_save": 7}
    first |= {key: kinds[0] for key, kinds in types.items()}
    second = {
        "ability_scores": {"dexterity": 8, "constitution": 17},
        "saving_throws": {"constitution": 7},
        "resistances_and_immunities": {key: [{"key": kinds[0]}] for key, kinds in types.items()},
    }
    for version in (first, second):
        assert figures(read_open5e(common | version)) == BOG_LANTERN
        assert bars(json.dumps({"results": [common | version]})) == {"Bog Lantern": (51, 51)}


def test_a_whole_export_holds_statblocks_as_objects_or_as_text():
    monster, hero = sample("improved-initiative")
    export = {
        "ImprovedInitiative.Creatures": '["a"]',
        "ImprovedInitiative.Creatures.a": json.dumps(monster),
        "ImprovedInitiative.User.SkipIntro": "true",
        "PersistentCharacters.b": {"Name": "Renée", "CurrentHP": -2, "StatBlock": hero},
        "Spells.c": {"Name": "Glow"},
    }
    assert bars(json.dumps(export)) == {"Bog Lantern": (51, 51), "Renée": (0, 9)}
    assert plan(json.dumps(export)).report["notices"] == ["Renée has -2 health, read as 0."]


def test_a_bad_entry_is_named_with_its_field():
    entries = [{"Name": "Ada", "HP": {"Value": "lots"}}, {"Name": "Bram", "HP": {}}, 3]
    assert [problem.partition(":")[0] for problem in problems(json.dumps(entries))] == [
        'Entry 1 ("Ada"), field "HP.Value", value "lots"',
        'Entry 2 ("Bram"), field "HP.Value"',
        "Entry 3",
    ]


@pytest.mark.parametrize(
    ("text", "always", "rider"),
    [
        ("Fire, cold and acid damage", "fire cold acid", None),
        ("fire, piercing, and slashing from claws", "fire", "piercing, and slashing from claws"),
        ("nonmagical piercing, and slashing; acid", "acid", "nonmagical piercing, and slashing"),
        ("acid, cold, and fire from spells", "", "acid, cold, and fire from spells"),
        ("slashing; fire (by day, only), cold", "slashing cold", "fire (by day, only)"),
    ],
)
def test_a_rider_takes_with_it_the_types_that_it_is_about(text, always, rider):
    assert split_defence(text) == (always.split(), [rider] if rider else [])


def places(value):
    for key in range(len(value)) if isinstance(value, list) else value:
        yield value, key
        if isinstance(value[key], list | dict):
            yield from places(value[key])


@pytest.mark.slow
@settings(max_examples=300)
@given(
    st.sampled_from(sorted(path.stem for path in SAMPLES.glob("*.json"))),
    st.integers(0, 200),
    st.sampled_from([None, "", "x", -1, 1.5, 1e30, True, [], [[]], [{}], {}, {"value": []}]),
)
def test_any_value_out_of_place_is_read_or_refused(name, index, odd):
    document = sample(name)
    every = list(places(document))
    holder, key = every[index % len(every)]
    holder[key] = odd
    try:
        preview = plan(json.dumps(document)).preview
    except Refusal as refusal:
        preview = {"refusal": refusal}
    assert preview["refusal"] or all(row["bar"]["max"] > 0 for row in preview["rows"])


def test_improved_initiatives_notes_are_the_gms_alone():
    hero = {"StatBlock": sample("improved-initiative")[1], "Notes": "Cursed, and unaware"}
    (row,) = plan(json.dumps({"PersistentCharacters.a": hero})).preview["rows"]
    assert (row["note"], row["secret_note"]) == ("", "Cursed, and unaware")
