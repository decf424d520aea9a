import pytest

from tablewire.protocol import Forbidden, NeedsChance
from tests.support.tabletop import ANN, WATCHER


@pytest.fixture(autouse=True)
def cast(table):
    table.add("Ada")
    table.add("Bram", owner="ben", health=0)
    table.add("Ogre", owner=None)
    table.add("Lurker", owner=None, visibility="hidden")


def code(table, action, /, **args):
    return table.refusal(action, by=ANN, **args).code


def test_a_watcher_can_do_nothing(table):
    codes = {table.refusal(name, by=WATCHER).code for name in table.game.all_actions}
    assert codes == {"forbidden"}


def test_these_actions_are_the_gms_alone(table):
    barred = {name for name in table.game.all_actions if code(table, name) == "forbidden"}
    assert barred == {
        *("edit_character", "remove_character", "set_options", "set_gear", "end_day"),
        *("start_combat", "end_combat", "end_round", "advance_time", "run_clock"),
        *("add_seat", "reset_seat", "remove_seat", "reset_links", "amend"),
        *("update_characters", "remove_characters", "move_character", "bench_group"),
        *("save_template", "remove_template"),
        *("save_encounter", "remove_encounter", "start_encounter"),
        # It is nobody's turn here.
        *("set_initiative", "set_turn", "next_turn"),
    }


def test_a_player_acts_with_their_own_character_on_anyone_they_see(table):
    table.do("stabilize", by=ANN, actor="ada", target="bram", roll=15)
    assert table["bram"].status == "stable"
    assert code(table, "eat", actor="bram") == "forbidden"


@pytest.mark.parametrize(
    ("action", "args"),
    [
        ("damage", {"targets": ["ada", "ogre"], "amount": 1}),
        ("heal", {"targets": ["bram"], "amount": 1}),
        ("attack", {"actor": "ada", "target": "ogre", "dice": "1", "roll": 20}),
    ],
)
def test_harming_or_healing_another_needs_the_rooms_leave(table, action, args):
    assert code(table, action, **args) == "forbidden"
    table.set(players_may_target="visible")
    table.do(action, by=ANN, **args)
    assert table.outcome.changes


@pytest.mark.parametrize(
    ("action", "args"),
    [
        ("add_condition", {"targets": ["bram"], "name": "Prone"}),
        ("grant_temporary", {"targets": ["bram"], "health": 1}),
        ("night_rest", {"targets": ["ogre"]}),
        ("death_save", {"actor": "bram"}),
        ("attack", {"actor": "ogre", "target": "ada", "dice": "1"}),
        ("attack", {"actor": "ada", "target": "ogre", "dice": "1", "defence": 0}),
        ("attack", {"actor": "ada", "target": "ogre", "dice": "1", "defence_roll": 2}),
    ],
)
def test_that_leave_does_not_extend_to_anothers_choices(table, action, args):
    table.set(players_may_target="visible")
    assert code(table, action, **args) == "forbidden"


@pytest.mark.parametrize(
    "extra",
    [{"owner": "ann"}, {"visibility": "hidden"}, {"count": 2}, {"id": "x"}, {"external_id": "x"}],
)
def test_a_player_adds_a_character_by_name_and_sheet_only(table, extra):
    assert code(table, "add_character", name="Cleo", **extra) == "forbidden"


def test_typed_rolls_can_be_kept_for_the_gm(table):
    table.set(typed_rolls="gm")
    check = {"actor": "ada", "skill": "Will", "dc": 5}
    assert code(table, "skill_check", **check, roll=20) == "forbidden"
    assert code(table, "short_rest", actor="ada", rolls=[6, 6, 6]) == "forbidden"
    assert table.do("skill_check", **check, roll=20)["passed"]
    table.will_roll(4)
    assert not table.do("skill_check", by=ANN, **check)["passed"]


@pytest.mark.parametrize("others", [[], ["ogre"], ["ada"]])
def test_naming_a_hidden_character_is_just_like_naming_nobody(table, others):
    def answer():
        return table.refusal("damage", by=ANN, targets=[*others, "lurker"], amount=1).frame("1")

    while_hidden = answer()
    table.do("remove_character", target="lurker")
    assert while_hidden == answer()
    assert while_hidden["code"] == "unknown_character"


def test_a_preview_needs_full_sight_and_no_chance(table):
    table.set(players_may_target="visible")
    with pytest.raises(Forbidden):
        table.attempt("damage", {"targets": ["ogre"], "amount": 1}, ANN, preview=True)
    with pytest.raises(NeedsChance):
        table.attempt("short_rest", {"actor": "ada"}, ANN, preview=True)
    assert table.attempt(
        "short_rest", {"actor": "ada", "rolls": [1, 2, 3]}, ANN, preview=True
    ).events
