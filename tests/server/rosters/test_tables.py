"""CSV, TSV and workbooks, as people save them."""

import datetime
import io
import zipfile

import pytest
from attrs import evolve, frozen
from openpyxl import load_workbook

from tablewire.protocol import BadArgs, LimitReached, limits
from tablewire.rules import Amount, Bar, Positive
from tablewire.rules.engine.registry import installed_games
from tests.support.rosters import PARTY, bars, empty, imported, plan, problems, workbook
from tests.support.tabletop import WATCHER

CLEAN = "name,max hp,hp\nZoë,1200,950\nRenée,9,\n"
RIGHT = {"Zoë": (950, 1200), "Renée": (9, 9)}


def test_a_party_has_its_health_notes_and_players():
    table = empty()
    party = imported(PARTY, table)
    assert [(w.bar["value"], w.bar["max"], vars(w).get("note")) for w in party.values()] == [
        (9, 12, "Owes the guild, badly"),
        (8, 8, None),
    ]
    assert [table.table.seats[who.owner].name for who in party.values()] == ["Alice", "Bob"]
    assert (party["Mira"].visibility, party["Mira"].rations) == ("full", 7)
    assert plan(PARTY).report["unused"] == ["Class"]


@pytest.mark.parametrize(
    "saved",
    [
        *(CLEAN.encode(code) for code in ("utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", "\n\n")),
        *(CLEAN.replace(",", mark) for mark in (";", "\t", "|", " , ", "\xa0;")),
        "Unsere Gruppe;;\r\n;;\r\nNAME;Max_HP ;HP\r\nZoë;1.200;950\r\n;;\r\nRenée;9;".encode(
            "cp1252"
        ),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Characters\nAs of Friday, late\n\n" + CLEAN,
        "Current HP,Character Name,Hit Points (max)\n950,Zoë,1200\n,Renée,9",
        "Creature\tHit points\nZoë\t950 / 1,200\nRenée\t9 (2d8)",
        '"name" , "hp"\n"Zoe\u0308" , "950 of 1200"\n"Renée", "9"',
        "| Name | HP |\n|---|---:|\n| Zoë | 950/1200 |\n| Renée | 9 |",
        f"```csv\n{CLEAN}```\n",
        CLEAN + "name,max hp,hp\n# the end\nTotal,1209,950\n\x1a",
    ],
)
def test_a_file_as_it_was_saved_reads_as_a_clean_one(saved):
    assert bars(saved) == RIGHT


@pytest.mark.parametrize(
    "written",
    ["1,200", "1.200", "1 200", "1\u202f200", "1'200", "1200.0", "1.200,00", "1.2E+03", "+1200"],
)
def test_a_number_as_a_spreadsheet_writes_it(written):
    assert bars(f"name\thp\nOgre\t{written}") == {"Ogre": (1200, 1200)}


@pytest.mark.parametrize(
    ("written", "why"),
    [
        ("12.5", "must be a whole number"),
        ("12.000", "could be 12 or 12000"),
        ("12-Sep", "is a date"),
        ("9/12/2026", "is a date"),
        ("13/12", "must be from 0 to the maximum, 12"),
        ("#REF!", "is a formula with no result"),
        ("1e99", "is too large"),
    ],
)
def test_a_doubtful_number_is_not_guessed_at(written, why):
    (problem,) = problems(f"name\thp\nOgre\t{written}")
    assert problem.startswith(f'Row 2, column "hp", value "{written}": {why}')


