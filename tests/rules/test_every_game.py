"""What the core promises of every game, over long seeded runs of random play."""

import copy
import re
from pathlib import Path
from types import SimpleNamespace

import orjson
import pytest
from attrs import evolve, fields
from jsonschema import Draft202012Validator

from tablewire.rules.engine.catalog import describe
from tablewire.rules.engine.registry import installed_games
from tablewire.rules.parts import codec
from tablewire.rules.parts.tables import creation_of
from tablewire.server.journal import entries as journal
from tests.support.events import check_changes, check_schemas
from tests.support.improviser import NEEDS_A_SERVER, game_variants, random_play, variant_id
from tests.support.tabletop import ANN, BEN, GM, WATCHER, seeded


def plays():
    """Each game under each option: a short play, and for the slow run a long one."""
    for game, options in game_variants():
        yield game, options, 150 if options else 400
        yield pytest.param((game, options, 1500), marks=pytest.mark.slow)


def play_id(play):
    game, options, steps = play
    return f"{game}-{variant_id(options)}-{steps}"


@pytest.fixture(scope="module", params=list(plays()), ids=play_id)
def play(request):
    """One play for several tests, which must act only on copies of its tables.

    `moments` has the table after each accepted action, with the action's name and args.
    """
    game, options, steps = request.param
    moments = [(copy.copy(table), *action) for table, *action in random_play(game, options, steps)]
    return SimpleNamespace(game=installed_games()[game], options=options, moments=moments)


def test_accepted_args_and_the_sheets_they_leave_fit_the_published_schemas(play):
    system = describe(play.game)
    sheet = Draft202012Validator(system["sheet"])
    actions = {name: Draft202012Validator(a["args"]) for name, a in system["actions"].items()}
    for table, action, args in play.moments:
        for error in actions[action].iter_errors(args):
            assert error.validator == "required", error
            described = error.schema["properties"]
            for name in set(error.validator_value) - error.instance.keys():
                assert error.instance.keys() & set(described[name]["x-unless"]), error
        assert table.said(), f"{action} explained nothing"
        for change in table.outcome.changes:
            if change.part == "character" and change.key in table.table.characters:
                who = table[change.key]
                sheet.validate(who.sheet)
                assert 0 <= who.bar["value"] <= who.bar["max"]


def test_every_event_fits_its_published_schema_for_every_viewer(play):
    for table, _, _ in play.moments:
        for viewer in (GM, ANN, BEN, WATCHER):
            check_schemas(play.game, table.events(viewer))


def test_the_changes_in_a_viewers_events_add_up_to_the_bars_that_they_see(play):
    for table, _, _ in play.moments[:500]:
        for viewer in (GM, ANN, BEN, WATCHER):
            check_changes(table.events(viewer), table.view_before(viewer), table.view(viewer))


def test_a_change_is_on_the_sentence_that_tells_of_it(play):
    worded = re.compile(r"(?<!maximum )(?:Health|HP|Discipline) (\d+) → (\d+)")
    for table, _, _ in play.moments:
        for event in table.outcome.events:
            if (found := worded.search(event.full or "")) and found[1] != found[2]:
                assert event.change == (int(found[1]), int(found[2])), event


def test_a_table_and_its_events_come_back_from_json_unchanged(play):
    for table, _, _ in play.moments[:400]:
        parts = journal.part_records(creation_of(table.table))
        assert journal.table_of(table.game, parts) == table.table
        events = orjson.loads(orjson.dumps(codec.dump_events(table.outcome.events)))
        assert tuple(codec.load_events(events)) == table.outcome.events


def test_one_long_advance_of_time_equals_many_short_ones(play):
    def without_prompt_ids(table):
        view = table.view()
        for who in view["characters"].values():
            who["prompts"] = [(prompt["action"], prompt["text"]) for prompt in who["prompts"]]
        return view

    steps = [1, 14, 45, 7, 353, 600]
    for number, (table, _, _) in enumerate(play.moments[:600]):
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
@pytest.mark.slow
def test_random_play_reaches_every_action(game):
    wanted = set(installed_games()[game].all_actions) - set(NEEDS_A_SERVER)
    for seed in range(10):
        for _, action, _ in random_play(game, {}, 3000, seed, favoured=wanted):
            wanted.discard(action)
            if not wanted:
                return
    pytest.fail(f"never accepted: {wanted}")


def fallen_due_in_a_year(table, seed):
    """Count the calls that a year's advance makes. Each one must have something to tell."""
    year, calls = copy.copy(table), []

    def fall_due(play, who):
        calls.append(who.id)
        table.game.fall_due(play, who)

    year.game, year.chance = evolve(table.game, fall_due=fall_due), seeded(seed)
    year.do("advance_time", minutes=525_600)
    assert len(calls) < len(year.said())
    assert len(calls) < 525_600 / 10
    return len(calls)


@pytest.mark.slow
def test_a_years_advance_costs_by_what_falls_due(play):
    if play.game.next_due is fields(type(play.game)).next_due.default:
        pytest.skip(f"{play.game.title} has no `next_due`: nothing in it falls due in game time.")
    counts = [fallen_due_in_a_year(table, n) for n, (table, _, _) in enumerate(play.moments)]
    if not any(counts):
        # In some games so little is timed that a short play can miss all of it.
        longer = random_play(play.game.id, play.options, 5000, seed=2)
        counts = (fallen_due_in_a_year(table, n) for n, (table, _, _) in enumerate(longer))
    assert any(counts), "nothing ever fell due"


def test_no_games_name_appears_in_the_source_outside_its_own_package():
    root = Path(__file__).parents[2]
    for game in installed_games().values():
        name = re.compile(rf"\b({game.id}|{game.title})\b", re.I)
        for folder in ("protocol", "rules", "server", "client-stub"):
            for path in (root / folder).rglob("*.py"):
                assert game.id in path.parts or not name.search(path.read_text("utf-8")), path
