import pytest

from tests.support.tabletop import ANN, BEN


def names(table):
    return [who["name"] for who in table.view()["characters"].values()]


def test_a_players_character_is_theirs_and_seen_in_full(table):
    (ada,) = table.do("add_character", by=ANN, name="Ada", sheet={"max_health": 8})["ids"]
    assert (table[ada].owner, table[ada].visibility, table[ada].health) == ("ann", "full", 8)


def test_the_gms_character_is_a_summary(table):
    (ogre,) = table.do("add_character", name="Ogre")["ids"]
    assert (table[ogre].owner, table[ogre].visibility) == (None, "summary")


def test_count_numbers_on_from_those_already_there(table):
    assert len(table.do("add_character", name="Goblin", count=2)["ids"]) == 2
    table.do("add_character", name="Goblin", count=2)
    assert names(table) == ["Goblin 1", "Goblin 2", "Goblin 3", "Goblin 4"]


@pytest.mark.parametrize(("first", "second"), [("Goblin", "goblin"), ("Weiß", "WEISS")])
def test_count_numbers_on_from_a_name_in_another_case(table, first, second):
    table.do("add_character", name=first, count=2)
    table.do("add_character", name=second, count=2)
    assert names(table) == [f"{first} 1", f"{first} 2", f"{second} 3", f"{second} 4"]


def test_numbering_gives_away_no_hidden_character(table):
    table.do("add_character", name="Goblin", count=3, visibility="hidden")
    table.do("add_character", name="Goblin", count=2)
    assert table.said(BEN) == ["Goblin 1 joins the table.", "Goblin 2 joins the table."]


@pytest.mark.parametrize(
    ("args", "field"),
    [
        ({"count": 2, "id": "x"}, "count"),
        ({"count": 2, "external_id": "x"}, "count"),
        ({"count": 2, "name": "x" * 80}, "name"),
        ({"owner": "nobody"}, "owner"),
        ({"sheet": {"helth": 1}}, "sheet.helth"),
        ({"sheet": {"health": None}}, "sheet.health"),
    ],
)
def test_a_bad_character_is_refused_by_the_field_at_fault(table, args, field):
    assert table.fault("add_character", **{"name": "Ada"} | args) == field


def test_ids_and_external_ids_are_unique(table):
    table.do("add_character", name="Ada", id="ada", external_id="Actor.a")
    bram = table.add("Bram")
    assert table.refusal("add_character", name="A", id="ada").code == "already_exists"
    assert table.refusal("add_character", name="A", external_id="Actor.a").code == "already_exists"
    assert (
        table.refusal("edit_character", target=bram, external_id="Actor.a").field == "external_id"
    )


def test_an_edit_changes_only_what_it_names_and_says_what(table):
    ada = table.add("Ada", max_health=9)
    table.do("edit_character", target=ada, name="Adah", sheet={"health": 0})
    assert (table[ada].owner, table[ada].max_health) == ("ann", 9)
    assert table.said() == [
        "Adah is edited by the GM: name Ada → Adah, health 9 → 0, status up → dying."
    ]


def test_null_takes_an_owner_off(table):
    ada = table.add("Ada")
    table.do("edit_character", target=ada, owner=None)
    assert table[ada].owner is None


@pytest.mark.parametrize(
    "args",
    [
        {"status": "dying"},
        {"status": "up", "sheet": {"health": 0}},
        {"status": "up", "sheet": {"closer_to_death": 3}},
        {"status": "asleep"},
    ],
)
def test_a_status_that_contradicts_the_sheet_is_refused(table, args):
    assert table.fault("edit_character", target=table.add("Ada"), **args) == "status"


@pytest.mark.parametrize(("status", "health"), [("dead", 5), ("dead", 0), ("stable", 0)])
def test_a_status_outlives_edits_that_have_no_bearing_on_it(table, status, health):
    ada = table.add("Ada", health=health, status=status)
    table.edit(ada, rations=2)
    assert table[ada].status == status


def test_a_death_by_decree_ends_when_the_gm_edits_the_health(table):
    ada = table.add("Ada", status="dead")
    table.edit(ada, health=4)
    assert table[ada].status == "up"


def test_a_removed_character_is_gone(table):
    table.do("remove_character", target=table.add("Ada"))
    assert names(table) == []


@pytest.mark.parametrize(
    ("sheet", "word"),
    [
        ({"health": 10}, "unhurt"),
        ({"health": 6}, "hurt"),
        ({"health": 5, "temp_health": 9}, "badly_hurt"),
        ({"health": 0}, "down"),
        ({"closer_to_death": 3}, "dead"),
    ],
)
def test_the_health_word_follows_the_bar_and_the_status(table, sheet, word):
    assert table[table.add("Ada", max_health=10, **sheet)].health_word == word


def test_a_condition_lasts_as_many_ends_of_a_round_as_it_was_given(table):
    ada = table.add("Ada")
    table.do("add_condition", targets=[ada], name="Prone", rounds=2)
    table.do("end_round")
    assert [change.part for change in table.outcome.changes] == ["clock"]
    table.do("end_round")
    assert table[ada].conditions == []


def test_a_condition_replaces_its_namesake_and_is_removed_in_any_case(table):
    ada, bram = table.add("Ada"), table.add("Bram")
    table.do("add_condition", targets=[ada], name="prone", rounds=1)
    table.do("add_condition", targets=[ada], name="Prone")
    table.do("end_round")
    assert table[ada].condition_names == ["Prone"]
    table.do("remove_condition", targets=[ada, bram], name="PRONE")
    assert table.reason("remove_condition", targets=[ada], name="Prone") == "no_such_condition"


def test_a_room_holds_500_characters(table):
    table.do("add_character", name="Rat", count=499)
    assert table.refusal("add_character", name="Rat", count=2).code == "limit"
    table.add("Ada")
    assert table.refusal("add_character", name="Rat").code == "limit"


def test_a_character_holds_50_of_each_list(table):
    fifty = [f"Thing {number}" for number in range(50)]
    lists = {"skills": dict.fromkeys(fifty, 1), "gear": dict.fromkeys(fifty, "intact")}
    ada = table.add("Ada", hero_points=2, **lists)
    table.do("night_rest", targets=[ada], sleep_only=False)
    for minutes, name in enumerate(fifty, 1):
        table.do("add_condition", targets=[ada], name=name)
        table.do("grant_temporary", targets=[ada], health=1, minutes=minutes)
    refusals = [
        table.refusal("add_condition", targets=[ada], name="More"),
        table.refusal("grant_temporary", targets=[ada], health=1),
        table.refusal("set_gear", target=ada, name="More", state="intact"),
        table.refusal("meditate", actor=ada, skill="More"),
        table.refusal(
            "edit_character", target=ada, sheet={"skills": lists["skills"] | {"More": 1}}
        ),
    ]
    assert {refusal.code for refusal in refusals} == {"limit"}
    table.edit(ada, days_unfed=1)
    assert len(table[ada].conditions) == 50