def test_every_bad_cell_is_named_with_its_row_column_and_value():
    data = "name,max_health,energy,visibility\nAda,12,,\n\nBram,lots,-1,\nCleo,0,,hiden\n,3,,"
    assert sorted(problems(data)) == [
        'Row 4, column "energy", value "-1": must be from 0 to 1,000,000.',
        'Row 4, column "max_health", value "lots": must be a whole number.',
        'Row 5, column "max_health", value "0": must be from 1 to 1,000,000.',
        'Row 5, column "visibility", value "hiden": must be one of full, summary, hidden; '
        "did you mean hidden?",
        'Row 6, column "name": is empty, but the rest of the row is not.',
    ]


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"", "is empty"),
        ("name,hp\n", "no rows"),
        ("Ada,12\nBram,8", "No column is headed “name”"),
        ("name,hp,HP\nAda,1,2", "Two columns are headed"),
        ('name,notes\nAda,"open\nBram,shut\n', "Row 2 has a cell that does not end"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old .xls"),
        (b"PK\x03\x04 cut short", "damaged"),
        ('{"name": "Ada",', "not whole JSON"),
        ('{"format": "tablewire"}', "nothing in it is a Foundry actor"),
        ('["ada.json", "bram.json"]', "nothing in it is a Foundry actor"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(data, why):
    with pytest.raises(BadArgs, match=why):
        plan(data)


def test_a_comma_left_unquoted_does_not_pass_for_a_smaller_number():
    (problem,) = problems("name,hp\nOgre,1,200")
    assert problem.startswith('Row 2, column "C", value "200": is past the last heading')


def test_nothing_is_passed_over_in_silence():
    report = plan("name\tcharacter\t\thp\tmax hp\nAda\ta\tb\t3\t\nBram\t\t\t\t").report
    assert report["unused"] == ["character", "column C, which has no heading"]
    assert report["notices"] == [
        "With no health in row 3, the game's default is used.",
        "With no maximum in row 2, the current health is used.",
    ]
    assert plan(PARTY, templates=True).report["unused"] == ["Class", "Player"]


def test_a_count_numbers_the_copies_on_from_an_earlier_row():
    horde = imported("Creature,HP,Count,Group\nRat,3,2,Cellar\nRat,5,2,\nOgre,31/59,,", group="Inn")
    assert [(name, who.bar["value"], who.group) for name, who in horde.items()] == [
        ("Rat 1", 3, "Cellar"),
        ("Rat 2", 3, "Cellar"),
        ("Rat 3", 5, "Inn"),
        ("Rat 4", 5, "Inn"),
        ("Ogre", 31, "Inn"),
    ]


def test_a_player_is_an_existing_seat_in_any_case_and_the_gm_is_nobody():
    table = empty()
    party = imported("name,owner\nAda,ANN\nOgre,GM\nCy,Dee\nDot,dee", table)
    assert [party[name].owner for name in ("Ada", "Ogre")] == ["ann", None]
    assert party["Cy"].owner == party["Dot"].owner
    assert len(table.table.seats) == 4


def test_a_sheets_own_fields_are_read_as_people_write_them():
    data = (
        'name,Skills,GEAR,Dies at zero,rations\nAda,"Stealth +2; Old Lore: -1",Rope: Damaged,Y,none'
    )
    ada = imported(data)["Ada"]
    assert (ada.skills, ada.gear) == ({"Stealth": 2, "Old Lore": -1}, {"Rope": "damaged"})
    assert (ada.dies_at_zero, ada.rations) == (True, None)


@pytest.mark.parametrize("game", installed_games())
def test_the_usual_words_for_health_reach_every_game(game):
    assert bars(CLEAN, empty(game)) == RIGHT


def test_a_game_that_marks_no_bar_is_read_by_its_fields_names():
    @frozen
    class Sheet:
        max_hp: Positive = 10
        lost: Amount = 0

    table = empty()
    table.game = evolve(
        table.game,
        **dict.fromkeys(("entry", "sheet", "view"), Sheet),
        new_sheet=lambda entry, owned: entry,
        view_of=lambda who: who.sheet,
        bar=lambda sheet: Bar(sheet.max_hp - sheet.lost, sheet.max_hp),
        fitting=lambda play, sheet, before: ("up",),
        settle=lambda play, who: None,
    )
    assert bars(CLEAN, table) == RIGHT


@pytest.mark.parametrize(
    ("data", "templates", "why"),
    [
        ("name\n" + "Rat\n" * (limits.TEMPLATES + 1), True, "more than 2,000 entries"),
        ("name,count\nRat,500\nBat,1", False, "more characters than the 500"),
        ("name,player\n" + "".join(f"C{n},P{n}\n" for n in range(98)), False, "98 new seats"),
        ("name\n" + "x," * 600, False, "more than 500 columns"),
        ("[" + "[]," * 250_000, False, "lists and objects"),
    ],
    ids=["templates", "characters", "seats", "columns", "objects"],
)
def test_more_than_a_room_holds_is_refused(data, templates, why):
    with pytest.raises(LimitReached, match=why):
        assert plan(data, templates=templates).args


def test_a_workbook_is_read_from_the_sheet_that_has_a_roster():
    rows = [["Our party"], [], ["Name", "Max HP", "HP"], ["Zoë", 1200.0, "950"], ["Renée", 9]]
    preview = plan(workbook(Cover=[["Name"], ["Friday"]], Party=rows)).preview
    assert {
        row["name"]: (row["bar"]["value"], row["bar"]["max"]) for row in preview["rows"]
    } == RIGHT
    assert preview["notices"] == ['Only the sheet "Party" is read, and not "Cover".']


def test_a_workbooks_dates_fractions_and_unworked_formulas_are_named():
    rows = [["name", "hp"], ["A", datetime.date(2026, 9, 12)], ["B", 1.125], ["C", "=1+1"]]
    found = [problem.partition('": ')[2][:22] for problem in problems(workbook(Party=rows))]
    assert found == ["is a date, which a spr", "must be a whole number", "is a formula with no r"]


def merged(rows, *ranges):
    book, file = load_workbook(io.BytesIO(workbook(Cover=[["Friday"]], Foes=rows))), io.BytesIO()
    for cells in ranges:
        book["Foes"].merge_cells(cells)
    book.save(file)
    return file.getvalue()


def test_a_merged_cell_counts_in_each_row_that_it_covers():
    rows = [["The cellar"], ["Name", "HP", "Group", "Visibility"], ["Rat", 3, "Trap", "hidden"]]
    rows += [["Bat", 2], [], ["Cat", 4], ["Dog", 5]]
    foes = plan(merged(rows, "A1:D1", "C3:C6", "D3:D6")).preview["rows"]
    assert {who["name"]: (who["group"], who["visibility"]) for who in foes} == {
        **dict.fromkeys(("Rat", "Bat", "Cat"), ("Trap", "hidden")),
        "Dog": (None, "summary"),
    }


def test_a_cell_merged_over_another_column_that_is_read_is_named():
    rows = [["Name", "Group", "Visibility", "Notes"], ["Rat", "hidden", None, "Bites"], ["Bat"]]
    assert problems(merged(rows, "B2:C3", "D1:F1", "D2:F2")) == [
        f'Row {row}, column "Visibility": is covered by the merged cells B2:C3; unmerge them.'
        for row in (2, 3)
    ]


def with_merges(ranges, rows):
    cells = "".join(
        f'<row><c t="inlineStr"><is><t>{text}</t></is></c></row>' for text in ["name", *rows]
    )
    merges = "".join(f'<mergeCell ref="{one}"/>' for one in ranges)
    return with_sheet(
        '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
        f"<sheetData>{cells}</sheetData><mergeCells>{merges}</mergeCells></worksheet>"
    )


def test_a_range_as_large_as_the_sheet_makes_no_rows():
    assert plan(with_merges(["A2:XFD1048576"], ["Rat"])).report["names"] == ["Rat"]


def test_ranges_that_cover_the_same_rows_without_end_are_stopped():
    with pytest.raises(LimitReached, match="too large to read"):
        plan(with_merges(["A2:B2000"] * 2000, ["Rat"] * 1000))


def with_sheet(xml):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(Party=[["name"]]))) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, xml if name.endswith("sheet1.xml") else old.read(name))
    return file.getvalue()


