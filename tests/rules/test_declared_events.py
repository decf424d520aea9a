"""The events that `/systems` lists."""

import ast
import sys
from pathlib import Path
from typing import get_args

import pytest
from attrs import evolve, frozen
from jsonschema import Draft202012Validator, ValidationError

from tablewire.rules import name_of
from tablewire.rules.engine.catalog import describe
from tablewire.rules.engine.common_events import COMMON_EVENTS
from tablewire.rules.engine.registry import installed_games
from tablewire.rules.games.c22.sheet import Skill
from tests.support.events import check_schemas

ROOT = Path(__file__).parents[2]
GAMES = ROOT / "rules/tablewire/rules/games"
OURS = [game for game in installed_games().values() if (GAMES / game.id).is_dir()]
KIND_IS_ARG = {
    "tell": 1,
    "announce": 0,
    "confide": 0,
    "Event": 0,
    "Reversal": 0,
    "lose": 4,
    "_tell_the_gm": 1,
}
COMMON = set(map(name_of, COMMON_EVENTS))


def kinds_told_in(files):
    """Read the calls, since random play does not reach every sentence."""
    kinds = set()
    for file in files:
        module = ".".join(file.relative_to(ROOT).with_suffix("").parts[1:])
        for call in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(call, ast.Call) and call.args:
                place = KIND_IS_ARG.get(ast.unparse(call.func).rpartition(".")[2])
                match None if place is None else call.args[place]:
                    case ast.Constant(value):
                        kinds.add(value)
                    case ast.Name(name) if name.isupper():
                        kinds.add(getattr(sys.modules[module], name))
    return kinds


def test_the_common_events_are_those_that_the_core_tells_of():
    files = [*(ROOT / "rules").rglob("*.py"), *(ROOT / "server").rglob("*.py")]
    assert kinds_told_in(file for file in files if GAMES not in file.parents) == COMMON


@pytest.mark.slow
@pytest.mark.parametrize("game", OURS, ids=lambda game: game.id)
def test_a_games_events_are_those_that_it_tells_of(game):
    told = kinds_told_in((GAMES / game.id).glob("*.py"))
    told |= set(get_args(Skill)) if game.id == "c22" else set()
    assert told - COMMON == set(map(name_of, game.events))
    for schema in describe(game)["events"].values():
        Draft202012Validator.check_schema(schema)
        assert schema["description"]


@pytest.mark.parametrize("data", [{"amuont": 3}, {"amount": "3"}, {"change": {"ada": {}}}])
def test_data_that_is_misspelt_or_mistyped_does_not_fit(data):
    with pytest.raises(ValidationError):
        check_schemas(installed_games()["soc"], [{"kind": "damage", "data": data}])


def test_a_game_that_declares_none_lists_the_common_kinds_and_leaves_them_open():
    game = evolve(installed_games()["soc"], events=())
    assert describe(game)["events"].keys() == COMMON
    check_schemas(game, [{"kind": kind, "data": {"own": 1}} for kind in ("roll", "smite")])


def test_a_game_may_add_fields_to_a_common_kind():
    @frozen
    class Roll:
        """Dice are rolled, and may explode."""

        exploded: bool

    schema = describe(evolve(installed_games()["soc"], events=(Roll,)))["events"]["roll"]
    assert schema["properties"].keys() == {"exploded", "total", "change", "rolls", "cards"}
