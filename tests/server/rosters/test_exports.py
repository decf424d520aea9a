"""An export, imported into another room."""

import copy
import csv
import io
from itertools import islice

import pytest
from openpyxl import load_workbook

from tablewire.rules.engine.registry import installed_games
from tablewire.rules.state.table import Table
from tests.support.improviser import random_play
from tests.support.rosters import empty, exported, imported, problems

AWKWARD = ["=1+1", "'=1+1", "+2", "-", "@home", "'Tis", 'a "b", c;d', "007", " padded\xa0", "Total"]
AWKWARD += ["# one", "#N/A", "---", "name", "Zoe\u0308"]


def essentials(table):
    """The order is kept, except that the hidden go after those who are added with them."""
    everyone = table.table.characters.values()
    return [
        (who.name, who.status, who.visibility, who.group, who.note, who.secret_note, who.sheet)
        for who in sorted(everyone, key=lambda who: (who.visibility == "hidden", who.position))
    ]


def edited(data, **cells):
    (row,) = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    text = io.StringIO()
    csv.writer(text).writerows([row, (row | cells).values()])
    return text.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize("game", installed_games())
def test_whatever_play_has_made_of_a_sheet_comes_through(game):
    checked = 0
    for table, _, _ in islice(random_play(game, {}, 500), 0, None, 10):
        # A waiting choice is not carried, and the rules may move on without it.
        old, new = copy.copy(table), empty(game)
        calm = {key: who for key, who in table.table.characters.items() if not who.prompts}
        if calm:
            old.table = Table({**table.table.parts, "character": calm})
            same = {part: table.table.parts[part] for part in ("clock", "option")}
            new.table = Table({**new.table.parts, **same})
            imported(exported(old), new)
            assert essentials(new) == essentials(old)
            checked += len(calm)
    assert checked > 30


def test_a_track_keeps_its_injuries_and_the_time_that_each_change_has_to_go():
    old, new = empty("aal"), empty("aal")
    old.do("advance_time", minutes=500)
    ada = old.add("Ada")
    old.do("damage", targets=[ada], amount=1, kind="lethal")
    old.do("damage", targets=[ada], amount=2, kind="bruising")
    old.do("advance_time", minutes=10)
    new.do("advance_time", minutes=60)
    moved = imported(exported(old), new)["Ada"]
    assert (moved.injuries, moved.next_change_at) == (old[ada].injuries, 65)


def test_a_deck_of_ones_own_keeps_its_lost_cards():
    old = empty("c22")
    old.add("Ada", max_health=9, deck=["RJ", "BJ", "AS", "KH", "KH"], removed=["KH"])
    moved = imported(exported(old), empty("c22"))["Ada"]
    assert (moved.draw_pile, moved.removed) == (4, ["KH"])


def test_a_condition_keeps_the_rounds_that_it_has_left():
    old = empty()
    ada = old.add("Ada")
    for _ in range(5):
        old.do("end_round")
    old.do("add_condition", targets=[ada], name="Prone", rounds=2)
    (held,) = imported(exported(old))["Ada"].conditions
    assert (held["name"], held["last_round"]) == ("Prone", old[ada].conditions[0]["last_round"] - 5)


def test_a_cell_edited_in_a_spreadsheet_counts_beside_the_state():
    old = empty("c22")
    old.add("Ada", max_health=9, deck=["RJ", "BJ", "AS"])
    moved = imported(edited(exported(old), health="4", name="Eve"), empty("c22"))["Eve"]
    assert (moved.health, moved.draw_pile) == (4, 3)


def test_a_state_that_was_altered_or_is_another_games_is_named():
    old = empty("c22")
    old.add("Ada", max_health=9, deck=["RJ", "BJ", "AS"])
    text = exported(old).decode()
    for damaged in (text.replace('""health"":9', '""health"":99'), text.replace("}}", "}")):
        (problem,) = problems(damaged, empty("c22"))
        assert 'column "tablewire_state"' in problem
        assert "has been altered" in problem
    assert 'is from the game "c22"' in problems(text)[0]


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx"])
def test_any_name_or_note_comes_back_as_it_was(kind):
    old, new = empty(), empty()
    for name in [*AWKWARD, "Total"]:
        (key,) = old.do("add_character", name=name)["ids"]
        old.do("set_note", target=key, text=f"{name}\n\tmore \n")
        old.do("set_note", target=key, text=name, secret=True)
    imported(exported(old, format=kind), new)
    assert essentials(new) == essentials(old)


def test_a_formula_stays_text_in_a_spreadsheet():
    table = empty()
    table.do("add_character", name="=1+1")
    assert exported(table).splitlines()[1].startswith(b'"\'=1+1"')
    cell = load_workbook(io.BytesIO(exported(table, format="xlsx"))).active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_two_players_of_one_name_stay_two():
    old = empty()
    old.add("Ada")
    old.add("Bram", owner=old.do("add_seat", name="ann", role="player")["seat"])
    party = imported(exported(old))
    assert party["Ada"].owner == "ann" != party["Bram"].owner


@pytest.mark.parametrize("game", installed_games())
def test_a_bestiary_moves(game):
    old, new = empty(game), empty(game)
    imported("name,hp,notes\nRat,3,Bites\n=Ogre,31/59,", old, templates=True)
    imported(exported(old, templates=True), new, templates=True)
    assert new.view()["library"] == old.view()["library"]
    assert list(new.view()["library"]["templates"]) == ["Rat", "=Ogre"]


def test_a_template_that_reads_like_a_row_of_headings_moves():
    old, new = empty(), empty()
    imported("name,notes,level\nHero,Notes,1", old, templates=True)
    imported(exported(old, templates=True), new, templates=True)
    assert new.view()["library"] == old.view()["library"]