def test_a_workbook_that_unpacks_to_far_more_is_not_unpacked():
    with pytest.raises(LimitReached, match="unpacks to over 40 MiB"):
        plan(with_sheet(b" " * 41 * 2**20))


@pytest.mark.slow
def test_a_workbook_with_millions_of_cells_is_stopped():
    opening = b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
    cells = b"<sheetData><row>" + b"<c/>" * 9_000_000 + b"</row></sheetData></worksheet>"
    with pytest.raises(LimitReached, match="too large to read"):
        plan(with_sheet(opening + cells))


def test_a_row_joins_a_group_as_it_is_spelt_and_is_benched_with_it():
    table = empty()
    table.do("add_character", name="Scout", group="Ambush")
    table.do("bench_group", group="Ambush")
    ogre = imported("name,group\nOgre,AMBUSH", table)["Ogre"]
    assert (ogre.group, ogre.benched) == ("Ambush", True)
    assert (table.view(WATCHER)["characters"], table.said(WATCHER)) == ({}, [])


def test_a_name_that_the_library_cannot_hold_is_named_by_its_row():
    assert problems("name,hp\nRat,1\n__proto__,2", templates=True) == [
        'Row 3, column "name", value "__proto__": cannot be "__proto__"; choose another.'
    ]


def test_the_numbers_of_copies_do_not_give_away_hidden_ones():
    table = empty()
    imported("name,count,visibility\nGoblin,2,Hidden\nGoblin,2,", table)
    seen = table.view(WATCHER)["characters"].values()
    assert [who["name"] for who in seen] == ["Goblin 1", "Goblin 2"]


