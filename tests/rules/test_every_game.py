"""What the core promises of every game, over long seeded runs of random play."""

import copy
import re
from pathlib import Path

import orjson
import pytest
from attrs import evolve
from jsonschema import Draft202012Validator

from tablewire.rules.engine.catalog import describe
from tablewire.rules.engine.registry import installed_games
from tablewire.rules.parts import codec
from tablewire.rules.parts.tables import creation_of
from tablewire.server.journal import entries as journal
from tests.support.improviser import NEEDS_A_SERVER, game_variants, random_play, variant_id
from tests.support.tabletop import seeded


@pytest.mark.parametrize(("game", "options"), list(game_variants()), ids=variant_id)
def test_accepted_args_and_the_sheets_they_leave_fit_the_published_schemas(game, options):
    system = describe(installed_games()[game])
    sheet = Draft202012Validator(system["sheet"])
    for table, action, args in random_play(game, options, 1500):
        Draft202012Validator(system["actions"][action]["args"]).validate(args)
        assert table.said(), f"{action} explained nothing"
        for change in table.outcome.changes:
            if change.part == "character" and change.key in table.table.characters:
                sheet.validate(table[change.key].sheet)
                bar = table[change.key].bar
                assert 0 <= bar["value"] <= bar["max"]


@pytest.mark.parametrize(("game", "options"), list(game_variants()), ids=variant_id)
def test_a_table_and_its_events_come_back_from_json_unchanged(game, options):
    for table, _, _ in random_play(game, options, 400):
        parts = journal.part_records(creation_of(table.table))
        assert journal.table_of(table.game, parts) == table.table
        events = orjson.loads(orjson.dumps(codec.dump_events(table.outcome.events)))
        assert tuple(codec.load_events(events)) == table.outcome.events


@pytest.mark.parametrize(("game", "options"), list(game_variants()), ids=variant_id)
def test_one_long_advance_of_time_equals_many_short_ones(game, options):
    def without_prompt_ids(table):
        view = table.view()
        for who in view["characters"].values():
            who["prompts"] = [(prompt["action"], prompt["text"]) for prompt in who["prompts"]]
        return view

    steps = [1, 14, 45, 7, 353, 600]
    for number, (table, _, _) in enumerate(random_play(game, options, 600)):
        if number % 3:
            continue
        long, short = copy.copy(table), copy.copy(table)
        long.chance, short.chance = seeded(number), seeded(number)
        long.do("advance_time", minutes=sum(steps))
        said = []
        for minutes in steps:
            short.do("advance_time", minutes=minutes)
            said += short.said()[1:]
        assert without_prompt_ids(long) == without_prompt_ids(short)
        assert long.said()[1:] == said


@pytest.mark.parametrize("game", installed_games())
def test_random_play_reaches_every_action(game):
    wanted = set(installed_games()[game].all_actions) - set(NEEDS_A_SERVER)
    for seed in range(10):
        for _, action, _ in random_play(game, {}, 3000, seed, favoured=wanted):
            wanted.discard(action)
            if not wanted:
                return
    pytest.fail(f"never accepted: {wanted}")


@pytest.mark.parametrize(("game", "options"), list(game_variants()), ids=variant_id)
def test_a_years_advance_costs_by_what_falls_due(game, options):
    """Counts calls, not seconds: each one must have something to tell."""
    for number, (table, _, _) in enumerate(random_play(game, options, 600)):
        if number % 5:
            continue
        year, real, calls = copy.copy(table), table.game, []

        def fall_due(play, who, real=real, calls=calls):
            calls.append(who.id)
            real.fall_due(play, who)

        year.game, year.chance = evolve(real, fall_due=fall_due), seeded(number)
        year.do("advance_time", minutes=525_600)
        assert len(calls) < len(year.said())
        assert len(calls) < 525_600 / 10


def test_no_games_name_appears_in_the_source_outside_its_own_package():
    root = Path(__file__).parents[2]
    for game in installed_games().values():
        name = re.compile(rf"\b({game.id}|{game.title})\b", re.I)
        for folder in ("protocol", "rules", "server", "client-stub"):
            for path in (root / folder).rglob("*.py"):
                assert game.id in path.parts or not name.search(path.read_text("utf-8")), path
