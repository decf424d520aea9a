"""A room's characters or templates as a file that a spreadsheet opens and another room imports."""

import csv
import io
import json
from collections.abc import Mapping
from typing import Any

from tablewire.protocol import LimitReached, Refusal, limits
from tablewire.protocol.decoding import decode
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.requests import RosterExport
from tablewire.rules.actions.carrying import as_typed, packed
from tablewire.rules.kit.rulebook import AnyRulebook
from tablewire.rules.parts.library import TEMPLATES
from tablewire.rules.state.plain import plain_json
from tablewire.rules.state.positions import by_position
from tablewire.rules.state.table import Character, Seat, Table, Template
from tablewire.server.rosters.cells import guarded, tidy, write_value
from tablewire.server.rosters.formats.tables import may_be_misread
from tablewire.server.rosters.headings import Headings

Record = dict[str, str | int]

_STATE = "tablewire_state"
_TEXT_COLUMNS = {"note": "notes", "secret_note": "secret_notes"}
_FIRST = ("name", "player", "claimable", "group", "visibility", "status")
_LAST = (*_TEXT_COLUMNS.values(), _STATE)
_WORKBOOK_CELL_LENGTH = 32_767


def write_roster(game: AnyRulebook, table: Table, asked: RosterExport) -> tuple[bytes, JsonObject]:
    """Give the file, and how many rows it has with anything to tell about it."""
    headings, notices = Headings(game), []
    if asked.templates:
        records = [_template(game, headings, *named) for named in TEMPLATES.of(table).items()]
    else:
        characters = by_position(table.characters.values())
        players = _distinct_names(table.seats)
        records = [_character(game, headings, table, who, players) for who in characters]
        notices = [
            f"{who.name} has a choice waiting, which a roster does not carry."
            for who in characters
            if who.prompts
        ]
    every = (*_FIRST, *map(headings.of_field, headings.schemas), *_LAST)
    titles = [title for title in every if title == "name" or any(title in one for one in records)]
    rows: list[list[str | int]] = [list(titles)]
    rows += ([one.get(title, "") for title in titles] for one in records)
    data = _workbook(rows) if asked.format == "xlsx" else _text(rows, asked.format)
    if len(data) > limits.ROSTER_BYTES:
        notices.append(f"The file is over {limits.ROSTER_MIB} MiB; split it to import it.")
    return data, {"count": len(records), "notices": notices}


def _distinct_names(seats: Mapping[str, Seat]) -> dict[str, str]:
    """Two players of one name must not come back as one."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for key, seat in seats.items():
        name, number = seat.name, 1
        while (folded := " ".join(name.casefold().split())) in taken:
            number += 1
            name = f"{seat.name[: limits.NAME_LENGTH - 6]} ({number})"
        names[key] = name
        taken.add(folded)
    return names


def _template(game: AnyRulebook, headings: Headings, name: str, template: Template) -> Record:
    sheet, bar = dict(template.sheet), headings.bar
    if "max" in bar and bar.get("value") in sheet:
        # Health with no maximum beside it would be read as the maximum.
        made = game.new_sheet(decode(game.entry, sheet), False)
        sheet.setdefault(bar["max"], game.bar(made).max)
    texts = {"name": name, "note": template.note, "secret_note": template.secret_note}
    return _record(headings, texts, sheet, {})


def _character(
    game: AnyRulebook,
    headings: Headings,
    table: Table,
    who: Character[Any],
    players: Mapping[str, str],
) -> Record:
    sheet, state = as_typed(game, who), {}
    if who.conditions or not _says_it_all(game, sheet, who):
        state["carried"] = plain_json(packed(game, table.clock, who))
    texts = {"name": who.name, "note": who.note, "secret_note": who.secret_note}
    texts |= {"player": players.get(who.owner or "", ""), "group": who.group or ""}
    record = _record(headings, texts, sheet, state)
    record |= {"visibility": who.visibility, "status": who.status}
    return record | {"claimable": "yes"} if who.claimable else record


def _says_it_all(game: AnyRulebook, typed: JsonObject, who: Character[Any]) -> bool:
    try:
        made = game.new_sheet(decode(game.entry, typed), bool(who.owner or who.claimable))
    except Refusal:
        return False
    return bool(made == who.sheet)


def _record(
    headings: Headings, texts: Mapping[str, str], sheet: JsonObject, state: JsonObject
) -> Record:
    record: Record = {
        _TEXT_COLUMNS.get(key, key): tidy(text) for key, text in texts.items() if text
    }
    for field, value in sheet.items():
        record[headings.of_field(field)] = write_value(value, headings.schemas[field])
    exact = {k: text for k, text in texts.items() if tidy(text) != text or may_be_misread(text)}
    if headings.meaning(texts["name"]):
        # Its row could be taken for a row of headings.
        exact["name"] = texts["name"]
    if exact:
        state = state | {"texts": exact}
    if state:
        # In ASCII, nothing in it is tidied away when it is read.
        record[_STATE] = json.dumps(state, separators=(",", ":"), default=sorted)
    return record


def _text(rows: list[list[str | int]], kind: str) -> bytes:
    text = io.StringIO()
    writer = csv.writer(
        text, "excel-tab" if kind == "tsv" else "excel", quoting=csv.QUOTE_NONNUMERIC
    )
    writer.writerows(
        [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    # Without the mark, Excel reads it in the computer's own code page.
    return text.getvalue().encode("utf-8-sig")


def _workbook(rows: list[list[str | int]]) -> bytes:
    from openpyxl import Workbook

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Roster", "B2"
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            if isinstance(value, int):
                sheet.cell(number, column, value)
            elif len(value) > _WORKBOOK_CELL_LENGTH:
                raise LimitReached(f"{row[0]} has too much for a workbook's cell; export as CSV.")
            elif value:
                # A cell's type keeps it text, so only a guard of the name's own needs another.
                cell = sheet.cell(number, column, guarded(value) if value[0] == "'" else value)
                cell.data_type, cell.number_format = "s", "@"
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