def test_health_may_pass_a_maximum_that_another_column_raises():
    assert bars("name,max hp,hp,max hp raised\nAda,10,15,5", empty("srd5")) == {"Ada": (15, 15)}
    (problem,) = problems("name,max hp,hp,max hp raised\nAda,10,16,5", empty("srd5"))
    assert 'column "hp", value "16"' in problem


@pytest.mark.parametrize("heading", ["Total", "Remaining", "Now"])
def test_a_word_that_could_be_about_anything_is_not_taken_for_health(heading):
    data = f"Monster,HP,XP,{heading}\nOrc,15,5,10"
    assert bars(data) == {"Orc": (15, 15)}
    assert plan(data).report["unused"] == ["XP", heading]


def test_a_total_that_says_it_is_of_health_is_the_maximum():
    assert bars("Monster,Total HP,HP remaining\nOrc,15,9") == {"Orc": (9, 15)}


HEROES = "Name,Player,HP\nAda,Alice,12\nBram,Bob,9\n"
MONSTERS = "Monster,HP,Count,Group\nGoblin,7,4,Ambush\n"


@pytest.mark.parametrize(
    ("data", "first", "second"),
    [
        (f"{HEROES}\n{MONSTERS}", 1, 5),
        (HEROES + MONSTERS, 1, 4),
        (f"Friday\n{MONSTERS}{HEROES}", 2, 4),
        ("Name,Notes\n" + "Rat,Bites\n" * 40 + "Monster,Group\nOgre,Cave", 1, 42),
        ("Player,Name\nAlice,Ada\n\nMonster,Size,Notes\nOgre,Large,Slow", 1, 4),
    ],
)
def test_a_second_table_is_named_by_its_headings(data, first, second):
    with pytest.raises(BadArgs, match=f"Row {second} is a second row of headings.* row {first}"):
        plan(data)


def test_headings_that_are_repeated_start_no_second_table():
    assert list(bars("name,hp,\nAda,3,\n\nName,HP\nBram,4")) == ["Ada", "Bram"]


def test_a_character_whose_cells_could_be_headings_starts_no_second_table():
    assert list(bars("name,hp,kind,run by\nAda,,Hero,Player")) == ["Ada"]
    assert list(bars("name,group,hp\nHero,Group,3")) == ["Hero"]


@pytest.mark.parametrize("above", ["PC,Wounds\nAda,2\nBram,0", "Name\nAda\nBram"])
def test_more_than_a_title_above_the_headings_is_named(above):
    assert plan(f"{above}\n\n{MONSTERS}").report["notices"] == [
        "The headings are in row 5, and all that is above them is left out."
    ]


@pytest.mark.parametrize("mark", [",", ";", "\t"])
@pytest.mark.parametrize("name", ['"Lucky" Jack', '"Lucky" Jack "Two"', 'Jack "Lucky"'])
def test_quotes_around_part_of_a_cell_are_kept(mark, name):
    assert bars(f"name{mark}hp\n{name}{mark}12\nBram{mark}9") == {name: (12, 12), "Bram": (9, 9)}


