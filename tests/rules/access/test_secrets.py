import pytest

from tests.support.tabletop import ANN, BEN, GM, WATCHER


@pytest.mark.parametrize("viewer", [BEN, WATCHER])
def test_a_summary_has_no_figures(table, viewer):
    ogre = table.add("Ogre", visibility="summary", max_health=37)
    table.do("add_condition", targets=[ogre], name="Prone", rounds=4)
    assert table.said(viewer) == ["Ogre gains the condition Prone."]
    table.do("damage", targets=[ogre], amount=19)
    assert table.events(viewer) == [
        {"kind": "damage", "text": "Ogre takes damage.", "characters": [ogre], "data": {}}
    ]
    assert table.view(viewer)["characters"][ogre] == {
        "name": "Ogre",
        "owner": "ann",
        "external_id": None,
        "visibility": "summary",
        "status": "up",
        "health_word": "badly_hurt",
        "initiative": None,
        "position": 1,
        "group": None,
        "benched": False,
        "claimable": False,
        "conditions": [{"name": "Prone"}],
    }


@pytest.mark.parametrize("visibility", ["summary", "hidden"])
def test_an_owner_sees_their_character_as_the_gm_does(table, visibility):
    ada = table.add("Ada", visibility=visibility)
    table.do("damage", targets=[ada], amount=1)
    gm_view = {key: part for key, part in table.view(GM).items() if key != "library"}
    assert (table.view(ANN), table.events(ANN)) == (gm_view, table.events(GM))


def test_a_hidden_attacker_is_someone_with_no_id(table):
    ada, lurker = table.add("Ada"), table.add("Lurker", owner=None, visibility="hidden")
    table.do("attack", actor=lurker, target=ada, dice="1d4", roll=17, defence_roll=3, rolls=[2])
    assert [(event["text"], event["characters"]) for event in table.events(ANN)] == [
        ("Ada rolls 3 to defend.", [ada]),
        ("Someone hits Ada.", [ada]),
        ("Ada takes 2: Health 5 → 3.", [ada]),
    ]


def test_an_attack_on_a_hidden_character_leaves_no_trace(table):
    ada, lurker = table.add("Ada"), table.add("Lurker", owner=None, visibility="hidden")
    table.do("attack", actor=ada, target=lurker, dice="1d4", roll=20, rolls=[4, 4])
    assert table.events(ANN) == table.ops(ANN) == []


def test_a_player_sees_their_own_rolls_against_a_summary_but_not_its_defence(table):
    table.set(players_may_target="visible")
    ada, ogre = table.add("Ada"), table.add("Ogre", owner=None)
    table.will_roll(14, 9, 3)
    result = table.do("attack", by=ANN, actor=ada, target=ogre, dice="1d6")
    assert result == {"hit": True, "critical": False}
    assert table.said(ANN) == [
        "Ada rolls 14 to attack.",
        "Ada hits Ogre.",
        "Ada rolls 3 for damage.",
        "Ogre takes damage.",
    ]


def test_revealing_a_character_does_not_reveal_what_it_was(table):
    key = table.add("Dragon", owner=None, visibility="hidden", max_health=90)
    disguise = {"name": "Old Man", "visibility": "full", "sheet": {"max_health": 4}}
    table.do("edit_character", target=key, **disguise)
    assert table.said(BEN) == ["Old Man appears."]
    assert [op["op"] for op in table.ops(BEN)] == ["add"]


def test_hiding_a_character_removes_it_and_tells_nothing_of_the_edit(table):
    key = table.add("Spy", owner=None, visibility="full")
    table.do("edit_character", target=key, name="Assassin", visibility="hidden")
    assert table.events(BEN) == []
    assert table.ops(BEN) == [{"op": "remove", "path": "/characters/spy"}]


def test_a_name_is_never_read_as_a_template(table):
    (key,) = table.do("add_character", name="{0} %s $x")["ids"]
    table.do("damage", targets=[key], amount=1)
    assert table.said(BEN) == ["{0} %s $x takes damage."]