def test_a_pasted_quote_that_encloses_no_cell_is_kept():
    party = imported('Name\tNotes\nJack\t"Never again\nBram\tSays "no" a lot\nCleo\t"Two\nlines"')
    assert [who.note for who in party.values()] == ['"Never again', 'Says "no" a lot', "Two\nlines"]


@pytest.mark.parametrize("heading", ["Notes", "Quirks"])
def test_pasted_cells_between_two_stray_quotes_are_not_taken_for_one(heading):
    (problem,) = problems(f'Name\tHP\t{heading}\nJack\t12\t"Never again\nBram\t9\tIs 5\'10"\n')
    assert problem.startswith(f'Row 2, column "{heading}"')
    assert "has other cells inside its quotes" in problem


def test_a_quote_left_open_does_not_end_at_the_start_of_another_cell():
    with pytest.raises(BadArgs, match="Row 2 has a cell that does not end"):
        plan('name,notes\nAda,"open\nBram,"shut"\n')


def test_a_line_in_quotes_that_looks_like_a_row_is_named():
    assert plan('name,hp,notes\nJack,12,"Never again\nBram,9,Is 5\'10"').report["notices"] == [
        "In row 2, a cell in quotes has a line that looks like a row; is a quote astray?"
    ]
    assert not plan('name,hp,notes\nJack,12,"Carries:\nrope, oil"').report["notices"]


@pytest.mark.parametrize(
    ("written", "bar"),
    [
        *((f"9 ({most})", (9, 12, 0)) for most in ("max 12", "Max: 12", "12 max", "out of 12")),
        *((f"12 ({temp})", (12, 12, 5)) for temp in ("+5 temp", "5 temporary HP", "temp 5")),
        ("9 (of 12)", (9, 12, 0)),
        ("9/12 (+5 temp)", (9, 12, 5)),
        ("9 (max 1,200) (+5 temp)", (9, 1200, 5)),
        ("9 (2d6 + 2)", (9, 9, 0)),
        ("9 (after the fall)", (9, 9, 0)),
    ],
)
def test_a_figure_in_brackets_that_says_what_it_is_counts(written, bar):
    (row,) = plan(f"name\thp\nMira\t{written}").preview["rows"]
    assert tuple(row["bar"][figure] for figure in ("value", "max", "temp")) == bar


@pytest.mark.parametrize(
    ("heading", "written"), [("hp", "9 (12)"), ("hp", "9 (3 lost)"), ("ac", "12 (15)")]
)
def test_any_other_figure_in_brackets_is_not_dropped(heading, written):
    (problem,) = problems(f"name,{heading}\nMira,{written}", empty("srd5"))
    assert "has a second number in brackets" in problem


def test_a_figure_in_brackets_must_agree_with_its_own_column():
    (problem,) = problems("name,max hp,hp\nMira,14,9 (max 12)")
    assert problem.endswith("disagrees with the column max hp.")
    assert plan("name,max hp,hp\nMira,,9 (max 12)").report["notices"] == []


def test_temporary_health_is_not_dropped_in_a_game_that_has_none():
    (problem,) = problems("name,hp\nMira,12 (+5 temp)", empty("aal"))
    assert "this game has no field" in problem


def test_dice_fill_a_mapping_that_takes_any_key():
    assert imported("name,skills\nAda,3D10 + 2d6")["Ada"].skills == {"d10": 3, "d6": 2}


def test_headings_that_only_group_others_start_no_second_table():
    data = "Character,,Hit Points,\nName,Player,Max,Current\nAda,Ann,10,8"
    assert bars(data) == {"Ada": (8, 10)}


@pytest.mark.parametrize("data", ["Current,Total\nAda,5,12", "Max HP,Remaining\nAda,12,5"])
def test_a_bare_word_gives_the_figure_of_health_that_is_missing(data):
    assert bars(f"Name,{data}") == {"Ada": (5, 12)}


def test_a_name_that_is_merged_down_rows_is_not_imported_twice():
    rows = [["Name", "HP", "Attack"], ["Ada", 10, "Sword"], [None, None, "Bow"]]
    (problem,) = problems(merged(rows, "A2:A3", "B2:B3"))
    assert problem.startswith('Row 3, column "Name"')
    assert problem.endswith("is covered by the merged cells A2:A3; unmerge them.")
